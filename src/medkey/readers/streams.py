"""Byte streams: a look at their start, gzip, and their failures in plain words."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from medkey.errors import InputError

MAX_RATIO, FREE_BYTES = 400, 4_000_000
"""Past its first bytes, gzip may unpack to this many times its size; exports reach about ten."""

_HEAD_BYTES = 8192
_BUFFER_BYTES = 1 << 16
_STEP_BYTES = 1 << 14  # gzip reading further ahead would put off the limit
_GZIP = b"\x1f\x8b"
_PLAIN_AT_ONCE = (_GZIP, b'{"')
"""Starts that settle the format, so that a slow pipe of records is not waited for."""


class _UnpacksTooFar(Exception):
    pass


def unpack(stream: BinaryIO) -> tuple[bytes, BinaryIO]:
    """The first bytes of the content, and a stream of all of it; both unpacked if it is gzipped."""
    head, whole = look_ahead(stream, _HEAD_BYTES, _PLAIN_AT_ONCE)
    if not head.startswith(_GZIP):
        return head, whole
    import gzip

    packed = _Rejoined(b"", cast("io.BufferedIOBase", whole))
    content = cast("BinaryIO", gzip.GzipFile(fileobj=packed))
    return look_ahead(content, _HEAD_BYTES, _PLAIN_AT_ONCE, packed)


@contextmanager
def opened(path: Path) -> Iterator[tuple[bytes, BinaryIO]]:
    """A file as `unpack` gives it, with its failures `explained`."""
    with explained(str(path)), path.open("rb") as file:
        yield unpack(file)


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turn a failure to open, read or unpack the file called `name` into an InputError."""
    try:
        yield
    except _UnpacksTooFar:
        raise InputError(
            f"{name}: the gzip file unpacks to more than the limit of {MAX_RATIO} times its size"
        ) from None
    except EOFError:
        raise InputError(f"{name}: the gzip file is cut short; download or copy it again") from None
    except (OSError, zlib.error) as error:
        if isinstance(error, zlib.error) or type(error).__name__ == "BadGzipFile":
            raise InputError(f"{name}: the gzip file is damaged") from None
        raise InputError(f"{name}: {(error.strerror or 'cannot be read').lower()}") from None


def look_ahead(
    stream: BinaryIO, size: int, enough: tuple[bytes, ...] = (), packed: "_Rejoined | None" = None
) -> tuple[bytes, BinaryIO]:
    """The first `size` bytes, or fewer that start with one of `enough`, and a stream of them all.

    Pipes cannot seek, and may deliver a byte at a time, so the start is read and put back.
    """
    source = cast("io.BufferedIOBase", stream)
    start, ended = bytearray(), False
    while len(start) < size and not ended and not start.startswith(enough):
        try:
            chunk = source.read1(size - len(start))
        except EOFError:  # gzip that is cut short says so again, after what it holds was read
            if not start:
                raise
            break
        start += chunk
        ended = not chunk
    head = bytes(start)
    rest = io.BytesIO() if ended else source  # a terminal would wait for a second end of input
    return head, io.BufferedReader(_Rejoined(head, rest, packed), _BUFFER_BYTES)


class _Rejoined(io.RawIOBase):
    """The bytes taken from a stream, followed by the rest of it, which `packed` may unpack to."""

    def __init__(
        self, head: bytes, rest: io.BufferedIOBase, packed: "_Rejoined | None" = None
    ) -> None:
        self._head = io.BytesIO(head)
        self._rest = rest
        self._packed = packed
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._head.readinto(buffer) or self._rest.readinto1(memoryview(buffer)[:_STEP_BYTES])
        self.count += size
        if self._packed and self.count > max(FREE_BYTES, MAX_RATIO * self._packed.count):
            raise _UnpacksTooFar
        return size
