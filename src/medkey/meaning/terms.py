"""A table of terms: the hash of each, and its sense.

A sense is one number: a type in the lowest bits, flags above it, and a concept's number on top.
Zero is no sense at all. A term's exact key hashes its forms in order. Its loose key is the sum of
its words' loose values, so it ignores order, endings and words such as "of".
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from medkey.arrays import Hashes, Integers, find
from medkey.results import TYPES, Concept
from medkey.text.hashing import ALL_BITS, POWERS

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
KEY_SHIFT = 16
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
        self._keys, self._senses = keys.data, senses.data
        # Which highest bits the hash of a term may have. It spares most runs a search.
        bits = len(keys).bit_length() + _SIEVE_SPARSENESS
        sieve, self._shift = np.zeros(1 << bits, np.bool_), 64 - bits
        sieve[(keys >> self._shift - KEY_SHIFT).view(np.intp)] = True
        self._sieve = sieve.data

    def sense(self, hashed: int) -> int:
        """The sense of one hash."""
        if not self._sieve[hashed >> self._shift]:
            return 0
        keys, key = self._keys, hashed >> KEY_SHIFT
        at = bisect_left(keys, key, 0, len(keys) - 1)
        return self._senses[at] if keys[at] == key else 0

    def look_up(self, hashes: Hashes) -> NDArray[np.uint32]:
        """The sense of each hash."""
        at = np.take(self._sieve, (hashes >> self._shift).view(np.intp)).nonzero()[0]
        at = at.take(hashes.take(at).argsort())  # a search in order stays in the processor's cache
        places, found = find(np.asarray(self._keys), hashes.take(at) >> KEY_SHIFT)
        senses = np.zeros(len(hashes), np.uint32)
        senses[at] = np.take(self._senses, places) * found
        return senses

    def within(self, forms: Sequence[int], loose: Sequence[int]) -> list[tuple[int, int, int]]:
        """The start, end and sense of every term among some words, given their two values.

        A loose key needs two words, and no joiner at either end.
        """
        hits, sense_of, size = [], self.sense, len(forms)
        for start in range(size):
            exact = loosely = 0
            for at in range(start, min(size, start + self.longest)):
                exact += forms[at] * POWERS[at - start]
                loosely += loose[at]
                sense = sense_of(exact & ALL_BITS)
                if not sense and at > start and loose[start] and loose[at]:
                    sense = sense_of(loosely & ALL_BITS)
                if sense:
                    hits.append((start, at + 1, sense))
        return hits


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
