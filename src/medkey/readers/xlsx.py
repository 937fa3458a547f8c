"""Excel workbooks: every visible sheet that has a column of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import chain, islice

from python_calamine import CalamineError, SheetTypeEnum, SheetVisibleEnum, load_workbook

from medkey.documents import Document
from medkey.errors import InputError
from medkey.readers import tables
from medkey.readers.columns import Columns
from medkey.readers.office import MAX_WORKBOOK, unpacks_too_far
from medkey.readers.tables import Row

MAX_CELLS = 30_000_000
"""The largest rectangle around a sheet's filled cells, for all of which calamine takes memory."""

_FILLED = re.compile(rb"""\sr=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*+(?<!/)>""")
_SHARED = re.compile(rb"""\st=["']s["'][^<>]*+>\s*<(?:\w+:)?v>(\d{1,10})""")
_STRING = re.compile(rb"<(?:\w+:)?si[\s>/]")
_EXACT_INTEGERS = 2**53


def documents_of(parts: dict[str, bytes], name: str, columns: Columns) -> Iterator[Document]:
    """A Document for each row. Sheets without a text are passed over, if another has one."""
    _check_size(parts, name)
    unclear: list[InputError] = []
    is_read = False
    for title, is_visible, rows in _sheets(parts, name):
        place = f"{name}, sheet {title}" if title else name
        head = list(islice(rows, tables.HEAD_ROWS))
        if not head:
            continue
        header = tables.find_header(head, columns)
        try:
            tables.check(header.layout, head[header.position + 1 :], place)
        except InputError as error:
            unclear += [error] * is_visible
            continue
        if not is_visible:
            unclear.append(InputError(f"{place}: it is hidden; unhide it to have it read"))
            continue
        is_read = True
        below = chain(head[header.position + 1 :], rows)
        for document in tables.documents_of(below, header.layout, columns, f"{place}, row"):
            fields = (*document.fields, ("sheet", title))
            yield replace(document, fields=fields) if title else document
    if unclear and not is_read:
        raise InputError(". ".join(map(str, unclear)))
    for problem in unclear:
        warnings.warn(f"passed over {problem}", stacklevel=2)


def _sheets(parts: dict[str, bytes], name: str) -> Iterator[tuple[str, bool, Iterator[Row]]]:
    """Each sheet's title (none for the only visible one), whether it is visible, and its rows."""
    checked = io.BytesIO()  # calamine is given only what was measured
    with zipfile.ZipFile(checked, "w") as archive:
        while parts:
            archive.writestr(*parts.popitem())
    checked.seek(0)
    try:
        book = load_workbook(checked)
        checked.close()
        sheets = {
            sheet.name: sheet.visible == SheetVisibleEnum.Visible
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }
        for title, is_visible in sheets.items():
            sheet = book.get_sheet_by_name(title, load_merged_cells=False)
            is_alone = is_visible and sum(sheets.values()) == 1
            rows = _rows(sheet.iter_rows() if sheet.start else iter(()))
            yield "" if is_alone else title, is_visible, rows
    except CalamineError:
        raise InputError(f"{name}: the workbook is damaged") from None


def _rows(rows: Iterator[Sequence[object]]) -> Iterator[Row]:
    for number, cells in enumerate(rows, 1):
        if not tables.is_blank(cells):
            yield Row(number, [_whole(cell) if type(cell) is float else cell for cell in cells])


def _whole(number: float) -> float:
    """A workbook stores 2021 as 2021.0."""
    return int(number) if number.is_integer() and abs(number) < _EXACT_INTEGERS else number


def _check_size(parts: dict[str, bytes], name: str) -> None:
    """Refuse a small file that would fill the memory: by a far cell, or a much-repeated string."""
    strings = (xml for part, xml in parts.items() if part.lower().endswith("sharedstrings.xml"))
    lengths = list(map(len, _STRING.split(next(strings, b""))[1:]))
    for xml in parts.values():
        if b"sheetData" not in xml:
            continue
        width = height = 0
        for cell in _FILLED.finditer(xml):
            width, height = max(width, _column(cell[1])), max(height, int(cell[2]))
        if width * height > MAX_CELLS:
            raise InputError(
                f"{name}: a sheet spans more than the limit of {MAX_CELLS:,} cells; "
                "delete stray cells far from the table, or save it as CSV"
            )
        used = (int(cell[1]) for cell in _SHARED.finditer(xml))
        if sum(lengths[index] for index in used if index < len(lengths)) > MAX_WORKBOOK:
            raise unpacks_too_far(name, MAX_WORKBOOK)


@lru_cache(maxsize=1024)
def _column(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("@"), letters.upper(), 0)
