"""Excel workbooks, written a row at a time. What passes Excel's limits goes to further sheets."""

import re
import shutil
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from datetime import date, datetime, time, timedelta
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell

from medkey.results import Result
from medkey.writers.formulas import is_formula
from medkey.writers.rows import EXCEL_CHARACTERS, EXCEL_ROWS, Cell, Layout, Row, per_document

_LONG_CELLS = "Long cells"

_PLAIN_NUMBER = re.compile(
    r"(?!-0$|.{12}|-?[1-9][0-9]{0,2}\.[0-9]{3}$)-?(?:0|[1-9][0-9]*)(?:\.[0-9]*[1-9])?"
)
"""A number that Excel shows as it was written, unlike ``007``, ``250.00`` or a long identifier,
and that means the same everywhere, unlike ``1.234``."""

_EXACT_INTEGERS = 10**15
_FIRST_YEAR = 1901  # Excel has no days before 1900, and miscounts in that year
_WIDE = re.compile("keyphrase|keyword|title|abstract|text|body|error|continuation", re.IGNORECASE)

_STYLES: dict[object, dict[str, object]] = {
    "header": {"bold": True, "bottom": 1, "quote_prefix": True},
    "quoted": {"quote_prefix": True},  # stays text even when the cell is edited
    int: {"num_format": "0"},
    datetime: {"num_format": "yyyy-mm-dd hh:mm:ss"},
    date: {"num_format": "yyyy-mm-dd"},
    time: {"num_format": "hh:mm:ss"},
    timedelta: {"num_format": "[h]:mm:ss"},
}


def write_xlsx(results: Iterable[Result], stream: BinaryIO, layout: Layout = per_document) -> None:
    """Write the rows of `layout`."""
    with closing(layout(results)) as rows:
        write_book(rows, stream)


def write_book(rows: Iterator[Row], stream: BinaryIO) -> None:
    """Write a header and its rows as a workbook, which is put together in a private folder."""
    with TemporaryDirectory(prefix="medkey-") as folder:
        path = Path(folder, "book.xlsx")
        with closing(_Book(path)) as book:
            book.fill(next(rows), rows)
        with path.open("rb") as finished:
            shutil.copyfileobj(finished, stream)


class _Book:
    """A workbook of tables, each of which takes as many sheets as it needs."""

    def __init__(self, path: Path) -> None:
        options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
        self._workbook = Workbook(path, options)
        self._styles = {kind: self._workbook.add_format(style) for kind, style in _STYLES.items()}
        self._ends: dict[str, tuple[Any, int, int]] = {}
        """Each table's last sheet, that sheet's number, and its last row."""

    def fill(self, header: Row, rows: Iterable[Row]) -> None:
        """Write the table of results, and save the file."""
        self._add_sheet("Keyphrases", 1, header)
        for row in rows:
            self._append("Keyphrases", header, row)
        try:
            self._workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError
        if (sheets := self._ends["Keyphrases"][1]) > 1:
            warnings.warn(f"the rows fill {sheets} sheets of {EXCEL_ROWS:,}", stacklevel=2)
        if _LONG_CELLS in self._ends:
            warnings.warn(
                f"a cell holds {EXCEL_CHARACTERS:,} characters; "
                f"longer texts go on in the sheet '{_LONG_CELLS}'",
                stacklevel=2,
            )

    def close(self) -> None:
        """Let go of the sheets' temporary files, which a failure leaves open."""
        for sheet in self._workbook.worksheets():
            with suppress(OSError):
                sheet.row_data_fh.close()

    def _add_sheet(self, table: str, number: int, header: Row) -> None:
        sheet = self._workbook.add_worksheet(table if number == 1 else f"{table} {number}")
        self._ends[table] = sheet, number, 0
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(map(str, header)):
            sheet.set_column(column, column, 50 if _WIDE.search(name) else 14)
            self._write_text(sheet, 0, column, name, "header")

    def _append(self, table: str, header: Row, cells: Row) -> None:
        _, number, row = self._ends.get(table, (None, 0, EXCEL_ROWS))
        if row + 1 >= EXCEL_ROWS:
            self._add_sheet(table, number + 1, header)
        sheet, number, row = self._ends[table]
        self._ends[table] = sheet, number, row + 1
        for column, cell in enumerate(cells):
            if cell != "":
                self._write(sheet, row + 1, column, cell)

    def _write(self, sheet: Any, row: int, column: int, cell: Cell) -> None:
        style = self._styles.get(type(cell))
        if isinstance(cell, bool):
            sheet.write_boolean(row, column, cell)
        elif _is_number(cell):
            sheet.write_number(row, column, float(cell), style)  # type: ignore[arg-type]
        elif style and _is_moment(cell):
            sheet.write_datetime(row, column, cell, style)
        else:
            text = str(cell)
            self._write_text(sheet, row, column, text, "quoted" if is_formula(text) else None)

    def _write_text(self, sheet: Any, row: int, column: int, text: str, style: str | None) -> None:
        first, *others = _pieces(text.encode(errors="backslashreplace").decode())
        sheet.write_string(row, column, first, self._styles.get(style))
        for part, piece in enumerate(others, 2):
            place: Row = [sheet.name, xl_rowcol_to_cell(row, column), part, piece]
            self._append(_LONG_CELLS, ["sheet", "cell", "part", "continuation"], place)


def _is_number(cell: Cell) -> bool:
    if isinstance(cell, str):
        return _PLAIN_NUMBER.fullmatch(cell) is not None
    if isinstance(cell, int):
        return abs(cell) < _EXACT_INTEGERS
    return isinstance(cell, float) and isfinite(cell)


def _is_moment(cell: Cell) -> bool:
    """Whether `cell` is a date, time or duration that Excel can hold."""
    if isinstance(cell, timedelta):
        return cell >= timedelta()
    return (
        isinstance(cell, date | time)
        and getattr(cell, "year", _FIRST_YEAR) >= _FIRST_YEAR
        and getattr(cell, "tzinfo", None) is None
    )


def _pieces(text: str) -> list[str]:
    """`text` in pieces that fit a cell, none of which ends in half a character."""
    if 2 * len(text) <= EXCEL_CHARACTERS:
        return [text]
    pieces, start = [], 0
    while start < len(text):
        units = text[start : start + EXCEL_CHARACTERS].encode("utf-16-le")
        pieces.append(units[: 2 * EXCEL_CHARACTERS].decode("utf-16-le", "ignore"))
        start += len(pieces[-1])
    return pieces
