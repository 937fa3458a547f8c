"""The table of file formats, and the choice among them."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import PurePath
from typing import BinaryIO, NamedTuple, cast

from medkey.documents import Document
from medkey.errors import InputError
from medkey.readers.columns import USUAL, Columns

Reader = Callable[[BinaryIO, str], Iterator[Document]]


class Format(NamedTuple):
    """A kind of file.

    Attributes:
        extensions: In lower case, separated by spaces.
        reader: ``module.x`` for this package's ``module.read_x(stream, name)``. None marks a format
            that is recognised only to be refused, rather than misread as one long text.
        signature: A pattern for the start of content that is plainly of this format.
        has_columns: Whether the reader takes `columns` too.
        is_firm: Whether the extension is believed whatever the content looks like.
        instead: For a refused format, what to save the file as, if not any supported one.
    """

    name: str
    extensions: str
    reader: str | None = None
    signature: bytes | None = None
    has_columns: bool = False
    is_firm: bool = False
    instead: str | None = None


_PREAMBLE = rb"(?:[^\r\n]{0,300}+[\r\n]\s*+){0,12}?"
_PROLOGUE = rb"(?s:<\?.{0,200}?\?>\s*|<!--.{0,2000}?-->\s*){0,5}+"
_HEADER_ROW = re.compile(_PREAMBLE + rb"(?:[^,;|\t\r\n]{0,60}+[,;|\t](?! ))+[^\r\n]{1,60}+[\r\n]")

TEXT = Format("text", ".txt .text", "text.text")
TABLE = Format("CSV", ".csv .tsv .tab", "delimited.delimited", rb'"?sep=', has_columns=True)

FORMATS = (
    TEXT,
    Format("PDF", ".pdf", "pdf.pdf", rb"%PDF-", is_firm=True),
    Format("DOCX", ".docx", "office.office", rb"PK\x03\x04", has_columns=True),
    Format("XLSX", ".xlsx .xlsm", "office.office", has_columns=True),
    Format("JSON", ".json", "jsonl.json", rb'(\[\s*)?\{\s*"', has_columns=True, is_firm=True),
    Format("JSON Lines", ".jsonl .ndjson", "jsonl.json", has_columns=True, is_firm=True),
    Format("PubMed XML", "", "pubmed.pubmed", rb"(?s)<.{0,4000}?\bPubmed(Book)?Article(Set)?\b"),
    Format("HTML", ".html .htm .xhtml", "pages.html", _PROLOGUE + rb"(?i:<(!DOCTYPE )?html)"),
    Format("EndNote", ".enw .enl", None, rb"%0 \w|<\?xml[^<]*<xml>\s*<records>", instead="RIS"),
    Format("JATS XML", ".xml .nxml", "jats.jats", rb"<(\?xml|(!DOCTYPE )?(pmc-)?article)"),
    Format("Markdown", ".md .markdown", "pages.markdown", is_firm=True),
    Format("MEDLINE", ".nbib .medline", "tagged.medline", _PREAMBLE + rb"PMID- ?\d|OWN - "),
    Format("RIS", ".ris", "tagged.ris", _PREAMBLE + rb"TY  ?- +[A-Za-z]+\s*[\r\n]"),
    Format("Web of Science", ".ciw", "tagged.wos", _PREAMBLE + rb"(FN .*\s+VR \d|PT [A-Z]\s+AU )"),
    Format(
        "BibTeX",
        ".bib .bibtex",
        "bibtex.bibtex",
        _PREAMBLE + rb"@[A-Za-z]+ ?\{([^,{}]{0,200},)?\s*[\w-]+\s*=",
    ),
    TABLE,
    Format("CoNLL", ".conll .iob .bio", "conll.conll", is_firm=True),
    Format("CoNLL-U", ".conllu", "conll.conllu", is_firm=True),
    Format(
        "PubMed's Abstract and Summary",
        "",
        None,
        rb"(?s)1[.:] .*?\bPMID:\s+\d[^\r\n]{0,80}[\r\n]\s*2[.:] ",
        instead='the format "PubMed"',
    ),
    Format("Embase text", "", None, _PREAMBLE + rb"RECORD 1\s+TITLE\s", instead="RIS"),
    Format(
        "Ovid text",
        ".ovd",
        None,
        _PREAMBLE + rb"<\d+\.? ?>\s+(VN  -|UI  -|Accession N|Unique Id)",
        instead="RIS",
    ),
    Format("Scopus text", "", None, rb"Scopus\s+EXPORT DATE:", instead="RIS or CSV"),
    Format("RTF", ".rtf", None, rb"\{\\rtf"),
    Format("MHTML", ".mhtml .mht", is_firm=True),
    Format("XLS and DOC", ".xls .doc", None, rb"\xd0\xcf\x11\xe0", instead="XLSX or DOCX"),
    Format("OpenDocument", ".ods .odt", is_firm=True, instead="XLSX or DOCX"),
    Format("Archive", ".zip .tar .tgz .bz2 .xz .zst .7z", is_firm=True),
)

SUPPORTED = " or ".join(", ".join(kind.name for kind in FORMATS if kind.reader).rsplit(", ", 1))

_LOOKALIKES = {("HTML", "JATS XML"), ("XLS and DOC", "HTML"), ("XLS and DOC", "JATS XML")}
"""XHTML or a bare ``<article>`` is no JATS, and a table that a site calls XLS is no article."""

_BY_EXTENSION = {extension: kind for kind in FORMATS for extension in kind.extensions.split()}


def is_supported(name: str) -> bool:
    """Whether a file's extension is that of a format with a reader."""
    kind = _by_name(name)
    return kind is not None and kind.reader is not None


def reader_for(name: str, head: bytes, columns: Columns = USUAL) -> Reader:
    """The reader for a file. Its first bytes overrule the extensions that exports misuse."""
    kind = _by_name(name) or TEXT
    if not kind.is_firm:
        kind = _by_content(head, kind, columns)
    if kind.reader is None:
        instead = kind.instead or SUPPORTED
        raise InputError(f"{name}: {kind.name} files are not supported; save it as {instead}")
    module, function = kind.reader.split(".")
    reader = getattr(import_module(f"{__package__}.{module}"), f"read_{function}")
    return cast("Reader", partial(reader, columns=columns) if kind.has_columns else reader)


def _by_name(name: str) -> Format | None:
    return _BY_EXTENSION.get(PurePath(name.lower().removesuffix(".gz")).suffix)


def _by_content(head: bytes, named: Format, columns: Columns) -> Format:
    # Signatures are ASCII, so they show in any Unicode encoding once its padding and mark are gone.
    start = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    matches = (kind for kind in FORMATS if kind.signature and re.match(kind.signature, start))
    kind = next(matches, None)
    if kind is not None and (named.name, kind.name) in _LOOKALIKES:
        return named
    if named.name == "HTML" and kind is None:
        return named
    if named is TABLE:  # one of whose cells may hold a record of another format
        return TABLE if kind is None or _is_table(start, columns) else kind
    if kind is None and (columns.text or _HEADER_ROW.match(start)) and _is_table(start, columns):
        return TABLE
    return kind or named


def _is_table(start: bytes, columns: Columns) -> bool:
    from medkey.readers.delimited import is_table

    return is_table(start.decode(errors="replace"), columns)
