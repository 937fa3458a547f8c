"""A table of terms: the hash of each, and its sense.

A sense is one number: a type in the lowest bits, flags above it, and a concept's number on top.
Zero is no sense at all. A term's exact key hashes its forms in order. Its loose key is the sum of
its words' loose values, so it ignores order, endings and words such as "of".
"""

import re
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from medkey.arrays import Hashes, Indices, Integers, find, totals
from medkey.results import TYPES, Concept
from medkey.text.hashing import RunHasher

TYPE_NAMES = (None, *TYPES)
NO_TYPE, DISEASE, SYMPTOM, DRUG, TREATMENT, TEST, ANATOMY, ORGANISM = range(len(TYPE_NAMES))
TYPE = 7

SYNONYM = 8  # it names its concept whole, and not one kind or one brand of it
ALONE = 16  # other words may give it another meaning: "stress" in "shear stress"
GENERIC = 32  # it gives a longer phrase its type, and no concept: "syndrome"
CAPITALS = 64  # it counts only as an acronym: "MI"
CUED = 128  # it counts only near certain words: "cold"
SPELLED = 256  # it counts only with what forms leave out of it: "can't sleep", "beri-beri"
WHOLE = 512  # of a phrase's sense: the term is all of the phrase
CONCEPT_SHIFT = 10
MOST_CONCEPTS = (1 << 32 - CONCEPT_SHIFT) - 1

UNSPELLED = re.compile(r"n\W?t\b|(\w{3,20})\W\w{0,3}\1|[a-z][2²]", re.IGNORECASE)
"""A contraction or a doubled word."""
_LONGEST_CASED = 3
KEY_SHIFT = np.uint64(16)
"""A table keeps the high 48 bits of a hash."""
_SIEVE_SPARSENESS = 3  # bits


class Terms:
    """A table, from its sorted keys and the sense of each.

    Attributes:
        longest: The most tokens in a term.
        concept: Gives the concept of a number, counted from 1.
    """

    def __init__(
        self, keys: Hashes, senses: Integers, longest: int, concept: Callable[[int], Concept]
    ) -> None:
        self.longest, self.concept = longest, concept
        self._keys, self._senses = keys, senses
        # Which highest bits the hash of a term may have. It spares most runs a search.
        bits = len(keys).bit_length() + _SIEVE_SPARSENESS
        self._sieve, self._shift = np.zeros(1 << bits, np.bool_), np.uint64(64 - bits)
        self._sieve[(keys >> self._shift - KEY_SHIFT).view(np.intp)] = True

    def look_up(self, hashes: Hashes) -> NDArray[np.uint32]:
        """The sense of each hash."""
        at = self._sieve.take((hashes >> self._shift).view(np.intp)).nonzero()[0]
        wanted = hashes.take(at) >> KEY_SHIFT
        order = wanted.argsort()  # a search in order stays in the processor's cache
        places, found = find(self._keys, wanted.take(order))
        senses = np.zeros(len(hashes), np.uint32)
        senses[at.take(order)] = self._senses.take(places) * found
        return senses

    def of_runs(self, forms: Hashes, loose: Hashes, start: Indices, last: Indices) -> Integers:
        """The sense of each run of words from `start` to `last`, given the words' two values."""
        end, sums, content = last + 1, totals(loose, np.uint64), loose.astype(np.bool_)
        # A loose key needs two words, and no joiner at either end.
        framed = content[start] & content[last] & (last > start)
        keys = np.array((RunHasher(forms)(start, end), (sums[end] - sums[start]) * framed))
        exactly, loosely = self.look_up(keys.ravel()).reshape(keys.shape)
        senses: Integers = np.where(exactly, exactly, loosely)
        return senses


def tabulate(hashes: Hashes, senses: Integers) -> tuple[Hashes, Integers]:
    """The keys and senses of a table. Of two terms with one hash, the earlier counts."""
    keys, first = np.unique(hashes >> KEY_SHIFT, return_index=True)
    return keys, senses[first].astype(np.uint32)


def is_acronym(term: str) -> bool:
    """Whether a term is so short that it is something else in small letters."""
    return len(term) <= _LONGEST_CASED and term.isupper() and term.isalpha()


def uninverted(heading: str) -> str:
    """The heading "Pain, Postoperative" is written "Postoperative Pain"."""
    return " ".join(reversed(heading.split(", ")))
