"""A plain text file: one document, with every character kept, so that spans point into it."""

import warnings
from collections.abc import Iterator
from typing import BinaryIO

from charset_normalizer import from_bytes

from medkey.documents import MAX_CHARACTERS, Document
from medkey.errors import InputError
from medkey.intake import TOO_LONG

MAX_BYTES = 4 * (MAX_CHARACTERS + 1)

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]

_STRAY_NULS = 0.01
"""The share of NULs above which a file is binary; exports leave a few in real text."""


def read_text(stream: BinaryIO, name: str) -> Iterator[Document]:
    """The file as the body of one Document."""
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{name}: {TOO_LONG}")
    text = decode(data, name)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{name}: {TOO_LONG}")
    yield Document(body=text, origin=name)


def decode(data: bytes, name: str) -> str:
    """Text as its byte-order mark says, else as UTF-8, else as Windows-1252 with a warning."""
    # An empty sample switches off the library's statistics, which take valid UTF-8 with Greek
    # letters and symbols ("IL-1β") for Windows-1252. The first encoding that fits is then chosen.
    match = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None or str(match).count("\0") > _STRAY_NULS * len(data):
        raise InputError(f"{name}: binary data, or text in an unknown encoding; save it as UTF-8")
    if match.encoding == "cp1252":
        warnings.warn(f"{name}: not UTF-8, so read as Windows-1252", UnicodeWarning, stacklevel=2)
    return str(match)
