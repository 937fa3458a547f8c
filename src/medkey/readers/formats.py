"""The table of file formats, and the choice among them."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import PurePath
from typing import BinaryIO, NamedTuple, cast

from medkey.documents import Document
from medkey.errors import InputError

Reader = Callable[[BinaryIO, str], Iterator[Document]]


class Format(NamedTuple):
    """A kind of file.

    Attributes:
        extensions: In lower case, separated by spaces.
        reader: The module of this package that has ``read_<module>(stream, name)``. None marks a
            format that is recognised only to be refused, rather than misread as one long text.
        signature: A pattern for the start of content that is plainly of this format.
    """

    name: str
    extensions: str
    reader: str | None = None
    signature: bytes | None = None


TEXT = Format("text", ".txt .text", "text")
JSON_LINES = Format("JSON Lines", ".jsonl .ndjson", "jsonl", rb'\{\s*"')
JSON = Format("JSON", ".json", None, rb'\[\s*\{\s*"')

_HEADER_ROW = rb'(?i)(?:[^,;\n]{0,40}[,;]){0,40}?"?(?:title|abstract)"?[,;]["\w]'
"""A row of short cells with a Title or Abstract among them; prose has a space after a comma."""

FORMATS = (
    TEXT,
    JSON_LINES,
    Format("JATS XML", ".xml .nxml", "jats", rb"<(\?xml|(!DOCTYPE )?(pmc-)?article)"),
    Format("PDF", ".pdf", "pdf", rb"%PDF-"),
    Format("CoNLL", ".conll .iob .bio", "conll"),
    Format("CoNLL-U", ".conllu", "conll.conllu"),
    Format("BibTeX", ".bib .bibtex", None, rb"(?i)@(article|book|inproceedings)\s*\{"),
    Format("CSV and TSV", ".csv .tsv .tab", None, _HEADER_ROW),
    Format("EndNote", ".enw"),
    Format("HTML", ".html .htm .xhtml .mhtml", None, rb"(?i)<(!DOCTYPE )?html"),
    JSON,
    Format("Markdown", ".md .markdown"),
    Format("MEDLINE", ".nbib .medline", None, rb"PMID- "),
    Format("RIS", ".ris", None, rb"(?:.*\n){0,8}TY  - "),
    Format("RTF", ".rtf", None, rb"\{\\rtf"),
    Format("Spreadsheet", ".xlsx .xls .ods"),
    Format("Web of Science", ".ciw", None, rb"FN (Clarivate|Thomson|ISI)|PT\tAU\t"),
    Format("Word processor", ".docx .doc .odt"),
    Format("Archive", ".zip .tar .tgz .bz2 .xz .zst .7z", None, rb"PK\x03\x04"),
)

SUPPORTED = " or ".join(", ".join(kind.name for kind in FORMATS if kind.reader).rsplit(", ", 1))

_BY_EXTENSION = {extension: kind for kind in FORMATS for extension in kind.extensions.split()}


def is_supported(name: str) -> bool:
    """Whether a file's extension is that of a format with a reader."""
    kind = _by_name(name)
    return kind is not None and kind.reader is not None


def reader_for(name: str, head: bytes) -> Reader:
    """The reader for a file. Its first bytes decide where the extension leaves it open."""
    kind = _by_name(name)
    if kind is None or kind is TEXT:
        kind = _by_content(head)
    elif kind is JSON and _by_content(head) is JSON_LINES:
        kind = JSON_LINES
    if kind.reader is None:
        raise InputError(f"{name}: {kind.name} files are not supported; save it as {SUPPORTED}")
    parts = kind.reader.split(".")
    return cast("Reader", getattr(import_module(f"{__package__}.{parts[0]}"), f"read_{parts[-1]}"))


def _by_name(name: str) -> Format | None:
    return _BY_EXTENSION.get(PurePath(name.lower().removesuffix(".gz")).suffix)


def _by_content(head: bytes) -> Format:
    # Signatures are ASCII, so they show in any Unicode encoding once its padding and mark are gone.
    start = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    matches = (kind for kind in FORMATS if kind.signature and re.match(kind.signature, start))
    return next(matches, TEXT)
