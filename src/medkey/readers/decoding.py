"""A file of any size as text, a piece at a time."""

import io
import json
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from medkey.documents import MAX_CHARACTERS
from medkey.errors import InputError
from medkey.readers.streams import HEAD_BYTES

MAX_LINE = 2 * MAX_CHARACTERS
"""The longest line or record: room for the longest text, with its escapes and other fields."""

_BLOCK = 1 << 16
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]

_STRAY_NULS = 0.01
"""The share of NULs above which a file is binary; exports leave a few in real text."""


def text_of(stream: BinaryIO, name: str, newline: str | None = None) -> io.TextIOWrapper:
    """The file in the encoding that its start has. `newline` is as for `open`."""
    from charset_normalizer import from_bytes

    buffered, start = _with_start(stream)
    end = len(start)
    if end >= HEAD_BYTES:  # more may follow, and the sample must not stop inside a character
        end = next((at for at in range(end - end % 4, 0, -4) if start[at - 2 : at].isascii()), end)
    # Without chunks the library uses no statistics, which take "IL-1β" in UTF-8 for Windows-1252.
    match = from_bytes(
        start[:end], steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None or str(match).count("\0") > 1 + _STRAY_NULS * end:
        raise InputError(f"{name}: binary data, or text in an unknown encoding; save it as UTF-8")
    if match.encoding == "cp1252":
        warnings.warn(f"{name}: not UTF-8, so read as Windows-1252", UnicodeWarning, stacklevel=2)
    return io.TextIOWrapper(buffered, match.encoding, newline=newline)


def json_text_of(stream: BinaryIO) -> io.TextIOWrapper:
    """JSON is Unicode. Other bytes are escaped, so that they cost only their own record."""
    buffered, start = _with_start(stream)
    return io.TextIOWrapper(buffered, json.detect_encoding(start), "surrogateescape")


def pieces_of(read: Callable[[int], str], size: int, name: str) -> Iterator[str]:
    """What a text's `read` or `readline` gives, time after time."""
    try:
        while piece := read(size):
            if piece := piece.lstrip("\ufeff"):  # joined files have a byte-order mark at each seam
                yield piece
    except UnicodeError:
        raise InputError(f"{name}: the encoding changes or is damaged; save it as UTF-8") from None


def blocks_of(stream: BinaryIO, name: str) -> Iterator[str]:
    """The file's text in pieces of equal length."""
    return pieces_of(text_of(stream, name).read, _BLOCK, name)


def lines_of(stream: BinaryIO, name: str) -> Iterator[str]:
    """The file's lines, each with its end."""
    for number, line in enumerate(pieces_of(text_of(stream, name).readline, MAX_LINE + 1, name), 1):
        if len(line) > MAX_LINE:
            raise too_long(f"{name}, line {number}", "line")
        yield line


def joined(pieces: Iterable[str], name: str, limit: int = MAX_LINE) -> str:
    """All of a file that cannot be streamed."""
    kept, size = [], 0
    for piece in pieces:
        kept.append(piece)
        if (size := size + len(piece)) > limit:
            raise too_long(name, "file", limit)
    return "".join(kept)


def too_long(origin: str, what: str, limit: int = MAX_LINE) -> InputError:
    return InputError(f"{origin}: the {what} is longer than the limit of {limit:,} characters")


def _with_start(stream: BinaryIO) -> tuple[BinaryIO, bytes]:
    if not isinstance(stream, io.BufferedReader):  # the default size differs between Pythons
        stream = io.BufferedReader(stream, 2 * HEAD_BYTES)  # type: ignore[type-var]
    return stream, stream.peek()
