"""The candidate table: a row for each distinct phrase of each text, with all its occurrences.

A method says where a phrase may open and close and how far it may reach. The table of a whole
batch then comes from one sort of the phrases' hashes, with no loop over phrases in Python.
"""

from dataclasses import dataclass

import numpy as np

from medkey.arrays import Hashes, Indices, Mask, find, ranges, run_bounds, totals
from medkey.lazy import lazy
from medkey.text import links
from medkey.text.hashing import RunHasher
from medkey.text.pieces import Kind
from medkey.text.tokens import Tokens

_DOCUMENT_BITS = 10
MOST_DOCUMENTS = 1 << _DOCUMENT_BITS
"""The most texts in one table: a text's number shares 64 bits with a phrase's hash."""


@dataclass
class Candidates:
    """Rows of phrases. As `gather` gives them, they are in order of text, and of hash within it.

    Attributes:
        hasher: Hashes the runs of tokens; two runs are one phrase when their hashes are equal.
        key: Each row's hash.
        document: Each row's text.
        bounds: Where each row's occurrences start, and then their total.
        start, end: Each occurrence's first token, and the token after its last.
    """

    tokens: Tokens
    hasher: RunHasher
    key: Hashes
    document: Indices
    bounds: Indices
    start: Indices
    end: Indices

    def __len__(self) -> int:
        return len(self.key)

    @lazy
    def count(self) -> Indices:
        """How often each row occurs."""
        return self.bounds[1:] - self.bounds[:-1]

    @lazy
    def first(self) -> Indices:
        """The token at which each row first occurs."""
        return np.minimum.reduceat(self.start, self.bounds[:-1])

    @lazy
    def length(self) -> Indices:
        """Each row's number of tokens."""
        some = self.bounds[:-1]
        return self.end.take(some) - self.start.take(some)

    @lazy
    def row(self) -> Indices:
        """Each occurrence's row."""
        return np.arange(len(self)).repeat(self.count)

    @lazy
    def document_bounds(self) -> Indices:
        """Where each text's rows start, and then the number of rows."""
        return self.document.searchsorted(np.arange(len(self.tokens.bounds)))

    @lazy
    def sizes(self) -> Indices:
        """Each text's number of rows."""
        return self.document_bounds[1:] - self.document_bounds[:-1]

    def take(self, rows: Indices) -> "Candidates":
        """A table of these rows, in this order."""
        counts = self.count.take(rows)
        at = ranges(self.bounds.take(rows), counts)
        key, document = self.key.take(rows), self.document.take(rows)
        start, end = self.start.take(at), self.end.take(at)
        return Candidates(
            self.tokens, self.hasher, key, document, totals(counts, np.intp), start, end
        )

    def rows_of(self, document: Indices, key: Hashes) -> tuple[Indices, Mask]:
        """The row of each text's phrase, and whether it has one. The table must not be empty."""
        return find(self._places, _place(document, key))

    @lazy
    def _places(self) -> Hashes:
        return _place(self.document, self.key)


def gather(
    tokens: Tokens, identity: Hashes, opens: Mask, closes: Mask, limit: Indices
) -> Candidates:
    """The table of every run from a token that `opens` to one that `closes`.

    Args:
        identity: A hash for each token; runs with equal hashes are one phrase.
        limit: For each token, the first token that a phrase starting there may not include.
    """
    starts, lasts = opens.nonzero()[0], closes.nonzero()[0]
    closed = totals(closes, np.intp)
    lowest = closed.take(starts)
    choices = closed.take(limit.take(starts)) - lowest
    return group(tokens, identity, starts.repeat(choices), lasts.take(ranges(lowest, choices)) + 1)


def group(tokens: Tokens, identity: Hashes, start: Indices, end: Indices) -> Candidates:
    """The table of the given runs of tokens."""
    hasher = RunHasher(identity)
    key, document = hasher(start, end), tokens.document.take(start)
    places = _place(document, key)
    order = places.argsort()
    bounds = run_bounds(places.take(order))
    some = order.take(bounds[:-1])
    key, document = key.take(some), document.take(some)
    return Candidates(tokens, hasher, key, document, bounds, start.take(order), end.take(order))


def barriers(tokens: Tokens, barred: Mask) -> Indices:
    """For each token, the next one that is `barred` or follows punctuation."""
    blocked = tokens.link >= links.PAUSE
    blocked[:-1] |= barred
    blocked[-1] = True
    return blocked.nonzero()[0].take(blocked[:-1].cumsum())


def has_letters(tokens: Tokens) -> Mask:
    """Whether each token's compound holds a letter, as "IL-6" does and "3-5" does not."""
    letters: Mask = tokens.kind != Kind.NUMBER
    compound = tokens.word
    found = np.zeros(len(tokens) + 1, np.bool_)
    found[compound[letters]] = True
    return found.take(compound)


def _place(document: Indices, key: Hashes) -> Hashes:
    places = (document << (64 - _DOCUMENT_BITS)).view(np.uint64)
    places |= key >> _DOCUMENT_BITS
    return places
