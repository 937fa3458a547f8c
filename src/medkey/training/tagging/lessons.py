"""Labelled posts as arrays: a Lesson for each passage, and batches of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from medkey import intake
from medkey.arrays import Indices, Integers, ranges, run_bounds, totals
from medkey.documents import Document, Span
from medkey.tagging.decoding import BEGIN, INSIDE
from medkey.tagging.passages import Passages, passages_of
from medkey.text import links
from medkey.text.hashing import RunHasher
from medkey.text.tokens import Tokens, tokenize

Lesson = dict[str, NDArray[Any]]
"""Arrays by name. Each has a row for each token, as "mask" does."""
Batch = dict[str, Tensor]
"""Several lessons' arrays."""
Marked = Callable[[Document], Sequence[tuple[int, int, int]]]
"""A post's spans of characters, each with a number."""


def locate(posts: Sequence[Document], language: str) -> tuple[list[Document], int]:
    """Give spans to the posts that have only strings: every occurrence, as the text layer matches.

    Returns:
        The posts, and the number of keyphrases that are not in their post.
    """
    located, absent = [], 0
    for post in posts:
        text = post.text
        marked = {text[a:b] for a, b in post.spans if any(map(str.isalnum, text[a:b]))}
        if wanted := [phrase for phrase in dict.fromkeys(post.keyphrases) if phrase not in marked]:
            found = list(_occurrences(tokenize([text, *wanted], language)))
            absent += found.count([])
            if not post.spans:
                post = replace(post, spans=tuple(sorted({span for each in found for span in each})))
        located.append(post)
    return located, absent


def _occurrences(tokens: Tokens) -> Iterator[list[Span]]:
    """Where the first text has each of the others.

    An occurrence crosses no more punctuation than its phrase has, and is part of a compound only
    if none stands free.
    """
    hasher, pauses = RunHasher(tokens.form), totals(tokens.link >= links.PAUSE, np.intp)
    for first, after in pairwise(tokens.bounds[1:].tolist()):
        size = after - first
        start = np.arange(tokens.sizes[0] - size + 1 if size else 0)
        same = hasher(start, start + size) == hasher(np.array([first]), np.array([after]))
        crossed = pauses[start + size] - pauses[start + 1]
        start = start[same & (crossed <= pauses[after] - pauses[first + 1])]
        free = start[tokens.parted[start] & tokens.parted[start + size]]
        yield [tokens.span(0, at, at + size) for at in (free if len(free) else start).tolist()]


def read(posts: Sequence[Document], language: str) -> Iterator[tuple[list[Document], Passages]]:
    """All passages in order, with the posts whose tokens they share."""
    for _, batch in intake.batches(iter(posts)):
        for passages in passages_of(tokenize([post.text for post in batch], language)):
            yield batch, passages


def token_spans(posts: Sequence[Document], passages: Passages, marked: Marked) -> Indices:
    """Rows of first token, token after the last, and number; the widest come last."""
    tokens = passages.tokens
    rows = [
        (start + offset, end + offset, number)
        for post, offset in zip(posts, tokens.offsets.tolist(), strict=False)
        for start, end, number in marked(post)
    ]
    spans = np.array(rows, np.intp).reshape(-1, 3)
    spans[:, 0] = tokens.end[passages.at].searchsorted(spans[:, 0], side="right")
    spans[:, 1] = tokens.start[passages.at].searchsorted(spans[:, 1])
    spans = spans[spans[:, 0] < spans[:, 1]]
    return spans[np.argsort(spans[:, 1] - spans[:, 0], kind="stable")]


def token_labels(spans: Indices, size: int, begins: bool) -> Integers:
    """0 outside the spans. A span numbered n gives INSIDE and BEGIN plus 2n, or else just n + 1."""
    labels = np.zeros(size, np.int64)
    for start, end, number in spans.tolist():
        labels[start:end] = 2 * number + INSIDE if begins else number + 1
        if begins:
            labels[start] = 2 * number + BEGIN
    return labels


def covered(spans: Indices, size: int, numbers: int) -> NDArray[np.float16]:
    """For each token and number, whether such a span covers the token."""
    widths = spans[:, 1] - spans[:, 0]
    flags = np.zeros((size, numbers), np.float16)
    flags[ranges(spans[:, 0], widths), spans[:, 2].repeat(widths)] = 1
    return flags


def split(passages: Passages, **arrays: NDArray[Any]) -> list[Lesson]:
    """Each passage's part of the arrays."""
    arrays["mask"] = np.ones(len(passages), np.bool_)
    return [{name: array[at] for name, array in arrays.items()} for at in passages.slices]


def shuffled(lessons: Sequence[Lesson], tokens: int) -> list[list[Lesson]]:
    """Random groups of lessons of about one length, each of at most so many padded tokens."""
    sizes = torch.tensor([len(lesson["mask"]) for lesson in lessons])
    order = (sizes * torch.empty(len(sizes)).uniform_(0.85, 1.15)).argsort(stable=True)
    groups: list[list[Lesson]] = [[]]
    longest = 0
    for at, size in zip(order.tolist(), sizes[order].tolist(), strict=True):
        longest = max(longest, size)
        if groups[-1] and (len(groups[-1]) + 1) * longest > tokens:
            groups.append([])
            longest = size
        groups[-1].append(lessons[at])
    return [groups[at] for at in torch.randperm(len(groups)).tolist()]


def dealt(lessons: Sequence[Lesson], tokens: int) -> list[list[Lesson]]:
    """Random groups of lessons of any length, each of about so many tokens."""
    drawn = [lessons[at] for at in torch.randperm(len(lessons)).tolist()]
    places = np.cumsum([len(lesson["mask"]) for lesson in drawn]) // tokens
    return [drawn[start:end] for start, end in pairwise(run_bounds(places).tolist())]


def collate(lessons: Sequence[Lesson]) -> Batch:
    """The lessons side by side, padded with zeros: tokens × posts × the rest."""
    batch = {}
    for name, example in lessons[0].items():
        longest = max(len(lesson[name]) for lesson in lessons)
        padded = np.zeros((longest, len(lessons), *example.shape[1:]), example.dtype)
        for column, lesson in enumerate(lessons):
            padded[: len(lesson[name]), column] = lesson[name]
        batch[name] = _tensor(padded)
    return batch


def joined(lessons: Sequence[Lesson]) -> Batch:
    """The lessons end to end."""
    return {name: _tensor(np.concatenate([each[name] for each in lessons])) for name in lessons[0]}


def _tensor(array: NDArray[Any]) -> Tensor:
    tensor = torch.from_numpy(array)
    return tensor.float() if tensor.is_floating_point() else tensor
