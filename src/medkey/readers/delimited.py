"""CSV and its kin, with any usual separator, and Web of Science's tab-delimited files."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import BinaryIO

from medkey.documents import Document
from medkey.errors import InputError
from medkey.readers import tables
from medkey.readers.columns import USUAL, Columns
from medkey.readers.decoding import MAX_LINE, lines_of
from medkey.readers.tables import HEAD_ROWS, Header, Row

SEPARATORS = ",\t;|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*$', re.IGNORECASE)
_HEAD_CHARACTERS = 1 << 15
_MAX_REREAD = 20
"""Stray quotes may make this many lines be read again for each line of the file."""


def read_delimited(stream: BinaryIO, name: str, columns: Columns = USUAL) -> Iterator[Document]:
    """A Document for each row below the header that is not blank."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    lines = lines_of(stream, name)
    start, size = [], 0
    for line in lines:
        start.append(line)
        if (size := size + len(line)) > _HEAD_CHARACTERS:
            break
    separator, header, head = _dialect(start, columns)
    if not head and not any(map(str.strip, lines)):
        return
    tables.check(header.layout, head[header.position + 1 :], name)
    skipped = head[header.position].number - 1
    rest = islice(chain(start, lines), skipped, None)
    names = header.layout.names
    is_spaced = len(names) > 1 and all(each.startswith(" ") for each in names[1:])
    rows = islice(rows_of(rest, separator, name, skipped, len(names), is_spaced), 1, None)
    yield from tables.documents_of(rows, header.layout, columns, f"{name}, line", separator)


def is_table(start: str, columns: Columns) -> bool:
    """Whether a file that may be prose begins with a header that names a text, and a row."""
    _, header, head = _dialect(start.splitlines(keepends=True), columns)
    usable, known, width = header.merit
    if not usable or len(head) < header.position + 2:
        return False
    is_prose = any(name.startswith(" ") for name in header.layout.names)
    return bool(columns.text) or (not is_prose and (known > 1 or width > 2))


def _dialect(lines: list[str], columns: Columns) -> tuple[str, Header, list[Row]]:
    """The separator that gives the best header, with that header and the first rows."""
    declared = _DECLARED.match(lines[0].rstrip("\n")) if lines else None
    if declared:
        lines = ["\n", *lines[1:]]
    options = []
    for separator in declared[1] if declared else SEPARATORS:
        head = list(islice(rows_of(lines, separator, ""), HEAD_ROWS))
        options.append((separator, tables.find_header(head, columns), head))
        if options[-1][1].merit[:2] > (True, 2):
            break
    return max(options, key=lambda option: option[1].merit)


def rows_of(
    lines: Iterable[str],
    separator: str,
    name: str,
    number: int = 0,
    width: int = 0,
    is_spaced: bool = False,
) -> Iterator[Row]:
    """The rows of a table `width` cells wide. A stray quote costs its own line at most."""
    source, again, taken = iter(lines), deque[str](), list[str]()
    reread = 0

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(source, ""):
            taken.append(line)
            yield line

    start = partial(csv.reader, delimiter=separator, strict=True, skipinitialspace=is_spaced)
    reader = start(feed())
    while True:
        taken.clear()
        problem = None
        try:
            cells = next(reader, None)
            if cells is None:
                return
            if (
                len(taken) > 1
                and separator == "\t"
                and all(line.count("\t") + 1 >= width > 1 for line in taken)
            ):
                raise csv.Error  # whole rows of a file that quotes nothing
        except csv.Error:
            reread += len(taken) - 1
            if name and reread > _MAX_REREAD * (number + HEAD_ROWS) + 10**6:
                raise InputError(f"{name}, line {number + 1}: too many stray quotes") from None
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader = start(feed())
            cells, problem = _loosely(taken[0].rstrip("\n"), separator, width)
        if not tables.is_blank(cells):
            yield Row(number + 1, cells, problem)
        number += len(taken)


def _loosely(line: str, separator: str, width: int) -> tuple[list[str], str | None]:
    """The cells of a line whose quotes break the rules, if they fit the header."""
    literal = line.split(separator)
    fits = len(literal) >= width and tables.is_blank(literal[width:])
    if fits and (separator == "\t" or line.count('"') % 2 == 0):
        return literal, None
    cells = next(csv.reader([line], delimiter=separator))
    if len(cells) == width and line.count('"') % 2 == 0:
        return cells, None
    return cells, "a quotation mark is not closed, or one inside a cell is not doubled"
