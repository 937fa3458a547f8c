"""Keys, precision, recall and F1 among the first k phrases of each document.

As in Sarkar (2013), *keys* is the number of the authors' keywords among the first k phrases.
Precision is keys / k, even for a shorter list, and recall is keys / the number of keywords.
"""

from array import array
from collections.abc import Sequence, Set

import numpy as np
from numpy.typing import NDArray

CUTOFFS = (5, 10, 15)
MEASURES = ("keys", "P", "R", "F1")
SCOPES = ("all", "present")
"""Which keywords count: every one, or those that occur in the document's text."""


def metric_name(scope: str, measure: str, cutoff: int) -> str:
    """A name such as ``all.F1@5``."""
    return f"{scope}.{measure}@{cutoff}"


def metric_names(scope: str) -> list[str]:
    """The names of the columns of `Tally.values`."""
    return [metric_name(scope, measure, cutoff) for measure in MEASURES for cutoff in CUTOFFS]


class Tally:
    """One system's hits in one scope, at sixteen bytes a document."""

    def __init__(self) -> None:
        self._keywords = array("I")
        self._hits = array("I")

    def __len__(self) -> int:
        return len(self._keywords)

    def add(self, keywords: Set[str], ranked: Sequence[str]) -> None:
        """Count a document, given as distinct match keys; without keywords it has no score."""
        if keywords:
            right = [key in keywords for key in ranked]
            self._keywords.append(len(keywords))
            self._hits.extend(sum(right[:cutoff]) for cutoff in CUTOFFS)

    def values(self) -> NDArray[np.float64]:
        """A row for each document and a column for each metric."""
        hits = np.array(self._hits, dtype=np.float64).reshape(-1, len(CUTOFFS))
        keywords = np.array(self._keywords, dtype=np.float64)[:, None]
        cutoffs = np.array(CUTOFFS)
        return np.hstack([hits, hits / cutoffs, hits / keywords, 2 * hits / (cutoffs + keywords)])
