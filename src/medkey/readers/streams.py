"""Byte streams: a look at their start, gzip, and their failures in plain words."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, cast

from medkey.errors import InputError

_HEAD_BYTES = 64
_BUFFER_BYTES = 1 << 16
_GZIP = b"\x1f\x8b"


def unpack(stream: BinaryIO) -> tuple[bytes, BinaryIO]:
    """The first bytes of the content, and a stream of all of it; both unpacked if it is gzipped."""
    head, whole = _look_ahead(stream)
    if not head.startswith(_GZIP):
        return head, whole
    import gzip

    return _look_ahead(cast("BinaryIO", gzip.GzipFile(fileobj=whole)))


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turn a failure to open, read or unpack the file called `name` into an InputError."""
    try:
        yield
    except EOFError:
        raise InputError(f"{name}: the gzip file is cut short; download or copy it again") from None
    except (OSError, zlib.error) as error:
        if isinstance(error, zlib.error) or type(error).__name__ == "BadGzipFile":
            raise InputError(f"{name}: the gzip file is damaged") from None
        raise InputError(f"{name}: {(error.strerror or 'cannot be read').lower()}") from None


def _look_ahead(stream: BinaryIO) -> tuple[bytes, BinaryIO]:
    """Pipes cannot seek, and may deliver a byte at a time, so the head is read and put back."""
    source = cast("io.BufferedIOBase", stream)
    head, ended = b"", False
    while len(head) < _HEAD_BYTES and not ended:
        chunk = source.read1(io.DEFAULT_BUFFER_SIZE)
        head, ended = head + chunk, not chunk
    rest = io.BytesIO() if ended else source  # a terminal would wait for a second end of input
    return head, io.BufferedReader(_Rejoined(head, rest), _BUFFER_BYTES)


class _Rejoined(io.RawIOBase):
    """The bytes taken from a stream, followed by the rest of it."""

    def __init__(self, head: bytes, rest: io.BufferedIOBase) -> None:
        self._head = io.BytesIO(head)
        self._rest = rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._head.readinto(buffer) or self._rest.readinto1(buffer)
