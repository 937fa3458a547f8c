"""A user's vocabulary, from a table, an OBO file or MeSH's XML; any of them may be gzipped."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

from medkey.errors import InputError
from medkey.meaning.bundled import MESH_URL
from medkey.meaning.terms import MOST_CONCEPTS
from medkey.meaning.vocabulary import Entry
from medkey.readers import streams
from medkey.readers.decoding import lines_of
from medkey.readers.delimited import SEPARATORS, rows_of
from medkey.readers.tables import HEAD_ROWS
from medkey.results import TYPES, Concept

Numbered = Iterator[tuple[int, Entry]]
"""Entries, each with the line on which it starts."""

_COLUMNS = {
    "id": re.compile(r"(concept|term|class|mesh|descriptor|unique)?(id|ui|identifier|code|kode)"),
    "name": re.compile(
        r"(concept|term|preferred|pref|mesh|descriptor)?(name|label|heading|term)|nama|istilah"
    ),
    "synonyms": re.compile(
        r"(exact)?(synonym|sinonim|alias|variant|abbreviation|acronym|namalain"
        r"|(entry|other|alt|alternative|alternate|lay)(term|name|label))(e?s)?\d*"
    ),
    "type": re.compile("type|tipe|jenis"),
}
_STANZA = re.compile(r"\[(\w+)\]\s*$")
_OBO_COMMENT = re.compile(r"\s+(?:!|\{[^{}]*\}\s*(?:!|$)).*")
_OBO_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(\w*)')
_ESCAPE = re.compile(r"\\(.)")
_MESH_RECORDS = ("DescriptorRecord", "SupplementalRecord")


def read_vocabulary(path: Path) -> list[Entry]:
    """The concepts of a file.

    Raises:
        InputError: It cannot be read, or a concept lacks its id or name, or repeats an id.
    """
    name, lines, entries = str(path), dict[str, int](), list[Entry]()
    with streams.opened(path) as (head, stream):
        for line, entry in _entries(head, stream, name):
            identifier, place = entry.concept.id, f"{name}, line {line}"
            if not identifier or not entry.concept.name:
                raise InputError(f"{place}: the {'name' if identifier else 'id'} is missing")
            if identifier in lines:
                raise InputError(
                    f"{place}: the id {identifier!r} is also on line {lines[identifier]};"
                    " list a concept once, with all its synonyms"
                )
            if len(entries) == MOST_CONCEPTS:
                raise InputError(f"{place}: more than the limit of {MOST_CONCEPTS:,} concepts")
            lines[identifier] = line
            entries.append(entry)
    if not entries:
        raise InputError(f"{name}: the vocabulary has no concepts")
    return entries


def _entries(head: bytes, stream: BinaryIO, name: str) -> Numbered:
    if head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"<"):
        return _mesh(stream, name)
    lines = list(lines_of(stream, name))
    return _obo(lines) if any(line.rstrip() == "[Term]" for line in lines) else _table(lines, name)


def _table(lines: list[str], name: str) -> Numbered:
    separator, header, roles, width = _header(lines, name)
    rows = list(rows_of(lines[header:], separator, name, header, width))
    listed = roles["synonyms"]
    # Commas part synonyms only where nothing else does, since a name may have one.
    marked = any(
        mark in str(row.cells[at])
        for row in rows
        for at in listed
        if at < len(row.cells)
        for mark in "|;\n"
    )
    between = re.compile(r"[|;\n]" if marked or len(listed) > 1 else ",")
    for number, row, problem in rows:
        cells = [str(cell).strip() for cell in row] + [""] * (width - len(row))
        if not problem and any(cells[width:]) and width - 1 not in listed:
            problem = (
                f"more cells than the {width} of the header; quote those that hold a separator"
            )
        if problem:
            raise InputError(f"{name}, line {number}: {problem}")
        others = [cells[at] for at in listed] + cells[width:]
        synonyms = [each.strip() for cell in others for each in between.split(cell) if each.strip()]
        kind = next((cells[at].lower() for at in roles["type"] if cells[at].lower() in TYPES), None)
        yield number, Entry(Concept(cells[roles["id"][0]], cells[roles["name"][0]]), synonyms, kind)


def _header(lines: list[str], name: str) -> tuple[str, int, dict[str, list[int]], int]:
    """The separator, the header's line, the columns of each role, and the number of columns."""
    options = []
    for separator in SEPARATORS:
        for number, cells, _ in islice(rows_of(lines, separator, ""), HEAD_ROWS):
            names = [re.sub(r"[\W_]", "", str(cell).lower()) for cell in cells]
            roles = {
                role: [at for at, each in enumerate(names) if pattern.fullmatch(each)]
                for role, pattern in _COLUMNS.items()
            }
            if roles["id"] and roles["name"]:
                return separator, number, roles, len(cells)
            options.append((-sum(map(bool, roles.values())), number, bool(roles["id"])))
    _, number, has_id = min(options, default=(0, 1, False))
    raise InputError(
        f"{name}, line {number}: the column {'name' if has_id else 'id'} is missing; a vocabulary"
        " is a table whose header has id, name and synonyms, an OBO file, or MeSH's XML"
    )


def _obo(lines: Iterable[str]) -> Numbered:
    """Terms that are not obsolete, with their exact and narrow synonyms."""
    start, tags, synonyms = 0, dict[str, str](), list[str]()
    for number, line in enumerate([*lines, "[End]"], 1):
        if stanza := _STANZA.match(line):
            if start and tags.get("is_obsolete") != "true":
                yield start, Entry(Concept(tags.get("id", ""), tags.get("name", "")), synonyms)
            start, tags, synonyms = number * (stanza[1] == "Term"), {}, []
            continue
        tag, _, value = (part.strip() for part in line.partition(":"))
        if tag in ("synonym", "exact_synonym") and (synonym := _OBO_SYNONYM.match(value)):
            if synonym[2] not in ("RELATED", "BROAD"):
                synonyms.append(_ESCAPE.sub(r"\1", synonym[1]))
        elif tag in ("id", "name", "is_obsolete"):
            tags.setdefault(tag, _ESCAPE.sub(r"\1", _OBO_COMMENT.sub("", " ".join(value.split()))))


def _mesh(stream: BinaryIO, name: str) -> Numbered:
    from lxml import etree

    records = etree.iterparse(stream, tag=_MESH_RECORDS, resolve_entities=False, no_network=True)
    try:
        for _, record in records:
            identifier = (
                record.findtext("DescriptorUI") or record.findtext("SupplementalRecordUI") or ""
            ).strip()
            heading = (
                record.findtext("DescriptorName/String")
                or record.findtext("SupplementalRecordName/String")
                or ""
            )
            terms = record.iterfind("ConceptList/Concept/TermList/Term/String")
            concept = Concept(identifier, heading.strip(), MESH_URL + quote(identifier))
            yield record.sourceline or 0, Entry(concept, [term.text or "" for term in terms])
            record.clear()
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name}, line {error.lineno}: the XML is damaged or cut short") from None
