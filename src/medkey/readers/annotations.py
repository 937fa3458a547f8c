"""A record's labelled spans, as offsets into its Document's text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeGuard

from medkey.documents import Document, Span, TypedSpan
from medkey.errors import InputError

NAMES = frozenset({"tokens", "spans", "entities", "sentences"})
"""The fields that make a record a labelled one; `tags` alone are a forum's topics."""


def is_words(value: object) -> TypeGuard[list[str]]:
    """Whether `value` is a list of strings."""
    return isinstance(value, list) and set(map(type, value)) <= {str}


def is_labelled(record: Mapping[str, object]) -> bool:
    """Whether the record has a list under one of `NAMES`."""
    return any(isinstance(record[name], list) for name in NAMES.intersection(record))


def annotated(document: Document, record: Mapping[str, object]) -> Document:
    """`document` with the record's labels, or with `label_error` set. Names are in lower case.

    Offsets count the record's `tokens`, or else code points of its last text that is filled in.
    """
    text = document.body or document.abstract or document.title
    whole = document.text
    try:
        start = len(whole) - len(text)
        tokens = record.get("tokens")
        if is_words(tokens):
            starts, ends = _located(tokens, text, start)
        else:
            tokens = None
            starts, ends = range(start, len(whole)), range(start + 1, len(whole) + 1)
        spans, entities, sentences = (
            _spans(record.get(name), name, starts, ends)
            for name in ("spans", "entities", "sentences")
        )
        tags = () if tokens is None else _tags(record.get("tags"), starts, ends)
    except InputError as error:
        return replace(document, label_error=f"{document.origin}: {error}")
    return replace(
        document,
        keyphrases=document.keyphrases or tuple(whole[start:end] for start, end, _ in spans),
        spans=tuple((start, end) for start, end, _ in spans),
        entities=entities,
        sentences=sentences,
        tags=tags,
        labelled=record.get("spans") is not None,
    )


def _located(tokens: list[str], text: str, shift: int) -> tuple[Sequence[int], Sequence[int]]:
    starts: list[int] = []
    ends, end = [], 0
    for token in tokens:
        start = text.find(token, end)
        if start < 0:
            raise InputError(f"token {len(starts) + 1} is not in the text, or is out of order")
        end = start + len(token)
        starts.append(start + shift)
        ends.append(end + shift)
    return starts, ends


def _spans(
    entries: object, name: str, starts: Sequence[int], ends: Sequence[int]
) -> tuple[TypedSpan, ...]:
    if entries is None:
        return ()
    if not isinstance(entries, list):
        raise InputError(f'"{name}" must be a list')
    found = []
    for number, entry in enumerate(entries, 1):
        (start, end), kind = _entry(entry, f'item {number} of "{name}"')
        if not 0 <= start < end <= len(starts):
            raise InputError(f'item {number} of "{name}" is empty or lies outside the text')
        found.append((starts[start], ends[end - 1], kind.lower()))
    return tuple(sorted(found))


def _entry(entry: object, what: str) -> tuple[Span, str]:
    if isinstance(entry, dict):
        entry = [entry.get("start"), entry.get("end"), entry.get("type", entry.get("label"))]
    match entry:
        case [int(start), int(end)] | [int(start), int(end), None]:
            return (start, end), ""
        case [int(start), int(end), str(kind), *_]:
            return (start, end), kind
    raise InputError(f"{what} must be [start, end] or [start, end, type]")


def _tags(tags: object, starts: Sequence[int], ends: Sequence[int]) -> tuple[TypedSpan, ...]:
    if tags is None:
        return ()
    if not is_words(tags) or len(tags) != len(starts):
        raise InputError('"tags" must have one string for each token')
    return tuple(zip(starts, ends, tags, strict=True))
