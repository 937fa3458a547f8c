"""Runs of text with their places and fonts: all that is asked of PDFium."""

import ctypes
import math
import re
import sys
import threading
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from medkey.documents import MAX_CHARACTERS
from medkey.errors import InputError
from medkey.readers.pdf.clipping import is_clipped_away

MAX_PAGES = 5_000
MAX_BYTES = 500_000_000

_LOCK = threading.Lock()
"""PDFium is not thread-safe, even across documents."""

_LEGIBLE = 3.0
"""Type under this many points is hidden text, such as a typesetter's metadata."""

_HYPHEN = "\ufffe"
"""PDFium's sign for a hyphen and the line break after it."""

_HYPHEN_BY_GLYPH = re.compile(r"(?<=\w)\x02")
_LINE = re.compile(rf"[^\s{_HYPHEN}][^\r\n{_HYPHEN}]*{_HYPHEN}?|{_HYPHEN}")
_WORD = re.compile(r"\S+")
_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)

# With a plain address as its result, this call is quick and its results can be compared.
_object_at = ctypes.CFUNCTYPE(ctypes.c_void_p, raw.FPDF_TEXTPAGE, ctypes.c_int)(
    ctypes.cast(raw.FPDFText_GetTextObject, ctypes.c_void_p).value or 0
)


@dataclass(slots=True)
class Run:
    """Text in one font on one baseline. Lengths are in points, and `y` is from the top."""

    text: str
    left: float
    right: float
    y: float
    size: float
    font: str
    after_space: bool
    is_white: bool


@dataclass(slots=True)
class Page:
    """A page's runs in the file's order, turned upright.

    Passages that go across the main direction are put to the right, as columns of their own.
    """

    runs: list[Run]
    height: float
    is_picture: bool


def read_bytes(stream: BinaryIO, name: str) -> bytes:
    """The whole file, unless it is past the limit."""
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{name}: the PDF is larger than the limit of {MAX_BYTES // 10**6} MB")
    return data


def read_pages(data: bytes, name: str) -> Iterator[Page]:
    """Yield the pages of a PDF file, or raise `InputError`."""
    try:
        with _LOCK, closing(pdfium.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise InputError(f"{name}: the PDF has more than the limit of {MAX_PAGES:,} pages")
            characters = 0
            for number in range(len(pdf)):
                with closing(pdf[number]) as source:
                    page = _read_page(source)
                characters += _length(page.runs)
                if characters > MAX_CHARACTERS:
                    raise InputError(
                        f"{name}: the PDF has more than the limit of {MAX_CHARACTERS:,} characters"
                    )
                yield page
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            cause = "the PDF is locked with a password; save a copy without one"
        else:
            cause = "the PDF is damaged or cut short, or is not a PDF"
        raise InputError(f"{name}: {cause}") from None


def _read_page(page: Any) -> Page:
    left, bottom, right, top = page.get_bbox()
    directions = _directions(page)
    main = max(directions, key=lambda way: _length(directions[way]), default=0)
    if page.get_rotation() != 90 * main:  # PDFium orders text as the page is shown
        page.set_rotation(90 * main)
        directions = _directions(page)
    runs = directions.pop(main, [])
    for number, others in enumerate(directions.values(), 1):
        if _length(others) > 300 and len({round(run.y) for run in others}) > 3:  # not a stamp
            shift = number * 2 * max(right - left, top - bottom)
            runs += [replace(r, left=r.left + shift, right=r.right + shift) for r in others]
    height = right - left if main % 2 else top - bottom
    return Page(runs, height, len(runs) < 20 and _is_picture(page, bool(runs)))


def _directions(page: Any) -> dict[int, list[Run]]:
    with closing(page.get_textpage()) as text_page:
        return _TextPage(text_page.raw, page.get_bbox()).runs()


def _length(runs: list[Run]) -> int:
    return sum(len(run.text) for run in runs)


def _is_picture(page: Any, has_text: bool) -> bool:
    width, height = page.get_size()
    images = page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE])
    return any(
        not has_text or 2 * (right - left) * (top - bottom) > width * height
        for left, bottom, right, top in (image.get_bounds() for image in images)
    )


class _TextPage:
    """Reads a page with a few calls for each of its text objects, not for each character."""

    def __init__(self, handle: Any, bounds: tuple[float, float, float, float]) -> None:
        self._handle = handle
        self._bounds = bounds
        self._matrix = raw.FS_MATRIX()
        self._box = raw.FS_RECTF()
        self._font = ctypes.create_string_buffer(256)
        self._colour = [ctypes.c_uint() for _ in "RGBA"]
        self._by_direction: dict[int, list[Run]] = {}

        count = raw.FPDFText_CountChars(handle)
        units = (ctypes.c_ushort * (2 * count + 1))()
        length = raw.FPDFText_GetText(handle, 0, count, units) - 1 if count > 0 else 0
        codes = np.frombuffer(units, np.uint16, max(length, 0)).astype("<u4")
        if length != count:  # the bulk call skipped unprintable glyphs, which shifts the indexes
            codes = np.array([raw.FPDFText_GetUnicode(handle, i) for i in range(count)], "<u4")
        text = np.minimum(codes, sys.maxunicode).tobytes().decode("utf-32-le", "surrogatepass")
        self._text = _HYPHEN_BY_GLYPH.sub(_HYPHEN, text) if "\x02" in text else text

    def runs(self) -> dict[int, list[Run]]:
        """The runs by their direction, in quarter turns."""
        for line in _LINE.finditer(self._text):
            start, end = line.start(), line.start() + len(line[0].rstrip())
            while start < end:
                stop = self._object_end(start, end)
                if not is_clipped_away(raw.FPDFText_GetTextObject(self._handle, start)):
                    self._add(start, stop)
                start = end - len(self._text[stop:end].lstrip())
        return self._by_direction

    def _object_end(self, start: int, end: int) -> int:
        """Where the text object that holds `start` ends, without the white space after it."""
        handle, text = self._handle, self._text
        first = _object_at(handle, start)
        if _object_at(handle, end - 1) == first:
            return end

        def is_past(index: int) -> bool:
            while text[index].isspace():  # spaces that PDFium adds belong to no object
                index += 1
            return bool(_object_at(handle, index) != first)

        return bisect_left(range(end), True, start + 1, end - 1, key=is_past)

    def _add(self, start: int, stop: int, whole: bool = False) -> None:
        handle, matrix, box = self._handle, self._matrix, self._box
        raw.FPDFText_GetMatrix(handle, start, matrix)
        angle = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        if abs(angle - round(angle)) > 0.1:  # a slanting watermark
            return
        way = round(angle) % 4
        raw.FPDFText_GetLooseCharBox(handle, start, box)
        page_left, page_bottom, page_right, page_top = self._bounds
        if not (page_left <= box.right and box.left <= page_right):
            return
        if not (page_bottom <= box.top and box.bottom <= page_top):
            return
        size = abs(raw.FPDFText_GetFontSize(handle, start)) * math.hypot(matrix.c, matrix.d)
        if size < _LEGIBLE:  # bitmap fonts state no true size
            size = box.right - box.left if way % 2 else box.top - box.bottom
        if not _LEGIBLE <= size < math.inf:
            return
        left = (box.left, box.bottom, -box.right, -box.top)[way]
        raw.FPDFText_GetLooseCharBox(handle, stop - 1, box)
        right = (box.right, box.top, -box.left, -box.bottom)[way]
        text = self._text[start:stop]
        if not whole and right - left > 0.7 * size * len(text) and " " in text:
            for word in _WORD.finditer(self._text, start, stop):  # a table's row, cell by cell
                self._add(*word.span(), whole=True)
            return
        x, y = matrix.e, matrix.f
        y = (page_top - y, x - page_left, y - page_bottom, page_right - x)[way]
        raw.FPDFText_GetFontInfo(handle, start, self._font, len(self._font), None)
        font = self._font.value.rpartition(b"+")[2].decode("latin-1")
        after_space = self._text[start - 1] in " \xa0"
        red, green, blue, alpha = self._colour
        raw.FPDFText_GetFillColor(handle, start, red, green, blue, alpha)
        is_white = red.value == green.value == blue.value == 255
        run = Run(text.replace(_HYPHEN, "-"), left, right, y, size, font, after_space, is_white)
        self._by_direction.setdefault(way, []).append(run)
