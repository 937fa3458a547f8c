"""Rows of cells, from CSV or a spreadsheet, as Documents."""

import re
import warnings
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from medkey.documents import Document
from medkey.errors import InputError
from medkey.readers.columns import Columns, Layout, is_header, is_record, layout_of
from medkey.readers.records import broken, from_row

HEAD_ROWS = 30
"""How many rows that are not blank are searched for the header."""

_NAME_LENGTH = 120
_SEPARATORS = re.compile(r"[,;|\t](?! )")


class Row(NamedTuple):
    """A row that is not blank, with its number in the file, and what is wrong with it."""

    number: int
    cells: Sequence[object]
    problem: str | None = None


class Header(NamedTuple):
    """A row that may name the columns. Of two, that with the greater `merit` is likelier to."""

    merit: tuple[bool, int, int]
    position: int
    layout: Layout


def is_blank(cells: Iterable[object]) -> bool:
    return all(isinstance(cell, str) and not cell.strip() for cell in cells)


def find_header(head: Sequence[Row], columns: Columns) -> Header:
    """The first row with the most known names; if none names a text, the first of the widest."""
    best = Header((False, 0, 0), 0, layout_of((), columns))
    for position, row in enumerate(head):
        names = tuple(map(str, row.cells))
        if best.merit[0] and (best.merit[1] > 2 or max(map(len, names)) > _NAME_LENGTH):
            break
        if best.merit[0] and best.merit[2] > 1 and is_record(names, best.layout):
            continue
        layout = layout_of(names, columns)
        usable = layout.has_text and not layout.missing
        width = sum(map(bool, map(str.strip, names)))
        merit = (usable, len(layout.roles) if usable else 0, width)
        may_be_title = not best.merit[0] or best.merit[2] == 1
        if merit[:2] > best.merit[:2] or (may_be_title and merit > best.merit):
            best = Header(merit, position, layout)
    return best


def check(layout: Layout, first_rows: Sequence[Row], name: str) -> None:
    """Raise an InputError that lists the columns, if it is unclear which hold the text."""
    below = [row.cells for row in first_rows]
    try:
        layout.check("column", below)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if 0 in layout.texts and len(layout_of(tuple(str(row[0]) for row in below)).roles) > 2:
        raise InputError(f"{name}: each field has a row; export it with the fields in columns")
    if other := layout.overlooked(below):
        raise InputError(
            f"{name}: it is unclear whether {other} belongs to the text; "
            f"{layout.listing('column', below)}; name each of the text's with --text-column"
        )


def documents_of(
    rows: Iterable[Row], layout: Layout, columns: Columns, place: str, separator: str = ""
) -> Iterator[Document]:
    """A Document for each row below the header. Its origin is `place` and the row's number.

    Where files were joined, each header rules the rows below it.
    """
    unread = below = iter(rows)
    while header := (yield from _up_to_a_header(below, layout, columns, place, separator)):
        origin = f"{place} {header.number}"
        if len(header.cells) == 1:
            raise InputError(f"{origin}: a table with another separator begins; save it apart")
        warnings.warn(f"{origin}: a new header, by which the rows below are read", stacklevel=2)
        layout = layout_of(tuple(map(str, header.cells)), columns)
        check(layout, head := list(islice(below, HEAD_ROWS)), origin)
        below = chain(head, unread)


def _up_to_a_header(
    rows: Iterator[Row], layout: Layout, columns: Columns, place: str, separator: str
) -> Generator[Document, None, Row | None]:
    names, width, texts = layout.names, len(layout.names), layout.texts
    # A row with too many cells has shifted somewhere, so what stands after its text is not trusted.
    shifted = layout_of(names[: max(texts + layout.roles.get("keywords", [])[:1]) + 1], columns)
    # A line break in a text without quotes leaves a row that stops at the text, or before it.
    least = min(max(texts) + 2, max(index for index, name in enumerate(names, 1) if name.strip()))
    doubts = {"more": "the separator", "fewer": "a line break"}
    for row in rows:
        number, cells, problem = row
        origin = f"{place} {number}"
        if cells[0] == names[0] and tuple(cells) == names:  # joined files repeat their header
            continue
        if is_header(
            _SEPARATORS.split(str(cells[0])) if len(cells) == 1 < width else cells, layout
        ):
            return row
        if separator and len(cells) > width and not problem:
            cells = _rejoined(cells, layout, max(texts), separator)
        fields = tuple(zip_longest(names, cells, fillvalue=""))
        if problem:
            yield replace(broken(origin, problem, fields=fields), separator=separator)
            continue
        is_long = len(cells) > width and not is_blank(cells[width:])
        if (doubt := "more" if is_long else "fewer" * (len(cells) < least)) in doubts:
            warnings.warn(
                f"{origin}: {doubt} cells than the header has, here and perhaps below; "
                f"if a text holds {doubts.pop(doubt)}, put it in quotes",
                stacklevel=2,
            )
        padded = [*cells, *[""] * (width - len(cells))]
        yield from_row(padded, shifted if is_long else layout, origin, fields, separator)
    return None


def _rejoined(
    cells: Sequence[object], layout: Layout, text: int, separator: str
) -> Sequence[object]:
    """The cells, with the pieces joined that are plainly one text without its quotes."""
    end = text + 1 + len(cells) - len(layout.names)
    pieces = list(map(str, cells[text:end]))
    is_spaced = all(piece[:1] == " " for piece in pieces[1:])
    if is_blank(pieces[1:]) or not (is_spaced or (len(layout.names) == 1 and separator == ",")):
        return cells
    return [*cells[:text], separator.join(pieces), *cells[end:]]
