"""Results as the rows of a spreadsheet, the header first. CSV and XLSX share them."""

import json
import pickle
from collections import Counter
from collections.abc import Callable, Generator, Iterable
from datetime import date, time, timedelta
from functools import lru_cache
from itertools import chain, count
from tempfile import TemporaryFile

from medkey.documents import Document, Fields
from medkey.errors import MedkeyError
from medkey.results import Keyphrase, Result
from medkey.writers import notes

Cell = str | int | float | date | time | timedelta
Row = list[Cell]
Layout = Callable[[Iterable[Result]], Generator[Row, None, None]]

EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_CHARACTERS = 32_767
"""In one cell, counted in UTF-16."""

_ATTRIBUTES: dict[str, Callable[[Keyphrase], Cell]] = {
    "keyphrase": lambda phrase: phrase.text,
    "score": lambda phrase: phrase.score,
    "count": lambda phrase: len(phrase.spans),
    "abbreviation": lambda phrase: phrase.abbreviation or "",
    "type": lambda phrase: phrase.type or "",
    "concept": lambda phrase: phrase.concept.id if phrase.concept else "",
    "concept_name": lambda phrase: phrase.concept.name if phrase.concept else "",
    "negated": lambda phrase: "yes" if phrase.negated else "no",
    "spans": lambda phrase: json.dumps(phrase.spans),
    "explanation": lambda phrase: "; ".join(f"{n}: {part:.4g}" for n, part in phrase.explanation),
}
"""A keyphrase's columns."""

_LISTS: dict[str, Callable[[Keyphrase], str]] = {
    "keyphrases": notes.keyword,
    "types": lambda phrase: phrase.type or "none",
    "concepts": lambda phrase: notes.concept(phrase).replace(";", ",") or "none",
}
"""The columns of a document's row, each with an item for every keyphrase."""

_OUTCOME = ("language", "method", "error")
_as_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


def per_keyphrase(results: Iterable[Result]) -> Generator[Row, None, None]:
    """A row for each keyphrase, and one for each document that has none."""
    yield ["id", "title", "rank", *_ATTRIBUTES, *_OUTCOME]
    for number, result in enumerate(results, 1):
        known = [_identifier(result, number), result.document.title if result.document else ""]
        outcome = _outcome(result)
        for rank, phrase in enumerate(result, 1):
            yield [*known, rank, *[cell(phrase) for cell in _ATTRIBUTES.values()], *outcome]
        if not result:
            yield [*known, "", *[""] * len(_ATTRIBUTES), *outcome]


def per_document(results: Iterable[Result]) -> Generator[Row, None, None]:
    """A row for each document: its own columns, then its keyphrases.

    The last record may bring a new column, so the rows wait in a nameless temporary file.
    """
    header = _Header()
    places_of = lru_cache(maxsize=64)(header.places)
    with TemporaryFile() as waiting:
        number = 0
        for number, result in enumerate(results, 1):
            names, values = zip(*_fields(result, number), strict=True)
            added = [*["; ".join(map(item, result)) for item in _LISTS.values()], *_outcome(result)]
            pickle.dump((places_of(names), list(map(_cell, values)), added), waiting)
        waiting.seek(0)
        yield [*header.names, *map(header.unused, (*_LISTS, *_OUTCOME))]
        for _ in range(number):
            places, cells, added = pickle.load(waiting)
            row: Row = [""] * len(header.names)
            for place, cell in zip(places, cells, strict=True):
                row[place] = cell
            yield row + added


class _Header:
    """The columns of all records, in order of appearance. A name may repeat within a record."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._places: dict[tuple[str, int], int] = {}
        self._spellings: dict[str, str] = {}

    def places(self, names: tuple[str, ...]) -> list[int]:
        """The column of each name. One record's "Title" joins another's "title"."""
        own, seen, places = set(names), Counter[str](), []
        for name in names:
            usual = self._spellings.setdefault(name.strip().casefold(), name)
            if (name, 0) not in self._places and usual not in own:
                name = usual
            places.append(self._places.setdefault((name, seen[name]), len(self.names)))
            seen[name] += 1
            if places[-1] == len(self.names):
                self.names.append(name)
        if len(self.names) + len(_LISTS) + len(_OUTCOME) > EXCEL_COLUMNS:
            raise MedkeyError(
                f"the records have more columns than the {EXCEL_COLUMNS:,} of a spreadsheet; "
                "write a row per keyphrase, or JSON Lines"
            )
        return places

    def unused(self, name: str) -> str:
        """`name`, or a variant of it if a record has a column of that name."""
        variants = chain((name, f"medkey_{name}"), (f"medkey_{name}_{n}" for n in count(2)))
        return next(variant for variant in variants if variant not in self._spellings)


def _fields(result: Result, number: int) -> Fields:
    """The record's own columns; or, if it came from no table, columns that describe it."""
    document = result.document or Document()
    if document.fields:
        return document.fields
    fields: dict[str, object] = {"id": _identifier(result, number)}
    if document.title or document.abstract:
        fields |= {"title": document.title, "abstract": document.abstract, "year": document.year}
        fields["keywords"] = "; ".join(document.keyphrases)
    elif document.body:
        fields["text"] = document.body
    if citation := document.citation:
        fields |= citation._asdict() | {"authors": "; ".join(citation.authors)}
        del fields["rest"]
    return tuple(fields.items())


def _identifier(result: Result, number: int) -> Cell:
    return number if result.id is None else _cell(result.id)


def _outcome(result: Result) -> Row:
    return [getattr(result, name) or "" for name in _OUTCOME]


def _cell(value: object) -> Cell:
    if isinstance(value, Cell):
        return value
    if isinstance(value, list | tuple | dict):
        return _as_json(value)
    return "" if value is None else str(value)
