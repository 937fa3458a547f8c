"""Exports with a tag at the start of each line: RIS, MEDLINE and Web of Science plain text.

The three differ only in their tables. rispy and Biopython read one each, give neither a record's
position nor its lines, and rispy holds the whole file in memory.
"""

import re
import warnings
from collections.abc import Container, Iterator, Mapping
from typing import BinaryIO, NamedTuple

from medkey.documents import Document, Fields
from medkey.errors import InputError
from medkey.readers.citations import document_of
from medkey.readers.columns import WEB_OF_SCIENCE
from medkey.readers.decoding import MAX_LINE, lines_of, too_long
from medkey.readers.markup import without_notices


class _Dialect(NamedTuple):
    """How records are written.

    Attributes:
        tag: Matches the start of a line that opens a field; other lines continue the last one.
        first: The tag that a record has once, so that a second one opens the next record.
        once: Tags that do the same after a blank line.
        last: The tag that ends a record, if there is one.
        outside: Tags that belong to the file and not to a record.
    """

    name: str
    tag: re.Pattern[str]
    first: str
    once: tuple[str, ...] = ()
    last: str | None = None
    outside: tuple[str, ...] = ()


class _Record(NamedTuple):
    """A record's values by tag, where a value's lines are joined by line feeds."""

    origin: str
    tags: dict[str, list[str]]
    lines: list[str]

    def first(self, *tags: str) -> list[str]:
        """The values of the first of these tags that is filled in."""
        for tag in tags:
            if tag in self.tags and (values := list(filter(None, self.tags[tag]))):
                return values
        return []

    def by_role(self, roles: Mapping[str, str]) -> dict[str, str]:
        """For each role, the first value of its first tag that is filled in, on one line."""
        values: dict[str, str] = {}
        for tag, role in roles.items():
            if role not in values and tag in self.tags and (value := self.tags[tag][0]):
                values[role] = _line(value)
        return values

    def rest(self, held: Container[str], names: Mapping[str, str]) -> Fields:
        """The values of the tags that are not `held`, under the `names` of those that have one."""
        return tuple(
            (names.get(tag, tag), "; ".join(values))
            for tag, values in self.tags.items()
            if tag not in held
        )


_RIS = _Dialect(
    "RIS",
    re.compile(r" *((?<! )[A-Z][A-Z\d](?=\s[-–](?:\s|$))|[A-Za-z][A-Za-z\d](?=\s\s[-–]))\s+[-–]"),
    "TY",
    last="ER",
)
_ALWAYS_A_TAG = re.compile(r"ER -\s*$|TY|KW|AU|TI|PY|DO|UR")
_MEDLINE = _Dialect(
    "MEDLINE",
    re.compile(
        r"(?=[A-Z\s]{4}[-–]|[a-z]{2}[a-z ] - |pmid-|[A-Z]{2,3} - )([A-Za-z]{2,4})\s*[-–](?=\s|\d|$)"
    ),
    "PMID",
    ("PMC", "OWN", "TI"),
)
_WOS = _Dialect(
    "Web of Science", re.compile(r"([A-Z][A-Z\d])(?: |$)"), "PT", (), "ER", ("FN", "VR", "EF")
)


def _roles(**tags: str) -> dict[str, str]:
    return {tag: role for role, names in tags.items() for tag in names.split()}


_RIS_ROLES = _roles(
    id="ID AN",
    title="TI T1 CT BT ST",
    year="PY Y1 DA",
    journal="JF T2 JO JA J2",
    volume="VL",
    issue="IS",
    pages="SP",
    last_page="EP",
    doi="DO",
    url="UR",
)
_MEDLINE_ROLES = _roles(
    pmid="PMID", title="TI BTI TT", year="DP", journal="JT TA", volume="VI", issue="IP", pages="PG"
)
_RIS_NAMES = _roles(affiliations="AD", issn="SN", language="LA", publisher="PB")
_MEDLINE_NAMES = _roles(affiliations="AD", issn="IS", language="LA", publisher="PB", mesh="MH")
_WOS_NAMES = _roles(affiliations="C1", issn="SN", language="LA", publisher="PU", keywords_plus="ID")
_RIS_HELD = {"TY", "ID", "TI", "AU", "AB", "KW", "PY", "VL", "IS", "SP", "EP", "DO", "UR", "ER"}
_MEDLINE_HELD = {"PMID", "TI", "AB", "OT", "FAU", "AU", "VI", "IP", "PG"}
_WOS_HELD = {*WEB_OF_SCIENCE, "AF", "ER"} - {"DT"}


def read_ris(stream: BinaryIO, name: str) -> Iterator[Document]:
    """A Document for each record, with the record's lines in `ris`."""
    for record in _records(stream, name, _RIS):
        values = record.by_role(_RIS_ROLES)
        values["abstract"] = _abstract(record.first("AB", "N2"))
        lines = "".join(record.lines).rstrip("\n") + "\n"
        lines = lines if "TY" in record.tags else "TY  - GEN\n" + lines
        lines = lines if "ER" in record.tags else lines + "ER  - \n"
        values["keywords"] = "\n".join(record.first("KW"))
        values["ris_type"] = "".join(record.first("TY")).partition("\n")[0]
        authors = "\n".join(record.first("AU", "A1")).splitlines()
        rest = record.rest(_RIS_HELD, _RIS_NAMES)
        yield document_of(values, record.origin, authors, rest=rest, ris=lines)


def read_medline(stream: BinaryIO, name: str) -> Iterator[Document]:
    """A Document for each record. Its keyphrases are the authors' (OT), not the MeSH headings."""
    for record in _records(stream, name, _MEDLINE):
        values = record.by_role(_MEDLINE_ROLES)
        values["abstract"] = _abstract(record.first("AB", "OAB"))
        identifiers = record.first("AID") + record.first("LID")
        values["doi"] = next((each for each in identifiers if each.endswith("[doi]")), "")
        if book := record.first("BTI"):
            is_chapter = bool(record.first("TI"))
            values["type"] = "chapter" if is_chapter else "book"
            values["journal"] = _line(book[0]) if is_chapter else ""
        authors = list(map(_line, record.first("FAU", "AU", "CN")))
        listed, rest = (
            list(map(_line, record.first("OT"))),
            record.rest(_MEDLINE_HELD, _MEDLINE_NAMES),
        )
        yield document_of(values, record.origin, authors, listed, rest)


def read_wos(stream: BinaryIO, name: str) -> Iterator[Document]:
    """A Document for each record. Its keyphrases are the authors' (DE), not Keywords Plus."""
    for record in _records(stream, name, _WOS):
        authors = "\n".join(record.first("AF", "AU")).splitlines()
        rest = record.rest(_WOS_HELD, _WOS_NAMES)
        yield document_of(record.by_role(WEB_OF_SCIENCE), record.origin, authors, rest=rest)


def _records(stream: BinaryIO, name: str, dialect: _Dialect) -> Iterator[_Record]:
    match, first, last = dialect.tag.match, dialect.first, dialect.last
    tags: dict[str, list[str]] = {}
    lines: list[str] = []
    parts: list[str] = []  # the lines that continue the last value
    values: list[str] = []
    origin, tag_line, size, has_text = "", "", 0, False
    for number, line in enumerate(lines_of(stream, name), 1):
        if (found := match(line)) and not (line[2:4] == " -" and _is_in_abstract(line, tag_line)):
            tag_line = line
            if parts:
                values[-1] = "\n".join([values[-1], *parts]).strip()
                parts.clear()
            tag = found[1].upper()
            if tag in tags and (tag == first or (tag in dialect.once and lines[-1].isspace())):
                yield _Record(origin, tags, lines)
                tags, lines = {}, []
            if not tags:
                if tag == last or tag in dialect.outside:
                    continue
                origin, size = f"{name}, line {number}", 0
            values = tags.setdefault(tag, [])
            values.append(line[found.end() :].strip())
            if tag == last:
                line, joint, following = line.partition("TY  -")  # where files were joined
                yield _Record(origin, tags, [*lines, line.rstrip("\ufeff")])
                tags, lines = {}, []
                if not joint:
                    continue
                line, values = joint + following, [following.strip()]
                tags, origin, size = {first: values}, f"{name}, line {number}", 0
        elif not tags:
            has_text = has_text or not line.isspace()
            continue
        elif part := line.strip():
            parts.append(part)
        lines.append(line)
        if (size := size + len(line)) > MAX_LINE:
            raise too_long(origin, "record")
    if tags:
        values[-1] = "\n".join([values[-1], *parts]).strip()
        if last:
            warnings.warn(f"{origin}: the record has no end; is the file cut short?", stacklevel=2)
        yield _Record(origin, tags, lines)
    elif has_text and not origin:
        raise InputError(f"{name}: no line begins with a tag of {dialect.name}, such as {first}")


def _is_in_abstract(line: str, tag_line: str) -> bool:
    """Whether a line such as "ER - positive" goes on an abstract whose tag has its two spaces."""
    return tag_line.startswith(("AB  -", "N2  -")) and not _ALWAYS_A_TAG.match(line)


def _line(value: str) -> str:
    return value.replace("\n", " ")


def _abstract(values: list[str]) -> str:
    """The paragraphs up to the first copyright notice, after which a translation may follow."""
    if len(values) == 1:
        return _line(values[0])
    paragraphs = []
    for value in map(_line, dict.fromkeys(values)):
        paragraphs.append(without_notices(value))
        if not value.endswith(paragraphs[-1]):
            break
    return " ".join(paragraphs)
