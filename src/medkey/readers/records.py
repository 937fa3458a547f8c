"""A table's row or a JSON object as a Document."""

import time
from collections.abc import Mapping, Sequence

from medkey.documents import SEPARATOR, Document, Fields
from medkey.errors import InputError
from medkey.intake import is_missing
from medkey.readers import annotations, keywords
from medkey.readers.citations import citation_of, notice, year_of
from medkey.readers.columns import TEXT_ROLES, USUAL, Columns, Layout, layout_of
from medkey.readers.markup import is_html, plain, without_notices

_BIBLIOGRAPHIC = frozenset({"authors", "journal", "doi", "pmid", "url"})
_UNIX_TIMES = range(10**8, 4 * 10**9)


def from_row(
    cells: Sequence[object], layout: Layout, origin: str, fields: Fields, separator: str
) -> Document:
    """The Document of a row that has a cell for each of the layout's columns."""
    values = _values(cells, layout)
    title, abstract, body = [plain(values.get(role, "")) for role in TEXT_ROLES]
    phrases = keywords.split(plain(values["keywords"])) if "keywords" in values else ()
    texts = title, without_notices(abstract), body
    return _document(values, texts, phrases, origin, fields, layout, abstract, separator)


def from_record(record: Mapping[str, object], origin: str, columns: Columns = USUAL) -> Document:
    """The Document of a JSON object, or one with `error` set."""
    fields = tuple(record.items())
    labels = {name.strip().lower(): value for name, value in fields}
    layout = layout_of(tuple(record), columns)
    cells = list(record.values())
    values = _values(cells, layout)
    is_labelled = annotations.is_labelled(labels)
    try:
        if not all(map(_is_identifier, _filled(cells, layout, "id")[:1])):
            raise InputError('"id" must be a string or a number')
        title, abstract, body = [
            _text(cells, layout, role) if role in layout.roles else "" for role in TEXT_ROLES
        ]
        if not (title or abstract or body) and annotations.is_words(tokens := labels.get("tokens")):
            body = " ".join(tokens)
        elif layout.missing and layout.has_text and columns.id not in layout.missing:
            pass  # JSON leaves out the fields that are empty
        else:
            layout.check("field")
        phrases = _keyphrases(_filled(cells, layout, "keywords"))
    except InputError as error:
        return broken(origin, str(error), values.get("id"), fields)
    whole = abstract
    if not is_labelled:  # offsets into the strings as they are must stay true
        title, abstract = plain(title), without_notices(whole := plain(abstract))
        own = body is labels.get("text") or body is labels.get("body")
        body = body if own and not is_html(body) else plain(body)
    document = _document(values, (title, abstract, body), phrases, origin, fields, layout, whole)
    if annotations.NAMES.isdisjoint(labels):
        return document
    return annotations.annotated(document, labels)


def broken(
    origin: str, problem: str, identifier: str | None = None, fields: Fields = ()
) -> Document:
    """What stands in for a record that cannot be read."""
    return Document(id=identifier, origin=origin, error=f"{origin}: {problem}", fields=fields)


def _document(
    values: Mapping[str, str],
    texts: tuple[str, str, str],
    phrases: tuple[str, ...],
    origin: str,
    fields: Fields,
    layout: Layout,
    whole_abstract: str,
    separator: str = "",
) -> Document:
    citation = None
    if not _BIBLIOGRAPHIC.isdisjoint(values):
        unnamed = [("", cell) for _, cell in fields[len(layout.names) :]]  # they may have shifted
        rest = (*[fields[index] for index in layout.rest], *unnamed)
        citation = citation_of(values, (), rest + notice(whole_abstract, texts[1]))
    identifier = values.get("id") or (citation and (citation.pmid or citation.doi))
    year = _year(values["year"]) if "year" in values else None
    return Document(
        identifier or None,
        *texts,
        phrases,
        origin,
        year=year,
        fields=fields,
        citation=citation,
        separator=separator,
    )


def _values(cells: Sequence[object], layout: Layout) -> dict[str, str]:
    """What each role's columns say, for the roles that are filled in."""
    values: dict[str, str] = {}
    for role, indices in layout.roles.items():
        for index in indices:
            cell = cells[index]
            if text := cell.strip() if isinstance(cell, str) else _spelled(cell, role):
                values[role] = values[role] + SEPARATOR + text if role in values else text
                if role not in layout.joined:
                    break
    return values


def _spelled(cell: object, role: str) -> str:
    if type(cell) is int:
        return str(cell)
    if isinstance(cell, list) and role == "authors":
        return "; ".join(name for name in cell if isinstance(name, str))
    if isinstance(cell, list | dict) or is_missing(cell):
        return ""
    return str(cell).removesuffix(".0")  # pandas writes a column of integers with gaps as floats


def _year(date: str) -> int | None:
    if date.isdecimal() and len(date) in (9, 10, 13) and int(date[:10]) in _UNIX_TIMES:
        return time.gmtime(int(date[:10])).tm_year
    return year_of(date)


def _filled(cells: Sequence[object], layout: Layout, role: str) -> list[object]:
    return [
        cell
        for index in layout.roles.get(role, ())
        if (cell := cells[index]) != "" and (isinstance(cell, (str, list)) or not is_missing(cell))
    ]


def _text(cells: Sequence[object], layout: Layout, role: str) -> str:
    """A JSON text with every character kept. A list of strings is its paragraphs."""
    texts = []
    for cell in _filled(cells, layout, role)[: None if role in layout.joined else 1]:
        if isinstance(cell, str):
            texts.append(cell)
        elif annotations.is_words(cell):
            texts += cell
        else:
            raise InputError(f'"{layout.names[cells.index(cell)]}" must be a string')
    return SEPARATOR.join(texts)


def _is_identifier(value: object) -> bool:
    return isinstance(value, str | int | float) and not isinstance(value, bool)


def _keyphrases(filled: list[object]) -> tuple[str, ...]:
    entries = filled[0] if filled else []
    if isinstance(entries, str):
        return keywords.split(entries)
    if isinstance(entries, list):
        texts = [entry.get("text") if isinstance(entry, dict) else entry for entry in entries]
        phrases = [text.strip() for text in texts if isinstance(text, str)]
        if len(phrases) == len(texts) == 1 and len(listed := keywords.split(phrases[0])) > 2:
            return listed
        if len(phrases) == len(texts):
            return tuple(filter(None, phrases))
    raise InputError('"keyphrases" must be a list of strings, or one string with semicolons')
