"""Finding many hashes in a sorted table."""

import numpy as np

from medkey.arrays import Hashes, Indices, Integers, Mask, totals
from medkey.lazy import lazy

_FEW = 400  # keys, for which a binary search is quicker than the steps that avoid it


class Table:
    """Sorted hashes, at least one. As they are spread evenly, a key's high bits say where it is."""

    def __init__(self, entries: Hashes) -> None:
        self.entries = entries
        self._bits = len(entries).bit_length() + 1

    def places(self, keys: Hashes) -> Indices:
        """For each key the place of the first entry that is no less, or else of the last."""
        inner = self.entries[:-1]
        if len(keys) <= _FEW:
            return inner.searchsorted(keys)
        places = self._starts.take(self._slots(keys)).astype(np.intp)
        short = (self.entries.take(places) < keys).nonzero()[0]
        places[short] += 1
        short = short[self.entries.take(places[short], mode="clip") < keys[short]]
        places[short] = inner.searchsorted(keys[short])
        return places

    def find(self, keys: Hashes) -> tuple[Indices, Mask]:
        """The keys' `places`, and whether each is there."""
        places = self.places(keys)
        return places, self.entries.take(places) == keys

    def nearest(self, keys: Hashes) -> Hashes:
        """The entries at the keys' `places`."""
        return self.entries.take(self.places(keys))

    def _slots(self, keys: Hashes) -> Indices:
        return (keys >> np.uint64(64 - self._bits)).view(np.intp)

    @lazy
    def _starts(self) -> Integers:
        counts = np.bincount(self._slots(self.entries[:-1]), minlength=1 << self._bits)
        return totals(counts, np.int32)
