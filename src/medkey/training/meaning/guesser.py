"""Fitting the weights of `medkey.meaning.guessing`, a softmax regression."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from medkey.arrays import Floats, Indices, Integers
from medkey.documents import Document
from medkey.meaning import bundled, guessing
from medkey.meaning.reading import Reader, is_unsure
from medkey.meaning.terms import CUED, NO_TYPE, TYPE, TYPE_NAMES
from medkey.text.abbreviations import find_definitions
from medkey.text.tokens import tokenize
from medkey.training.meaning.tables import Term

_EPOCHS, _BATCH, _RATE, _DROPOUT = 5, 256, 0.25, 0.15
_KNOWN = 0.15
"""The weight of a mention that the vocabulary types: it teaches context, but is not the task."""
_TERMS = 30_000
_CHUNK = 500


class Examples(NamedTuple):
    """Each example's rows of the matrix, the types that are right for it, and its weight."""

    rows: Integers
    right: Floats
    weight: Floats


Labelled = tuple[str, Sequence[tuple[int, int, Sequence[int]]]]
"""A text, and some of its spans, each with the types that it may have."""


def labelled(posts: Sequence[Document], names: Mapping[str, str]) -> Iterator[Labelled]:
    """Posts' entities, and as spans of no type the keyphrases that hold none.

    Args:
        names: For each label that is used, the types that it may stand for, with bars between.
    """
    types = {
        label: [TYPE_NAMES.index(name or None) for name in meant.split("|")]
        for label, meant in names.items()
    }
    for post in posts:
        typed = [(start, end, types[kind]) for start, end, kind in post.entities if kind in types]
        others = [
            (start, end, [NO_TYPE])
            for start, end in post.spans
            if not any(start < b and a < end for a, b, _ in typed)
        ]
        yield post.text, typed + others


def from_texts(texts: Sequence[Labelled], language: str, weight: float = 1) -> list[Examples]:
    """The examples in labelled texts."""
    examples = []
    for first in range(0, len(texts), _CHUNK):
        chunk = texts[first : first + _CHUNK]
        tokens = tokenize([text for text, _ in chunk], language)
        reader = Reader(tokens, find_definitions(tokens))
        found = [
            (reader.spelled_out(at, start, end), types)
            for at, (_, spans) in enumerate(chunk)
            for opening, closing, types in spans
            for start, end in tokens.runs(at, [(opening, closing)])
            if start < end
        ]
        phrases = [phrase for phrase, _ in found]
        senses = reader.linker.senses(bundled.terms(language), phrases)
        right = np.zeros((len(found), len(TYPE_NAMES)), np.float32)
        weights = np.full(len(found), weight, np.float32)
        for at, (sense, (_, types)) in enumerate(zip(senses, found, strict=True)):
            if not is_unsure(sense):
                types, weights[at] = [sense & TYPE], weight * _KNOWN
            right[at, types] = 1
        rows = guessing.features(tokens, reader.linker.wording.head_last, phrases)
        examples.append(Examples(rows, right, weights))
    return examples


def from_terms(terms: Sequence[Term], language: str, weight: float, seed: int) -> Examples:
    """The examples in a sample of a vocabulary."""
    order = np.random.default_rng(seed).permutation(len(terms))[:_TERMS].tolist()
    sample = [
        terms[at] for at in order if not terms[at].sense & CUED and ", " not in terms[at].text
    ]
    tokens = tokenize([term.text for term in sample], language)
    used = tokens.sizes.nonzero()[0].tolist()
    phrases = [range(*tokens.bounds[at : at + 2].tolist()) for at in used]
    rows = guessing.features(tokens, bundled.wording(language).head_last, phrases)
    right = np.eye(len(TYPE_NAMES), dtype=np.float32)[[sample[at].sense & TYPE for at in used]]
    return Examples(rows, right, np.full(len(used), weight, np.float32))


def fit(examples: Sequence[Examples], seed: int) -> Integers:
    """The weights, as bytes. AdaGrad maximises the likelihood of each example's right types."""
    rows, right, weight = map(np.concatenate, zip(*examples, strict=True))
    random = np.random.default_rng(seed)
    spare = 1 << guessing.ROW_BITS  # the row of a feature that is dropped
    weights = np.zeros((spare + 1, len(TYPE_NAMES)), np.float32)
    squares = np.ones_like(weights)
    for _ in range(_EPOCHS):
        for batch in np.array_split(random.permutation(len(rows)), len(rows) // _BATCH + 1):
            seen: Indices = np.where(
                random.random(rows[batch].shape) < _DROPOUT, spare, rows[batch]
            )
            chances = guessing.probabilities(weights, seen)
            target = chances * right[batch] + 1e-12 * right[batch]
            slope = (chances - target / target.sum(axis=1, keepdims=True)) * weight[batch, None]
            touched, place = np.unique(seen, return_inverse=True)
            gradient = np.zeros((len(touched), len(TYPE_NAMES)), np.float32)
            np.add.at(gradient, place.reshape(seen.shape), slope[:, None].astype(np.float32))
            squares[touched] += gradient**2
            weights[touched] -= _RATE * gradient / np.sqrt(squares[touched])
            weights[spare] = 0
    return np.rint(weights[:spare] * guessing.SCALE).clip(-127, 127).astype(np.int8)
