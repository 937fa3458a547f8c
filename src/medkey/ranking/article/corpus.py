"""What the training articles and MeSH say about a phrase."""

from dataclasses import dataclass

import numpy as np

from medkey.arrays import Hashes, Indices, Integers
from medkey.storage import Model

COUNTS = (
    "articles",  # that hold the phrase
    "chosen",  # ... and whose authors chose it as a keyword
    "in lead",  # articles that hold it in the title or abstract
    "chosen in lead",
    "inside a keyword",  # ... and whose authors chose a longer phrase around it
    "in title",
    "chosen in title",
    "repeated",  # articles that hold it three times in the title and abstract
    "chosen when repeated",
    "standing alone",  # articles that hold it between stop words or punctuation
    "keyword",  # articles with this keyword, whether they hold it or not
    "opens a keyword",  # ... with a longer keyword that starts so
    "closes a keyword",
)
# The columns after COUNTS.
MESH = len(COUNTS)  # 0, or 1 for a synonym, or 2 for a heading
VECTOR = MESH + 1  # a word's row among the word vectors; 0 where it has none
COLUMNS = VECTOR + 1


@dataclass(frozen=True)
class Corpus:
    """A perfect hash table from a phrase's hash to its row of facts.

    A binary search would wait for memory at each of its steps; this waits three times, and for all
    the phrases of a batch at once.

    Attributes:
        pilots: For each value of a hash's leading bits, what steers those hashes to free slots.
        keys: The hash in each slot, or 0.
        facts: Each slot's COLUMNS. The first slot is empty, and stands for every unknown phrase.
    """

    pilots: Hashes
    keys: Hashes
    facts: Integers

    @classmethod
    def load(cls, model: Model) -> "Corpus":
        """The table that a model holds."""
        return cls(model.array("pilots"), model.array("keys"), model.array("facts"))

    def about(self, keys: Hashes) -> Integers:
        """The facts for each hash, and then those of an unknown phrase."""
        slots = slots_of(keys, self.pilots[buckets_of(keys, len(self.pilots))], len(self.keys))
        found = np.zeros(len(keys) + 1, np.intp)
        np.multiply(slots, self.keys[slots] == keys, out=found[:-1])
        return self.facts.take(found, axis=0)


def buckets_of(keys: Hashes, pilots: int) -> Indices:
    """Which of the pilots, whose number is a power of two, steers each hash."""
    return (keys >> (65 - pilots.bit_length())).view(np.intp)


def slots_of(keys: Hashes, pilots: Hashes, size: int) -> Indices:
    """Where its pilot steers each hash in a table of this size."""
    return ((keys ^ pilots) % size).view(np.intp)
