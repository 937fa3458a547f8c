"""In how many documents of a corpus each phrase occurs."""

from dataclasses import dataclass

import numpy as np

from medkey.arrays import Floats, Hashes, Indices
from medkey.storage import Model

_COUNT = np.uint64((1 << 24) - 1)


@dataclass(frozen=True)
class Frequencies:
    """The document frequencies of a corpus.

    Attributes:
        documents: The size of the corpus, N.
        entries: In order, each phrase's hash with its frequency in place of the low 24 bits. The
            last entry is all ones, so that every search ends on an entry.
    """

    documents: int
    entries: Hashes

    @classmethod
    def of(cls, documents: int, keys: Hashes, counts: Indices) -> "Frequencies":
        """The table that gives these counts for these hashes."""
        entries = keys & ~_COUNT | np.minimum(counts.astype(np.uint64), _COUNT - np.uint64(1))
        return cls(documents, np.append(np.sort(entries), ~np.uint64(0)))

    @classmethod
    def load(cls, model: Model) -> "Frequencies":
        """The table that a model holds."""
        if model.parameters["documents"] < 1:
            raise ValueError("a corpus has documents")
        return cls(model.parameters["documents"], model.array("frequencies"))

    def __len__(self) -> int:
        return len(self.entries) - 1

    def __getitem__(self, keys: Hashes) -> Indices:
        """Each phrase's frequency; 0 for one that the table lacks."""
        wanted = keys & ~_COUNT
        counts = self.entries.take(self.entries.searchsorted(wanted)) ^ wanted
        return np.where(counts >= _COUNT, 0, counts).astype(np.intp)

    def idf(self, keys: Hashes, sizes: Indices) -> Floats:
        """log2(N / DF), with DF = 1 for an unseen word and for a phrase of several words."""
        frequency = np.where(sizes > 1, 1, np.maximum(self[keys], 1))
        idf: Floats = np.log2(self.documents / frequency)
        return idf
