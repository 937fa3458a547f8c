"""CSV and TSV, in UTF-8 with the byte-order mark by which Excel knows it."""

import codecs
import csv
import warnings
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from typing import BinaryIO

from medkey.results import Result
from medkey.writers.formulas import is_formula
from medkey.writers.rows import EXCEL_CHARACTERS, EXCEL_ROWS, Cell, Layout, Row, per_document


def write_csv(
    results: Iterable[Result], stream: BinaryIO, layout: Layout = per_document, delimiter: str = ","
) -> None:
    """Write the rows of `layout`."""
    with closing(layout(results)) as rows:
        write_rows(rows, stream, delimiter)


def write_rows(rows: Iterable[Row], stream: BinaryIO, delimiter: str) -> None:
    """Write rows. An apostrophe goes before text that would be a formula."""
    writer = csv.writer(
        codecs.getwriter("utf-8-sig")(stream, "backslashreplace"), delimiter=delimiter
    )
    number = longest = 0
    for row in rows:
        cells = list(map(_text, row))
        writer.writerow(cells)
        number, longest = number + 1, max(longest, _excel_length(cells))
    if number > EXCEL_ROWS or longest > EXCEL_CHARACTERS:
        warnings.warn(
            f"the output is complete, but Excel cuts it at {EXCEL_ROWS:,} rows and at "
            f"{EXCEL_CHARACTERS:,} characters in a cell; for Excel, write .xlsx",
            stacklevel=2,
        )


write_tsv = partial(write_csv, delimiter="\t")


def _excel_length(cells: list[str]) -> int:
    """The length of the longest cell as Excel counts it, or 0 if none is near the limit."""
    near = (cell for cell in cells if 2 * len(cell) > EXCEL_CHARACTERS)
    return max((len(cell.encode("utf-16-le", "replace")) // 2 for cell in near), default=0)


def _text(cell: Cell) -> str:
    text = str(cell)
    return f"'{text}" if is_formula(text) else text
