"""What unlabelled text says about words: their vectors, and how they stick together."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from medkey.arrays import Floats, Hashes, Indices, Mask, totals
from medkey.tagging.passages import Passages
from medkey.tagging.table import Table
from medkey.text import context
from medkey.text.hashing import RunHasher
from medkey.text.language import fold

FILES = ("words", "vectors", "subwords", "pairs")
SCALE = 32
"""Vectors are stored as bytes, with this for a spread of one."""
PMI_SCALE = 16
"""An entry of `pairs` is a pair's hash, with its PMI times this as the signed low byte."""

_GRAMS = np.array([3, 4, 5])
_LONGEST_SPELLING = 30
_LOW_BYTE = np.uint64(0xFF)


class Vocabulary:
    """A model's words.

    Attributes:
        words: The sorted hashes of the forms.
        vectors: A row for each of them.
        subwords: A row for each bucket of letter n-grams, whose mean stands in for an unknown word.
        pairs: Sorted; see PMI_SCALE.
    """

    def __init__(self, data: Mapping[str, NDArray[Any]]) -> None:
        words, self.vectors, self.subwords, pairs = (data[name] for name in FILES)
        self.words, self.pairs = Table(words), Table(pairs)

    def rows(self, passages: Passages) -> tuple[Indices, Mask]:
        """Each token's row of `vectors`, and whether it has one."""
        return self.words.find(passages.form)

    def embed(self, passages: Passages) -> Floats:
        """Each token's vector."""
        rows, known = self.rows(passages)
        vectors = self.vectors.take(rows, axis=0).astype(np.float32)
        unknown = (~known).nonzero()[0]
        if len(unknown):
            buckets, bounds = subwords(passages.spellings(unknown), len(self.subwords))
            sums = np.add.reduceat(self.subwords.take(buckets, axis=0), bounds[:-1], dtype=np.int32)
            vectors[unknown] = sums / (bounds[1:] - bounds[:-1])[:, None]
        vectors *= 1 / SCALE
        return vectors

    def stickiness(self, passages: Passages) -> Floats:
        """The PMI across each link. It is 0 at punctuation, and for a pair that is not known."""
        keys = pair_keys(passages.form)
        entries = self.pairs.nearest(keys)
        known = ((entries ^ keys) <= _LOW_BYTE) & (passages.marks[:-1] == 0)
        pmi = np.zeros(len(passages) + 1, np.float32)
        pmi[1:-1] = entries.astype(np.int8) * known / PMI_SCALE
        return pmi


def pair_keys(form: Hashes) -> Hashes:
    """The hash of each word with the next, with an empty low byte."""
    return context.pair_keys(form[:-1], form[1:]) & ~_LOW_BYTE


def subwords(spellings: Sequence[str], buckets: int) -> tuple[Indices, Indices]:
    """The buckets of the spellings' letter n-grams, and where each spelling's start."""
    framed = [f"<{fold(each[:_LONGEST_SPELLING]) or '_'}>" for each in spellings]
    codes = np.frombuffer("".join(framed).encode("utf-32-le", "surrogatepass"), "<u4")
    sizes = np.array([len(each) for each in framed])
    bounds = totals(sizes, np.intp)
    fits = np.arange(len(codes))[:, None] + _GRAMS <= bounds[1:].repeat(sizes)[:, None]
    start, gram = fits.nonzero()
    hashes = RunHasher(codes)(start, start + _GRAMS[gram]) >> np.uint64(32)
    return hashes.view(np.intp) % buckets, start.searchsorted(bounds)
