"""Turns whatever a caller passes into checked Documents, and groups them into batches."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from numbers import Real
from operator import attrgetter
from os import PathLike
from typing import NamedTuple

from medkey.documents import MAX_CHARACTERS, Document
from medkey.errors import InputError, UsageError

BATCH_CHARACTERS = 160_000
"""Enough text to spread the cost of each NumPy call, and little enough to stay in the cache."""

BATCH_DOCUMENTS = 128
"""A title takes as much of `article`'s judge as an abstract does, so texts are counted too."""

TOO_LONG = f"the text is longer than the limit of {MAX_CHARACTERS:,} characters; split it"

_PARTS = ("title", "abstract", "body")
_parts = attrgetter(*_PARTS)
_READ_IT = "to extract from a file, use extract_many(medkey.read(path))"


class Batch(NamedTuple):
    """Consecutive items of a stream, and the index of the first."""

    start: int
    documents: list[Document]


def is_missing(value: object) -> bool:
    """Whether `value` is an empty cell: None, NaN, NaT, or pandas's NA."""
    if isinstance(value, Real) or type(value).__name__ == "datetime64":
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def as_document(item: object) -> Document:
    """The Document that `item` stands for, if an engine can take it."""
    if isinstance(item, str):
        document = Document(body=item)
    elif isinstance(item, Document):
        if item.error is not None:
            raise InputError(item.error)
        document = _with_text_parts(item)
    elif is_missing(item):
        document = Document()
    else:
        raise UsageError(f"expected a str or a Document, not {type(item).__name__}{_hint(item)}")
    if _length(document) > MAX_CHARACTERS:
        raise InputError(TOO_LONG)
    return document


def as_stream(items: Iterable[object]) -> Iterator[object]:
    """An iterator over `items`, unless iterating would give something other than their texts."""
    expected = f"expected an iterable of texts, not {type(items).__name__}"
    if isinstance(items, str | Document):
        raise UsageError(f"{expected}; use extract for one text, or put it in a list")
    if isinstance(items, bytes | bytearray | PathLike):
        raise UsageError(f"{expected}; {_READ_IT}")
    if isinstance(items, Mapping):
        raise UsageError(f"{expected}, which would give its keys; pass its values")
    if hasattr(type(items), "columns") or getattr(items, "ndim", 1) > 1:
        raise UsageError(f"{expected}; pass one of its columns")
    if hasattr(items, "to_pylist"):  # an Arrow array, whose items are wrapped
        return (cell.as_py() for cell in items)  # type: ignore[attr-defined]
    try:
        return iter(items)
    except TypeError:
        raise UsageError(expected) from None


def batches(items: Iterator[object]) -> Iterator[Batch]:
    """Group a stream. An unusable item becomes a Document with `error` set.

    If the stream itself raises, the items already taken from it come out first.
    """
    batch, size = Batch(0, []), 0
    try:
        for index, item in enumerate(items):
            document = _admit(item, index)
            length = _length(document)
            if size and size + length > BATCH_CHARACTERS:
                yield batch
                batch, size = Batch(index, []), 0
            batch.documents.append(document)
            size += length
            if size >= BATCH_CHARACTERS or len(batch.documents) == BATCH_DOCUMENTS:
                yield batch
                batch, size = Batch(index + 1, []), 0
    except Exception:
        if batch.documents:
            yield batch
        raise
    if batch.documents:
        yield batch


def locate(problem: str, item: object, index: int | None = None) -> str:
    """`problem`, led by the item's origin or else its index, unless it names the origin itself."""
    if isinstance(item, Document) and item.origin:
        return problem if problem.startswith(item.origin) else f"{item.origin}: {problem}"
    return problem if index is None else f"item at index {index}: {problem}"


def _admit(item: object, index: int) -> Document:
    """A refused item keeps what the writers can use of it, such as the cells of its row."""
    try:
        return as_document(item)
    except (InputError, UsageError) as error:
        record = item if isinstance(item, Document) else Document()
        parts = [part if isinstance(part, str) else "" for part in _parts(record)]
        title, abstract, body = parts if sum(map(len, parts)) <= MAX_CHARACTERS else ("", "", "")
        problem = locate(str(error), item, index)
        return replace(record, title=title, abstract=abstract, body=body, error=problem)


def _with_text_parts(document: Document) -> Document:
    """A Document built from a table's row may have empty cells where strings belong."""
    for name in _PARTS:
        part = getattr(document, name)
        if isinstance(part, str):
            continue
        if not is_missing(part):
            raise UsageError(f"a Document's {name} must be a str, not {type(part).__name__}")
        document = replace(document, **{name: ""})  # type: ignore[arg-type]
    return document


def _length(document: Document) -> int:
    return len(document.title) + len(document.abstract) + len(document.body)


def _hint(item: object) -> str:
    if isinstance(item, bytes | bytearray | PathLike) or hasattr(item, "read"):
        return f"; {_READ_IT}"
    if isinstance(item, Mapping):
        return "; build a Document(title=..., abstract=..., body=...) from it"
    if isinstance(item, Iterable):
        return "; extract_many takes several texts, one an item"
    return ""
