"""A plain text file: one document, with every character kept, so that spans point into it."""

from collections.abc import Iterator
from typing import BinaryIO

from medkey.documents import MAX_CHARACTERS, Document
from medkey.errors import InputError
from medkey.intake import TOO_LONG
from medkey.readers.decoding import pieces_of, text_of


def read_text(stream: BinaryIO, name: str) -> Iterator[Document]:
    """The file as the body of one Document."""
    body = next(pieces_of(text_of(stream, name, newline="").read, MAX_CHARACTERS + 2, name), "")
    if len(body) > MAX_CHARACTERS:
        raise InputError(f"{name}: {TOO_LONG}")
    yield Document(body=body, origin=name)
