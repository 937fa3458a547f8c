"""A file of any size as text, a piece at a time."""

import io
import json
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from medkey.documents import MAX_CHARACTERS
from medkey.errors import InputError
from medkey.readers.streams import look_ahead

MAX_LINE = 2 * MAX_CHARACTERS
"""The longest line or record: room for the longest text, with its escapes and other fields."""

_BLOCK = 1 << 16
_SAMPLE = 1 << 20  # bytes
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]

_STRAY_NULS = 0.01
"""The share of NULs above which a file is binary; exports leave a few in real text."""


def text_of(stream: BinaryIO, name: str, newline: str | None = None) -> io.TextIOWrapper:
    """The file in the encoding that its start has. `newline` is as for `open`."""
    from charset_normalizer import from_bytes

    start, whole = look_ahead(stream, _SAMPLE)
    end = len(start)
    if end == _SAMPLE:  # more may follow, and the sample must not stop inside a character
        end = next((at for at in range(end, 0, -4) if start[at - 2 : at].isascii()), end)
    # Without chunks the library uses no statistics, which take "IL-1β" in UTF-8 for Windows-1252.
    match = from_bytes(
        start[:end], steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None or str(match).count("\0") > 1 + _STRAY_NULS * end:
        raise InputError(f"{name}: binary data, or text in an unknown encoding; save it as UTF-8")
    if match.encoding == "cp1252":
        if _is_mostly_utf8(start):
            raise _damaged(name)
        warnings.warn(f"{name}: not UTF-8, so read as Windows-1252", UnicodeWarning, stacklevel=2)
    return io.TextIOWrapper(whole, match.encoding, newline=newline)


def json_text_of(stream: BinaryIO) -> io.TextIOWrapper:
    """JSON is Unicode. Other bytes are escaped, so that they cost only their own record."""
    start, whole = look_ahead(stream, 4)
    return io.TextIOWrapper(whole, json.detect_encoding(start), "surrogateescape")


def pieces_of(read: Callable[[int], str], size: int, name: str) -> Iterator[str]:
    """What a text's `read` or `readline` gives, time after time."""
    try:
        while piece := read(size):
            if piece := piece.lstrip("\ufeff"):  # joined files have a byte-order mark at each seam
                yield piece
    except UnicodeError:
        raise _damaged(name) from None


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


def _damaged(name: str) -> InputError:
    return InputError(f"{name}: the encoding changes or is damaged; save it as UTF-8")


def _is_mostly_utf8(start: bytes) -> bool:
    """Whether Windows-1252 would garble at least as many characters as it would save."""
    text = start.decode(errors="replace")
    return len(text) - len(text.encode("ascii", "ignore")) >= 2 * text.count("\ufffd")
