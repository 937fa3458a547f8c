"""BibTeX for reference managers: each entry as it came, with its ``keywords`` field extended."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import BinaryIO
from urllib.parse import quote

from medkey.documents import Document, Entry
from medkey.results import Result
from medkey.writers import notes, references

_KINDS = {
    "JOUR": "article",
    "BOOK": "book",
    "CHAP": "incollection",
    "CONF": "inproceedings",
    "THES": "phdthesis",
    "RPRT": "techreport",
}
_FIELDS = {
    "TI": "title",
    "AU": "author",
    "PY": "year",
    "T2": "journal",
    "VL": "volume",
    "IS": "number",
    "SP": "pages",
    "EP": "pages",
    "DO": "doi",
    "AN": "pmid",
    "UR": "url",
    "AB": "abstract",
    "AD": "affiliation",
    "C7": "eid",
    "J2": "shortjournal",
    "LA": "language",
    "PB": "publisher",
    "SN": "issn",
}
"""The field of each RIS tag. The others go to ``annote``, which no style prints."""

_BETWEEN = {"author": " and ", "pages": "--"}
_ESCAPES = {sign: f"\\{sign}" for sign in "&%$#_"} | {
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}
_IN_ADDRESSES = "!#$%&'()*+,/:;<=>?@[]"
_LISTED = re.compile(r"(?:\{[^{}]*+\}|[^;,])++")
_SEPARATOR = re.compile("[,;]")
_NO_PERSON = re.compile(r"(?<!\S)and(?!\S)|^(?:[^,]*+,){3}|,$", re.IGNORECASE)
"""What BibTeX would take for two names, or refuse as one."""
_SPECIAL = re.compile(r"[&%$#_\\{}~^]")


def write_bibtex(results: Iterable[Result], stream: BinaryIO) -> None:
    """Write an entry for each Result, unless it failed and nothing of its record is known."""
    for number, result in enumerate(results, 1):
        document = result.document or Document()
        if document.bibtex or references.is_worth_writing(result, document):
            entry = document.bibtex or _entry(result, document, number)
            stream.write(_extended(entry, result).encode(errors="backslashreplace"))


def _extended(entry: Entry, result: Result) -> str:
    before, own, after = entry
    separator = ";" if own and ";" in own else ","
    phrases = (_item(references.one_line(notes.keyword(phrase))) for phrase in result)
    new = list(references.unlisted(phrases, _LISTED.findall(own or "")))
    if own is None and not new:
        return before + after
    name = "" if own is not None else f"{'' if before.endswith(',') else ','}\n  keywords = "
    return f"{before}{name}{{{f'{separator} '.join(filter(None, [own, *new]))}}}{after}"


def _entry(result: Result, document: Document, number: int) -> Entry:
    """The entry of a document that did not come from BibTeX. Its key ends in its `number`."""
    fields: defaultdict[str, list[str]] = defaultdict(list)
    kind, keywords, key = "misc", [], ""
    for tag, value in references.tags(result, document):
        if tag == "TY":
            kind = _KINDS.get(value, kind)
        elif tag == "ID":
            key = re.sub(r"[^A-Za-z0-9.:/-]+", "-", value)
        elif tag == "KW":
            keywords.append(_item(value))
        elif tag == "AU":
            fields[_FIELDS[tag]].append(_item(value, _NO_PERSON))
        elif tag in ("DO", "UR"):  # BibTeX takes these as they are
            fields[_FIELDS[tag]].append(quote(value, safe=_IN_ADDRESSES))
        else:
            is_in_book = tag == "T2" and kind.startswith("in")
            name = "booktitle" if is_in_book else _FIELDS.get(tag, "annote")
            fields[name].append(_escaped(value))
    lines = (
        f",\n  {name} = {{{_BETWEEN.get(name, '; ').join(values)}}}"
        for name, values in fields.items()
    )
    before = f"@{kind}{{{key or 'record'}-{number}{''.join(lines)},\n  keywords = "
    return Entry(before, ", ".join(keywords), "\n}\n\n")


def _item(text: str, separator: re.Pattern[str] = _SEPARATOR) -> str:
    """Braces keep an item of a list in one piece, where it holds a separator."""
    return f"{{{_escaped(text)}}}" if separator.search(text) else _escaped(text)


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda sign: _ESCAPES[sign[0]], text)
