"""JSON Lines, and JSON: an array of records, one record, or an object that holds them."""

import json
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import BinaryIO

from medkey.documents import Document
from medkey.errors import InputError
from medkey.readers import annotations
from medkey.readers.columns import NOT_THE_TEXT, USUAL, Columns, layout_of
from medkey.readers.decoding import MAX_LINE, joined, json_text_of, pieces_of, too_long
from medkey.readers.records import broken, from_record

MAX_JSON = 200_000_000
"""The most characters in a JSON file, which is held in memory whole."""

_MAX_SKIPS = 5
"""How many times `MAX_LINE` is skipped in search of a line's end before the file is given up."""

_MAX_DEPTH, _SAMPLE = 3, 5
_DECODER = json.JSONDecoder(strict=False)
_BINARY = re.compile("[\0\udc80-\udcff]")
_SPACE = re.compile(r"\s*")
_ARRAY = re.compile(r"\[\s*(?:[{\]]|$)")

Convert = Callable[[Mapping[str, object], str], Document]


def read_jsonl(stream: BinaryIO, name: str, convert: Convert = from_record) -> Iterator[Document]:
    """A Document for each line that is not blank; that of a broken line has `error` set."""
    is_lines, lines = _opened(stream, name, USUAL)
    if not is_lines:
        raise InputError(f"{name}: JSON, but not JSON Lines; put one whole object on each line")
    yield from _line_by_line(lines, name, convert)


def read_json(stream: BinaryIO, name: str, columns: Columns = USUAL) -> Iterator[Document]:
    """A Document for each record of JSON or JSON Lines, whichever the content is."""
    is_first = True

    def convert(record: Mapping[str, object], origin: str) -> Document:
        nonlocal is_first
        if is_first and (
            other := layout_of(tuple(record), columns).overlooked([[*record.values()]])
        ):
            problem = f"{other} is not read as text; if it is, name it with --text-column"
            warnings.warn(f"{name}: {problem}", stacklevel=2)
        is_first = False
        return from_record(record, origin, columns)

    is_lines, lines = _opened(stream, name, columns)
    if is_lines:
        yield from _line_by_line(lines, name, convert)
        return
    values = _values(joined(lines, name, MAX_JSON), name)
    records = chain.from_iterable(_records(value, columns) or _listed(value) for value in values)
    for number, record in enumerate(records, 1):
        yield _document(record, f"{name}, record {number}", convert)


def _opened(stream: BinaryIO, name: str, columns: Columns) -> tuple[bool, Iterator[str]]:
    """Whether the file is JSON Lines, and its lines. A pipe's second line is seldom waited for."""
    lines = pieces_of(json_text_of(stream).readline, MAX_LINE + 1, name)
    first, blank = "", 0
    for line in lines:
        if (first := line).strip():
            break
        blank += 1
    start, taken = first.strip(), [first]
    if not start.startswith(("{", "[")) and _BINARY.search(start):
        raise InputError(f"{name}: binary data, not JSON")
    if _ARRAY.match(start) or start == "{":
        is_lines = False
    elif (record := _object(start)) is not None:
        is_lines = not _records(record, columns)
    elif start.startswith("{") and start[-1] in "[{,:":
        taken += islice(lines, 1)
        is_lines = start[-1] != "[" and _object(taken[-1]) is not None
    else:
        is_lines = not (_is_cut(first) if start.startswith("{") else name.lower().endswith(".json"))
    return is_lines, chain(("\n" for _ in range(blank)), taken, lines)


def _object(line: str) -> dict[str, object] | None:
    try:
        value = _DECODER.decode(line)
    except (RecursionError, ValueError):
        return None
    return value if isinstance(value, dict) else None


def _line_by_line(lines: Iterator[str], name: str, convert: Convert) -> Iterator[Document]:
    for number, line in enumerate(lines, 1):
        origin = f"{name}, line {number}"
        if _is_cut(line):
            yield Document(origin=origin, error=str(too_long(origin, "line", MAX_LINE)))
            if all(_is_cut(next(lines, "")) for _ in range(_MAX_SKIPS)):
                raise InputError(f"{origin}: the line has no end in sight; the rest was not read")
        elif line := line.strip():
            try:
                record = _DECODER.decode(_checked(line))
            except (RecursionError, ValueError) as error:
                yield broken(origin, _fault(error))
            else:
                yield _document(record, origin, convert)


def _is_cut(line: str) -> bool:
    return len(line) > MAX_LINE and not line.endswith("\n")


def _values(text: str, name: str) -> Iterator[object]:
    """The values that follow each other in `text`; most files have one."""
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        try:
            value, end = _DECODER.raw_decode(text if end else _checked(text), space.end())
        except (RecursionError, ValueError) as error:
            line = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
            raise InputError(f"{name}{line}: {_fault(error)}") from None
        yield value


def _checked(text: str) -> str:
    """`text`, or a UnicodeError if it holds the escapes of bytes that could not be decoded."""
    if not text.isascii():
        text.encode()
    return text


def _fault(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return "not UTF-8; save the file as UTF-8"
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    return "the JSON is nested too deeply or has too long a number"


def _listed(value: object) -> Iterable[object]:
    """The items of a value in which no record was recognised, so that each gets its message."""
    if isinstance(value, dict) and not layout_of(tuple(value)).has_text:
        lists = (each for each in value.values() if isinstance(each, list))
        return next((each for each in lists if each and isinstance(each[0], dict)), [value])
    return value if isinstance(value, list) else [value]


def _records(value: object, columns: Columns, depth: int = 0) -> list[object]:
    """The records that an object holds; none if it is a record itself, with replies or not."""
    if not isinstance(value, dict) or depth == _MAX_DEPTH:
        return []
    layout, cells = layout_of(tuple(value), columns), list(value.values())
    texts = (index for role in ("abstract", "body") for index in layout.roles.get(role, ()))
    if any(isinstance(cells[i], str) and layout.names[i] != "description" for i in texts):
        return []
    roles = layout.roles
    if not roles and len(value) > 1 and all(_is_record(each, columns) for each in cells):
        return [{"id": key} | each for key, each in value.items()]
    by_column = [cell for cell in cells if isinstance(cell, dict) and "".join(cell).isdecimal()]
    if layout.has_text and len(by_column) == len(cells):  # as pandas writes a table
        return [{name: value[name].get(row) for name in value} for row in by_column[0]]
    found: list[object] = []
    for key, each in value.items():
        if roles and (NOT_THE_TEXT.search(key) or key in annotations.NAMES):
            continue
        if isinstance(each, list) and any(_is_record(item, columns) for item in each[:_SAMPLE]):
            found += each
        else:
            found += _records(each, columns, depth + 1)
    return found


def _is_record(value: object, columns: Columns) -> bool:
    return isinstance(value, dict) and (
        "tokens" in value or layout_of(tuple(value), columns).has_text
    )


def _document(record: object, origin: str, convert: Convert) -> Document:
    if not isinstance(record, dict):
        return broken(origin, "not a JSON object")
    return convert(record, origin)
