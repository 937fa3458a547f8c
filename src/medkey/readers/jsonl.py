"""JSON Lines: one object a line, one Document an object."""

import io
import json
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import BinaryIO

from medkey.documents import MAX_CHARACTERS, Document
from medkey.errors import InputError
from medkey.readers.records import broken, from_record

MAX_LINE = 2 * MAX_CHARACTERS
"""Room for the longest text, with its escapes and other fields."""

_MAX_SKIPS = 5
"""How many times `MAX_LINE` is skipped in search of a line's end before the file is given up."""

_parse = json.JSONDecoder(strict=False).decode


Convert = Callable[[Mapping[str, object], str], Document]


def read_jsonl(stream: BinaryIO, name: str, convert: Convert = from_record) -> Iterator[Document]:
    """A Document for each line that is not blank; that of a broken line has `error` set."""
    buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    encoding = json.detect_encoding(buffered.peek(4))
    lines = io.TextIOWrapper(buffered, encoding, errors="surrogateescape")
    first = True
    for number in count(1):
        origin = f"{name}, line {number}"
        line = _next_line(lines, origin)
        if not line:
            return
        if _is_cut(line):
            yield broken(origin, f"the line is longer than the limit of {MAX_LINE:,} characters")
            if all(_is_cut(_next_line(lines, origin)) for _ in range(_MAX_SKIPS)):
                raise InputError(f"{origin}: the line has no end in sight; the rest was not read")
        elif line := line.lstrip("\ufeff").strip():  # joined files have a mark at each seam
            if first:
                _check_opening(line, name)
                first = False
            yield _document(line, origin, convert)


def _next_line(lines: io.TextIOBase, origin: str) -> str:
    try:
        return lines.readline(MAX_LINE + 1)
    except UnicodeError:
        raise InputError(f"{origin}: the file's encoding is damaged; save it as UTF-8") from None


def _is_cut(line: str) -> bool:
    return len(line) > MAX_LINE and not line.endswith("\n")


def _check_opening(line: str, name: str) -> None:
    """Refuse once a file in which every line would fail."""
    if line in ("{", "[") or line.startswith("[{"):
        raise InputError(f"{name}: JSON, but not JSON Lines; put one whole object on each line")
    if "\0" in line and not line.startswith("{"):
        raise InputError(f"{name}: binary data, not JSON Lines")


def _document(line: str, origin: str, convert: Convert) -> Document:
    try:
        line.encode()  # fails on the escapes that stand for undecodable bytes
        record = _parse(line)
    except UnicodeError:
        return broken(origin, "the line is not UTF-8; save the file as UTF-8")
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at")
        return broken(origin, f"not valid JSON ({problem} at column {error.colno})")
    except (RecursionError, ValueError):
        return broken(origin, "the JSON is nested too deeply or has too long a number")
    if not isinstance(record, dict):
        return broken(origin, "not a JSON object")
    return convert(record, origin)
