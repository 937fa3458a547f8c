"""CSV and TSV, in UTF-8 with the byte-order mark by which Excel knows it."""

import codecs
import csv
import warnings
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from itertools import chain, islice
from types import SimpleNamespace
from typing import BinaryIO

from medkey.results import Result
from medkey.writers.formulas import guarded, is_formula
from medkey.writers.rows import EXCEL_CHARACTERS, EXCEL_ROWS, Cell, Layout, Row, per_document


def write_csv(
    results: Iterable[Result], stream: BinaryIO, layout: Layout = per_document, delimiter: str = ""
) -> None:
    """Write the rows of `layout`, with commas unless the first record came with semicolons."""
    rest = iter(results)
    first = list(islice(rest, 1))
    has_semicolons = any(each.document and each.document.separator == ";" for each in first)
    with closing(layout(chain(first, rest))) as rows:
        write_rows(rows, stream, delimiter or (";" if has_semicolons else ","))


def write_rows(rows: Iterable[Row], stream: BinaryIO, delimiter: str) -> None:
    """Write rows. An apostrophe goes before text that would be a formula."""
    text = codecs.getwriter("utf-8-sig")(stream, "backslashreplace")
    guard = SimpleNamespace(write=lambda row: text.write(guarded(row, delimiter)))
    writer = csv.writer(guard, delimiter=delimiter)
    number = longest = 0
    for row in rows:
        cells = ["" if cell == "" else _text(cell, delimiter) for cell in row]
        writer.writerow(cells)
        number += 1
        if 2 * max(map(len, cells)) > EXCEL_CHARACTERS:
            longest = max(
                longest, *(len(cell.encode("utf-16-le", "replace")) // 2 for cell in cells)
            )
    if number > EXCEL_ROWS or longest > EXCEL_CHARACTERS:
        warnings.warn(
            f"the output is complete, but Excel cuts it at {EXCEL_ROWS:,} rows and at "
            f"{EXCEL_CHARACTERS:,} characters in a cell; for Excel, write .xlsx",
            stacklevel=2,
        )


write_tsv = partial(write_csv, delimiter="\t")


def _text(cell: Cell, delimiter: str) -> str:
    text = str(cell)
    if delimiter == ";" and isinstance(cell, float):  # there, 0.612 would be read as 612
        return text.replace(".", ",")
    return f"'{text}" if is_formula(text) else text
