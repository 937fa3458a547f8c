"""The features of a token, as named blocks of columns.

The nine of PAPER are those of Saputra and others (2018), section 3.2. There, punctuation marks
are tokens of their own; here they are the block `punctuation`, which every model has.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from medkey.arrays import Floats, Integers, run_bounds
from medkey.lazy import lazy
from medkey.tagging import dictionary
from medkey.tagging.passages import Passages
from medkey.tagging.table import Table
from medkey.tagging.vocabulary import Vocabulary
from medkey.text.language import fold, load_language
from medkey.text.pieces import Kind

PAPER = (
    "embedding",
    "dictionary",
    "length",
    "position",
    "pos",
    "entity",
    "abbreviation",
    "centrality",
    "stickiness",
)
POST = ("embedding", "terms", "position", "stickiness", "shape", "repeats")
LEARNED = {"pos": ("embedding", "length", "shape"), "entity": ("embedding", "dictionary")}
"""The blocks that are a small tagger's probabilities, and the blocks that this tagger reads."""

DAMPING = 0.85
_NEAR = 30  # tokens from either end of a passage
_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], 1, bitorder="little").astype("f4")
_TYPE_BITS = _BITS[:, : len(dictionary.TYPES)].copy()

Tagging = Callable[[Floats, Passages], Floats]
"""From features to each token's probabilities."""


class Lexicon:
    """All that a model knows before it sees a keyphrase.

    Args:
        arrays: `vocabulary.FILES`, and "dictionary".
        taggers: For the LEARNED blocks that are in use.
    """

    def __init__(self, arrays: Mapping[str, NDArray[Any]], taggers: Mapping[str, Tagging]) -> None:
        self.vocabulary = Vocabulary(arrays)
        self.dictionary = Table(arrays["dictionary"])
        self.taggers = taggers


class Features:
    """The blocks of some passages. Each is computed once, and only if it is asked for."""

    def __init__(self, lexicon: Lexicon, passages: Passages) -> None:
        self._lexicon, self._passages = lexicon, passages

    def matrix(self, blocks: Sequence[str]) -> Floats:
        """A row for each token: the blocks side by side, and then `punctuation`."""
        columns = [getattr(self, name) for name in (*blocks, "punctuation")]
        return np.concatenate(columns, axis=1, dtype=np.float32)

    @lazy
    def embedding(self) -> Floats:
        """The word's skip-gram vector."""
        return self._lexicon.vocabulary.embed(self._passages)

    @lazy
    def dictionary(self) -> Floats:
        """Whether the dictionary has the word, and whether it stands in a whole term."""
        flags = self._listed[:, 1]
        return _columns(flags & dictionary.WORD > 0, flags & ~np.uint8(dictionary.WORD) > 0)

    @lazy
    def length(self) -> Floats:
        """The number of characters."""
        tokens, at = self._passages.tokens, self._passages.at
        return _columns(np.minimum(tokens.end[at] - tokens.start[at], 20) / 5 - 1)

    @lazy
    def position(self) -> Floats:
        """How far into the post the word is, and how near to its start and to its end."""
        before, size = self._passages.place, self._passages.sizes[self._passages.passage]
        near = np.maximum(1 - _columns(before, size - before) / _NEAR, 0)
        return _columns(before / size, *near.T)

    @lazy
    def pos(self) -> Floats:
        """The probability of each part of speech."""
        return self._lexicon.taggers["pos"](self.matrix(LEARNED["pos"]), self._passages)

    @lazy
    def entity(self) -> Floats:
        """The probability that the word starts or continues each type of medical entity."""
        return self._lexicon.taggers["entity"](self.matrix(LEARNED["entity"]), self._passages)

    @lazy
    def abbreviation(self) -> Floats:
        """Whether the word is a listed shortening, and whether it is written as an acronym."""
        listed = load_language(self._passages.tokens.language).shortenings
        shortened = np.array([fold(word) in listed for word in self._passages.spellings()])
        return _columns(shortened, self.shape[:, 0])

    @lazy
    def centrality(self) -> Floats:
        """The word's weighted PageRank among the post's distinct words, less their mean of 1."""
        scores = np.empty((len(self._passages), 1), np.float32)
        for at in self._passages.slices:
            _, first, word = np.unique(self._passages.form[at], True, True)
            scores[at, 0] = page_rank(self.embedding[at][first])[word]
        return 4 * (scores - 1)

    @lazy
    def stickiness(self) -> Floats:
        """The word's PMI with the word before it, and with the word after it."""
        pmi = self._lexicon.vocabulary.stickiness(self._passages) / 4
        return _columns(pmi[:-1], pmi[1:])

    @lazy
    def terms(self) -> Floats:
        """The types of the dictionary's terms that start at, cover and end at the word."""
        return _TYPE_BITS.take(self._listed, axis=0).reshape(len(self._passages), -1)

    @lazy
    def shape(self) -> Floats:
        """Whether the word is a symbol, capitalised, a number, and a stop word.

        Capitals count for nothing in a post that is mostly written in them.
        """
        passages = self._passages
        kind = passages.tokens.kind[passages.at]
        symbol, capitalised = kind == Kind.SYMBOL, kind == Kind.CAPITALISED
        large = np.add.reduceat(symbol | capitalised, passages.bounds[:-1], dtype=np.intp)
        telling = (4 * large < 3 * passages.sizes)[passages.passage]
        stop = passages.tokens.stop[passages.at]
        return _columns(symbol & telling, capitalised & telling, kind == Kind.NUMBER, stop)

    @lazy
    def repeats(self) -> Floats:
        """How often the post has the word, and has it before the same next word."""
        passages = self._passages
        word = passages.form + passages.passage.view(np.uint64)
        pair = word * np.uint64(3)
        pair[:-1] += passages.form[1:] * ~passages.cut[1:-1]
        counts = np.log(_frequencies(np.concatenate((word, pair))), dtype=np.float32)
        length = (np.log(passages.sizes / _NEAR) / 2)[passages.passage]
        return _columns(counts[: len(word)], counts[len(word) :] * ~passages.cut[1:], length)

    @lazy
    def punctuation(self) -> Floats:
        """The marks before and after the word."""
        marks = np.empty((len(self._passages), 2), np.uint8)
        marks[:, 1] = self._passages.marks
        marks[1:, 0] = marks[:-1, 1]
        marks[self._passages.bounds[:-1], 0] = 1
        return _BITS.take(marks, axis=0).reshape(len(marks), -1)

    @lazy
    def _listed(self) -> Integers:
        return dictionary.look_up(self._lexicon.dictionary, self._passages)


def page_rank(vectors: Floats) -> Floats:
    """WS(i) = (1 - d) + d Σ_j WS(j) w(j, i) / Σ_k w(j, k); w is the cosine, unless negative."""
    unit = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    weights = np.maximum(unit @ unit.T, 0)
    np.fill_diagonal(weights, 0)
    system = weights * (-DAMPING / np.maximum(weights.sum(axis=1), 1e-6))
    np.fill_diagonal(system, 1)
    return np.linalg.solve(system, np.full(len(system), 1 - DAMPING, np.float32))


def _frequencies(keys: Integers) -> Integers:
    order = keys.argsort()
    bounds = run_bounds(keys[order])
    sizes = bounds[1:] - bounds[:-1]
    counts = np.empty(len(keys), np.intp)
    counts[order] = sizes.repeat(sizes)
    return counts


def _columns(*columns: NDArray[Any]) -> Floats:
    return np.array(columns, np.float32).T
