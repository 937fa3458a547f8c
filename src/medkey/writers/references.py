"""A Result as a reference, which RIS and BibTeX each spell in their own way."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from textwrap import shorten
from unicodedata import normalize

from medkey.documents import Citation, Document
from medkey.results import Result

_LONGEST_STAND_IN = 10_000
"""A body up to this long, such as a post, stands in for a missing abstract."""

_TITLE_WIDTH = 100
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f]")
_RANGE = re.compile(r"(\w+) *[-–]+ *(\w+)")
_INITIALS = re.compile(r"((?:[^\s,]+ ){0,2}[^\s,]*[^\s,A-Z]) ((?:[A-Z]\.?-?){1,4})")
_HYPHEN_OR_PLURAL = re.compile(r"-(?<=\w-)(?=\w)|s(?<=[a-z]{4}s)\b")

_TAGS = {
    "AD": "affiliations|affiliation|addresses",
    "C7": "artno|articlenumber",
    "J2": "abbreviatedsourcetitle|abbrevsourcetitle",
    "KW": "(index|author)?keywords|keywordsplus|mesh(terms)?",
    "LA": "language(oforiginaldocument)?",
    "M3": "(document|publication)?type",
    "PB": "publisher",
    "SN": "is[bs]n",
}
"""The tags that reference managers have for the names in `Citation.rest`. Others share a note."""


def is_worth_writing(result: Result, document: Document) -> bool:
    """Whether anything of the record is known."""
    return result.error is None or bool(document.citation or document.text)


def tags(result: Result, document: Document) -> Iterator[tuple[str, str]]:
    """All that is known of the record, by its RIS tags. A value is one line, and never empty."""
    seen: set[str] = set()
    for tag, value in _usual(result, document):
        if text := one_line(value):
            seen.add(text)
            yield tag, text
    others = []
    for name, value in document.citation.rest if document.citation else ():
        if not (text := one_line(value)) or text in seen:
            continue
        if (tag := _tag(name)) == "KW":
            parts = text.split(";" if ";" in text or name == "mesh" else ",")
            yield from ((tag, part.strip()) for part in parts if part.strip())
        elif tag:
            yield tag, text
        else:
            others.append(f"{one_line(name)}: {text}" if name else text)
    if others:
        yield "N1", " | ".join(others)


def unlisted(keywords: Iterable[str], listed: Iterable[str]) -> Iterator[str]:
    """The keywords that are not `listed`, whatever their letter case, hyphens and plurals."""
    known = {"", *map(_folded, listed)}
    for keyword in keywords:
        if (folded := _folded(keyword)) not in known:
            known.add(folded)
            yield keyword


def one_line(value: object) -> str:
    """A value that cannot forge another line."""
    text = "" if value is None else str(value).strip()
    return text if text.isprintable() else " ".join(_CONTROLS.sub(" ", text).split())


def _usual(result: Result, document: Document) -> Iterator[tuple[str, object]]:
    citation = document.citation or Citation()
    abstract = document.abstract or document.body * (len(document.body) <= _LONGEST_STAND_IN)
    yield "TY", citation.type or ("JOUR" if citation.journal or document.abstract else "GEN")
    yield "ID", result.id
    yield "TI", document.title or _opening(document) or result.id
    yield from (("AU", _surname_first(author)) for author in citation.authors)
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


def _opening(document: Document) -> str:
    return shorten(document.text[: 2 * _TITLE_WIDTH], _TITLE_WIDTH, placeholder="…")


def _surname_first(author: str) -> str:
    """Without a comma, a reference manager would take the initials of "Tan AB" for the surname."""
    if not (name := _INITIALS.fullmatch(author)):
        return author
    letters = name[2].rstrip(".")
    return f"{name[1]}, {'.'.join(letters) + '.' if letters.isalpha() else name[2]}"


def _pages(pages: str) -> tuple[str, str]:
    """The first and the last page. MEDLINE writes 508 to 514 as ``508-14``."""
    if not (both := _RANGE.fullmatch(pages)):
        return pages, ""
    first, last = both.groups()
    return first, first[: -len(last)] + last if last.isdigit() else last


@lru_cache(maxsize=256)
def _tag(name: str) -> str:
    key = re.sub(r"[\W_]", "", name.lower())
    return next((tag for tag, names in _TAGS.items() if re.fullmatch(names, key)), "")


def _folded(keyword: str) -> str:
    """Databases mark a major topic with a star."""
    plain = normalize("NFKC", keyword).casefold().replace("*", "")
    return " ".join(_HYPHEN_OR_PLURAL.sub(" ", plain).split())
