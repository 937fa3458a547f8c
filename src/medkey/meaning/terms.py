"""A table of terms: the hash of each, and its sense.

A sense is one number: a type in the lowest bits, flags above it, and a concept's number on top.
Zero is no sense at all. A term's exact key hashes its forms in order. Its loose key is the sum of
its words' loose values, so it ignores order, endings and words such as "of".
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from medkey.arrays import Hashes, Indices, Integers, find, ranges
from medkey.results import TYPES, Concept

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


@dataclass(frozen=True)
class Terms:
    """Sorted keys, and the sense of each.

    Attributes:
        longest: The most tokens in a term.
        concept: Gives the concept of a number, counted from 1.
    """

    keys: Hashes
    senses: Integers
    longest: int
    concept: Callable[[int], Concept]

    def look_up(self, hashes: Hashes) -> NDArray[np.uint32]:
        """The sense of each hash."""
        order = hashes.argsort()  # a search in order stays in the processor's cache
        places, found = find(self.keys, hashes.take(order) >> KEY_SHIFT)
        senses = np.empty(len(hashes), np.uint32)
        senses[order] = self.senses.take(places) * found
        return senses

    def runs(self, limit: Indices) -> tuple[Indices, Indices]:
        """The start and end of every run that may be a term, given how far each start may reach."""
        first = np.arange(len(limit))
        room = np.minimum(limit - first, self.longest)
        return first.repeat(room), ranges(first + 1, room)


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
