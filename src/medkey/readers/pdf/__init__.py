"""PDF files, read as a person reads a journal's pages.

The steps: `runs` (text from PDFium) → `lines` → `furniture` (running heads) → `layout` (blocks in
reading order) → `paragraphs` → `front` (title, abstract, keywords) and `body`.
"""

import warnings
from collections.abc import Iterator
from typing import BinaryIO

from medkey.documents import SEPARATOR, Document
from medkey.errors import InputError
from medkey.readers.markup import without_notices
from medkey.readers.pdf.body import body_of
from medkey.readers.pdf.damage import has_broken_stream
from medkey.readers.pdf.front import split_front
from medkey.readers.pdf.furniture import without_furniture
from medkey.readers.pdf.layout import blocks_in_order
from medkey.readers.pdf.lines import Line, lines_of
from medkey.readers.pdf.paragraphs import body_style, paragraphs_of
from medkey.readers.pdf.runs import read_bytes, read_pages
from medkey.readers.pdf.spelling import Speller

_STAMP_CHARACTERS = 40
"""A scanned page may carry this much real text, such as a library's stamp."""


def read_pdf(stream: BinaryIO, name: str) -> Iterator[Document]:
    """Yield the one document of a PDF file, with a warning if some of its text may be missing.

    Raises:
        InputError: The file is scanned, locked, damaged or past a limit; the message says which.
    """
    pages: list[list[Line]] = []
    heights = []
    pictures = unread = 0
    data = read_bytes(stream, name)
    for page in read_pages(data, name):
        pages.append(lines_of(page.runs))
        heights.append(page.height)
        pictures += page.is_picture
        unread += page.is_picture and sum(len(run.text) for run in page.runs) < _STAMP_CHARACTERS
    is_scan = 2 * pictures > len(pages)
    without = without_furniture(pages, heights)
    pages = without if is_scan or any(without) else pages
    text = "\n".join(line.text for lines in pages for line in lines)
    _require_text(text, len(pages), is_scan, name)
    if has_broken_stream(data):
        problem = "the PDF is damaged, so text may be missing; get the file again"
        warnings.warn(f"{name}: {problem}", stacklevel=2)
    if unread:
        problem = f"pictures without text on {unread} of {len(pages)} pages; if scanned, run OCR"
        warnings.warn(f"{name}: {problem}", stacklevel=2)

    paragraphs = [
        paragraph
        for number, lines in enumerate(pages)
        for block in blocks_in_order(lines)
        for paragraph in paragraphs_of(block, number)
    ]
    style = body_style(paragraphs)
    front, rest = split_front(paragraphs, style)
    spell = Speller(text)
    keywords = (spell(keyword) for keyword in front.keywords)
    yield Document(
        title=spell(front.title),
        abstract=without_notices(spell(front.abstract)),
        body=SEPARATOR.join(filter(None, map(spell, body_of(rest, style, bool(front.abstract))))),
        keyphrases=tuple(dict.fromkeys(filter(None, keywords))),
        origin=name,
    )


def _require_text(text: str, pages: int, is_scan: bool, name: str) -> None:
    if is_scan and len(text) < _STAMP_CHARACTERS * pages:
        raise InputError(f"{name}: the PDF is scanned (pictures without text); run OCR on it first")
    if not text:
        raise InputError(f"{name}: the PDF has no text: its pages are blank, drawn or damaged")
    sample = "".join(text[:: len(text) // 2000 + 1].split())
    if len(text) > 200 and 3 * sum(map(str.isalnum, sample)) < len(sample):
        raise InputError(f"{name}: the PDF's fonts are damaged and give no letters; run OCR on it")
