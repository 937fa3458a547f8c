"""A file of any size as text, a piece at a time."""

import io
import json
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from medkey.documents import MAX_CHARACTERS
from medkey.errors import InputError

MAX_LINE = 2 * MAX_CHARACTERS
"""The longest line or record: room for the longest text, with its escapes and other fields."""

_BLOCK = 1 << 16
_WINDOWS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}


def pieces_of(stream: BinaryIO, name: str, read: Callable[[io.TextIOBase], str]) -> Iterator[str]:
    """What `read` takes from the file, time after time. Every line ends in a line feed alone.

    The encoding is that of the byte-order mark, or else UTF-8. A stream cannot be read twice, so
    bytes that are not UTF-8 are read as Windows-1252 where they are met, with one warning.
    """
    buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    text = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)), "surrogateescape")
    is_first, warned = True, False
    try:
        while piece := read(text):
            if is_first and "\0" in piece[:_BLOCK] and not piece.startswith("{"):
                raise InputError(f"{name}: binary data, or an unknown encoding; save it as UTF-8")
            is_first = False
            if not piece.isascii():
                piece = piece.lstrip("\ufeff") or "\n"  # joined files have a mark at each seam
                if not _is_unicode(piece):
                    piece = piece.translate(_WINDOWS)
                    if not warned:
                        problem = f"{name}: not UTF-8, so read as Windows-1252"
                        warnings.warn(problem, UnicodeWarning, stacklevel=2)
                    warned = True
            yield piece
    except UnicodeError:
        raise InputError(f"{name}: the file's encoding is damaged; save it as UTF-8") from None


def blocks_of(stream: BinaryIO, name: str) -> Iterator[str]:
    """The file's text in pieces of equal length."""
    return pieces_of(stream, name, lambda text: text.read(_BLOCK))


def lines_of(stream: BinaryIO, name: str) -> Iterator[str]:
    """The file's lines, each with its end."""
    for number, line in enumerate(pieces_of(stream, name, lambda f: f.readline(MAX_LINE + 1)), 1):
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


def _is_unicode(text: str) -> bool:
    try:
        text.encode()
    except UnicodeError:  # the escapes that stand for undecodable bytes
        return False
    return True
