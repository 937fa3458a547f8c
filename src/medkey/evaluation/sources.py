"""Labelled records, from the files, folders and Documents that a caller names."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from os import PathLike

from medkey import intake, readers
from medkey.arguments import one_or_many
from medkey.documents import Document
from medkey.errors import InputError, UsageError

Source = str | PathLike[str] | Document
Sources = Source | Iterable[Source]

MAX_ERRORS = 20
"""How many messages about unusable records are kept."""


def read_sources(sources: Sources) -> Iterator[Document]:
    """The documents of files and folders, and those given as they are."""
    for source in one_or_many(sources):
        if isinstance(source, str | PathLike):
            yield from readers.read(source)
        elif not isinstance(source, Document):
            raise UsageError(f"expected paths or Documents, not {type(source).__name__}")
        else:
            yield _checked(source)


def _checked(document: Document) -> Document:
    """A Document built from a table's row may have empty cells, as extraction allows."""
    given: object = document.keyphrases
    if isinstance(given, str):
        raise UsageError("a Document's keyphrases must be a tuple of strings, not one string")
    cells = [cell for cell in one_or_many(given) if not intake.is_missing(cell)]
    phrases = tuple(cell for cell in cells if isinstance(cell, str))
    if len(phrases) < len(cells):
        raise UsageError("a Document's keyphrases must be a tuple of strings")
    with suppress(InputError):  # a broken or overlong record is counted later
        document = intake.as_document(document)
        phrases = phrases or tuple(document.text[start:end] for start, end in document.spans)
    return replace(document, keyphrases=phrases)
