"""RIS for reference managers: each record as it came, with a ``KW`` line for each keyphrase."""

import re
from collections.abc import Iterable, Iterator
from textwrap import shorten
from typing import BinaryIO
from unicodedata import normalize

from medkey.documents import Citation, Document
from medkey.results import Result
from medkey.writers import notes

_LONGEST_STAND_IN = 10_000
"""A body up to this long, such as a post, stands in for a missing abstract."""

_TITLE_WIDTH = 100

_KEYWORDS = re.compile(r"\nKW +-(.*(?:\n(?![A-Z][A-Z0-9] +-(?:\s|$)).*)*)", re.IGNORECASE)
"""A KW line and the lines without a tag after it, where EndNote puts the other keywords."""

_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f]")
_RANGE = re.compile(r"(\w+) *[-–]+ *(\w+)")


def write_ris(results: Iterable[Result], stream: BinaryIO) -> None:
    """Write a record for each Result, unless it failed and nothing of its record is known."""
    for result in results:
        document = result.document or Document()
        if document.ris:
            cut = document.ris.rstrip().rfind("\n") + 1
            start, end = document.ris[:cut], document.ris[cut:]
        elif result.error is None or document.citation or document.text:
            start, end = "".join(_line(*pair) for pair in _tags(result, document)), "ER  - \n"
        else:
            continue
        stream.write(f"{start}{_added(start, result)}{end}\n".encode(errors="backslashreplace"))


def _added(record: str, result: Result) -> str:
    """A KW line for each keyphrase that the record lacks, and a note of their meaning."""
    listed = re.split("[;\n]", "\n".join(_KEYWORDS.findall(record)))
    known, lines = set(map(_folded, listed)), ""
    for keyword in map(notes.keyword, result):
        if (folded := _folded(keyword)) not in known:
            known.add(folded)
            lines += _line("KW", keyword)
    meanings = [
        f"{phrase.text} = {', '.join(parts)}"
        for phrase in result
        if (parts := list(filter(None, (notes.status(phrase), notes.concept(phrase)))))
    ]
    note = _line("N1", f"medkey: {'; '.join(meanings)}" if meanings else None)
    return lines if note in record else lines + note


def _folded(keyword: str) -> str:
    """Databases mark a major topic with a star."""
    return " ".join(normalize("NFKC", keyword).casefold().replace("*", "").split())


def _tags(result: Result, document: Document) -> Iterator[tuple[str, object]]:
    """The record of a document that did not come from RIS."""
    citation = document.citation or Citation()
    abstract = document.abstract or document.body * (len(document.body) <= _LONGEST_STAND_IN)
    opening = shorten(document.text[: 2 * _TITLE_WIDTH], _TITLE_WIDTH, placeholder="…")
    yield "TY", citation.type or ("JOUR" if citation.journal or document.abstract else "GEN")
    yield "ID", result.id
    yield "TI", document.title or opening or result.id
    yield from (("AU", author) for author in citation.authors)
    yield "PY", document.year
    yield "T2", citation.journal
    yield "VL", citation.volume
    yield "IS", citation.issue
    yield from zip(("SP", "EP"), _pages(citation.pages), strict=True)
    yield "DO", citation.doi
    yield "AN", citation.pmid
    yield "UR", citation.url
    yield "AB", abstract
    yield "N1", result.error and f"medkey: {result.error}"
    yield from (("KW", keyword) for keyword in document.keyphrases)


def _pages(pages: str) -> tuple[str, str]:
    """The first and the last page. MEDLINE writes 508 to 514 as ``508-14``."""
    if not (both := _RANGE.fullmatch(pages)):
        return pages, ""
    first, last = both.groups()
    return first, first[: -len(last)] + last if last.isdigit() else last


def _line(tag: str, value: object) -> str:
    """A tag's line, if it has a value. The value stays on that line, so it cannot forge another."""
    text = "" if value is None else str(value).strip()
    if not text.isprintable():
        text = " ".join(_CONTROLS.sub(" ", text).split())
    return f"{tag}  - {text}\n" if text else ""
