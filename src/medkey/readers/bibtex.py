"""BibTeX and BibLaTeX, an entry at a time.

bibtexparser holds the whole file in memory, and rejects entries of Scopus that repeat a field.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import BinaryIO

from medkey.documents import Document, Entry, Span
from medkey.errors import InputError
from medkey.readers.citations import document_of
from medkey.readers.decoding import MAX_LINE, lines_of, too_long
from medkey.readers.latex import plain_latex, split_latex
from medkey.readers.records import broken
from medkey.readers.spacing import one_line

_ENTRY = re.compile(r"(?m:^|(?<=[})]))[ \t,]{0,40}@ ?([A-Za-z]+)\s*[{(]")
_KEY = re.compile(r"([^,{}\n]*+|\s*+[^,{}\s]++)\s*(?:,|(?=[})]))")
_GAP = r"(?:[\s,]++|%.*+)*+"
_FIELD = re.compile(rf'{_GAP}([^=,{{}}"\n]++)\s*=\s*(?:\{{([^{{}}]*+)\}}(?!\s*#))?')
_END = re.compile(rf"{_GAP}[}})]")
_BARE = re.compile(r'[^\s,#{}()"]*')
_JOIN = re.compile(r"\s*#\s*")
_DELIMITER = re.compile(r'[{}]|(?<!\\)"')
_AND = re.compile(r"\s+and\s+", re.IGNORECASE)
_COMMA = re.compile(",")
_MAX_STRING, _MAX_JOINED = 1000, 10_000
"""The longest ``@string`` and the longest value joined by ``#``, which could double every line."""

_ROLES = {
    "title": "title",
    "abstract": "abstract",
    "year": "year",
    "date": "year",
    "author_keywords": "keywords",
    "keywords": "keywords",
    "keyword": "keywords",
    "journal": "journal",
    "journaltitle": "journal",
    "booktitle": "journal",
    "volume": "volume",
    "number": "issue",
    "issue": "issue",
    "pages": "pages",
    "pmid": "pmid",
}


def read_bibtex(stream: BinaryIO, name: str) -> Iterator[Document]:
    """A Document for each entry, whose id is the entry's key.

    What stands between entries, such as strings and comments, goes with the entry before it.
    """
    last, between, size = None, [], 0
    for piece in _pieces(stream, name):
        if isinstance(piece, str):
            between.append(piece)
            if (size := size + len(piece)) > MAX_LINE:
                raise too_long(name, "text between two entries")
            continue
        if last is None:
            opening = "".join(between)
            piece = piece[0], piece[1]._replace(before=opening + piece[1].before)
        else:
            yield _followed(*last, between)
        last, between, size = piece, [], 0
    if last is not None:
        ending = "".join(between) or last[1].after or last[1].before
        yield _followed(*last, between if ending.endswith("\n") else [*between, "\n"])
    elif (text := "".join(between)).strip() and not _ENTRY.search(text):
        raise InputError(f"{name}: no line begins a BibTeX entry, such as @article")


def _followed(make: Callable[..., Document], entry: Entry, between: list[str]) -> Document:
    return make(bibtex=entry._replace(after="".join([entry.after, *between])))


def _pieces(stream: BinaryIO, name: str) -> Iterator[str | tuple[Callable[..., Document], Entry]]:
    """The whole file: each entry with what makes its Document, and the text that is no entry."""
    strings: dict[str, str] = {}
    for number, chunk in _chunks(stream, name):
        position = counted = given = 0
        while entry := _ENTRY.search(chunk, position):
            number, counted = number + chunk.count("\n", counted, entry.start()), entry.start()
            kind, position, origin = entry[1].lower(), entry.end(), f"{name}, line {number}"
            if kind in ("comment", "preamble"):
                continue
            key = None if kind == "string" else _KEY.match(chunk, position)
            identifier = (key[1].strip() if key else "") or None
            try:
                fields, (start, end), position = _fields(
                    chunk, key.end() if key else position, strings
                )
            except InputError as error:
                failed = partial(replace, broken(origin, str(error), identifier))
                yield failed, Entry(chunk[given:])
                given = len(chunk)
                break
            if kind == "string":
                strings.update((short, value[:_MAX_STRING]) for short, value in fields.items())
                continue
            own = Entry(chunk[given:start], fields.get("keywords"), chunk[end:position])
            yield partial(_document, kind, identifier, fields, origin), own
            given = position
        yield chunk[given:]


def _chunks(stream: BinaryIO, name: str) -> Iterator[tuple[int, str]]:
    """The file cut before each line that opens an entry, so that a stray brace costs one entry."""
    lines: list[str] = []
    first, size = 1, 0
    for line in lines_of(stream, name):
        if "@" in line and _ENTRY.match(line):
            yield first, "".join(lines)
            first, size, lines = first + len(lines), 0, []
        lines.append(line)
        if (size := size + len(line)) > MAX_LINE:
            raise too_long(f"{name}, line {first}", "entry")
    yield first, "".join(lines)


def _fields(text: str, position: int, strings: dict[str, str]) -> tuple[dict[str, str], Span, int]:
    """The fields; where the value of ``keywords`` stands, or the last field ends; and the end."""
    fields: dict[str, str] = {}
    place = None
    while field := _FIELD.match(text, position):
        name, value, position = field[1].strip().lower(), field[2], field.end()
        start = position if value is None else field.start(2) - 1
        if value is None:
            value, position = _value(text, position, strings)
        if name == "keywords" and place is None:
            place = start, position
        fields.setdefault(name, value)
    if not (end := _END.match(text, position)):
        raise InputError("the entry's braces or quotes do not match, or it is cut short")
    return fields, place or (position, position), end.end()


def _value(text: str, position: int, strings: dict[str, str]) -> tuple[str, int]:
    parts, size = [], 0
    while size <= _MAX_JOINED:
        if text.startswith(("{", '"'), position):
            end = _closing(text, position)
            parts.append(text[position + 1 : end - 1])
        else:
            end = bare.end() if (bare := _BARE.match(text, position)) else position
            parts.append(strings.get(text[position:end].lower(), text[position:end]))
        if not (join := _JOIN.match(text, end)):
            return "".join(parts), end
        position, size = join.end(), size + len(parts[-1])
    raise InputError(f"a joined field is longer than the limit of {_MAX_JOINED:,} characters")


def _closing(text: str, start: int) -> int:
    """The end of the value that opens at `start`; the end of `text` if it is never closed."""
    closer, depth = "}" if text[start] == "{" else '"', 0
    for mark in _DELIMITER.finditer(text, start + 1):
        if not depth and mark[0] == closer:
            return mark.end()
        depth += (mark[0] == "{") - (mark[0] == "}")
    return len(text)


def _document(
    kind: str, key: str | None, fields: dict[str, str], origin: str, bibtex: Entry
) -> Document:
    values, rest = {"id": key or "", "type": kind}, dict(fields)
    listed: list[str] = []
    for field, role in _ROLES.items():
        if field in fields and not values.get(role):
            values[role] = plain_latex(rest.pop(field))
            listed = _braced_keywords(fields[field]) if role == "keywords" else listed
    for field in ("doi", "url"):
        values[field] = rest.pop(field, "").replace("\\", "").strip("{} \n")
    names = one_line(rest.pop("author", ""))
    authors = list(filter(None, map(plain_latex, split_latex(names, _AND))))
    others = tuple(  # lists of cited works would take as long to decode as all else to read
        (field, value if field.endswith("references") else plain_latex(value))
        for field, value in rest.items()
    )
    return document_of(values, origin, authors, listed, others, bibtex=bibtex)


def _braced_keywords(text: str) -> list[str]:
    """The keywords between commas, where braces keep one whole: "{Child, Preschool}, diet"."""
    items = split_latex(text, _COMMA) if ";" not in text else []
    is_needed = len(items) > 1 and any("," in item for item in items)
    return list(map(plain_latex, items)) if is_needed else []
