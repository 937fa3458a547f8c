"""A bibliographic record, given as strings by their roles in `columns`, as a Document."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from medkey.documents import Citation, Document, Entry, Fields
from medkey.readers import keywords
from medkey.readers.markup import plain, without_notices

_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?=\D|$|[01]\d[0-3]\d(?!\d))")
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_DASH = re.compile(r" ?[-–—]+ ?")
_SURNAME_AND_INITIALS = re.compile(r"[^,]+ [A-Z][A-Z.-]*,")
_BETWEEN_NAMES = re.compile(r"[;\n]")
_AND = re.compile(r"(?<!,) and ")
_TYPES = {
    "CHAP": "chapter|section|incollection|inbook",
    "JOUR": "article|journal|review|letter|editorial|note|erratum",
    "CONF": "conference|proceedings|meeting",
    "BOOK": "book",
    "THES": "thesis|dissertation|skripsi|tesis",
    "RPRT": "report",
}


def document_of(
    values: Mapping[str, str],
    origin: str,
    authors: Sequence[str] = (),
    listed: Sequence[str] = (),
    rest: Fields = (),
    ris: str | None = None,
    bibtex: Entry | None = None,
) -> Document:
    """The record's Document. Its keywords are those `listed`, or else split from one string."""
    line, whole = plain(values.get("keywords", "")), plain(values.get("abstract", ""))
    phrases = map(plain, listed) if listed else keywords.split(line, has_headings=ris is not None)
    abstract = without_notices(whole)
    citation = citation_of(values, authors, rest + notice(whole, abstract))
    return Document(
        id=values.get("id") or citation.pmid or citation.doi or None,
        title=plain(values.get("title", "")),
        abstract=abstract,
        keyphrases=tuple(filter(None, [phrase.lstrip("*") for phrase in phrases])),
        origin=origin,
        year=year_of(values.get("year", "")),
        citation=citation,
        ris=ris,
        bibtex=bibtex,
    )


def citation_of(
    values: Mapping[str, str], authors: Sequence[str] = (), rest: Fields = ()
) -> Citation:
    """Where the record was published. Its authors are those given, or else split from a string."""
    get = values.get
    pages, last, pmid, journal = get("pages", ""), get("last_page"), get("pmid", ""), get("journal")
    pmid = pmid.removesuffix(".0")
    doi = _DOI.search(get("doi", ""))
    return Citation(
        get("ris_type") or _type(get("type", "")) or ("JOUR" if journal else "GEN"),
        tuple(authors) or _authors(get("authors", "")),
        journal or "",
        get("volume", ""),
        get("issue", ""),
        f"{pages}-{last}" if pages and last and last != pages else _DASH.sub("-", pages),
        doi[0] if doi else "",
        pmid if pmid.isdigit() else "",
        get("url", ""),
        rest,
    )


def notice(whole: str, abstract: str) -> Fields:
    """What was cut from an abstract, as a field of `Citation.rest`."""
    return () if len(whole) == len(abstract) else (("Copyright", whole.replace(abstract, " ", 1)),)


def year_of(date: str) -> int | None:
    """The year of a date in any order that spells the year in full."""
    return int(found[0]) if (found := _YEAR.search(date)) else None


@lru_cache(maxsize=64)
def _type(description: str) -> str:
    return next(
        (kind for kind, words in _TYPES.items() if re.search(words, description.lower())), ""
    )


def _authors(line: str) -> tuple[str, ...]:
    """Semicolons, lines or "and" divide names; commas do in "Lee K, Tan AB", not in "Lee, K"."""
    names = _BETWEEN_NAMES.split(line)
    if len(names) == 1 and "," in line:
        names = _AND.split(line)
    if len(names) == 1 and (line.count(",") > 1 or _SURNAME_AND_INITIALS.match(line)):
        names = line.split(",")
    return tuple(filter(None, map(str.strip, names)))
