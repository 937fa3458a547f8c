"""Precision, recall and F1, among each document's first k phrases and over its whole list.

As in Sarkar (2013), *keys* is the number of the authors' keywords among the first k phrases.
Precision is keys / k, even for a shorter list, and recall is keys / the number of keywords.

As in Saputra and others (2018), the scores of whole lists pool the phrases of all the documents.
"""

from array import array
from collections.abc import Sequence, Set

import numpy as np
from numpy.typing import NDArray

from medkey.evaluation.overlap import is_near, partial_hits

CUTOFFS = (5, 10, 15)
MEASURES = ("keys", "P", "R", "F1")
SCOPES = ("all", "present")
"""Which keywords count: every one, or those that occur in the document's text."""
WHOLE = "set"
"""The scope of whole lists, in which a post that is labelled with no keyphrase counts too."""
MATCHES = {"set": "Exact", "partial": "Partial"}
POOLED = tuple(f"{match}.{measure}" for match in MATCHES for measure in MEASURES[1:])
_NEAR_CUTOFFS = (1, 3)
NEAR_HITS = tuple(f"near.hit@{cutoff}" for cutoff in _NEAR_CUTOFFS)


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


class NearTally:
    """Whether one system's first phrases come near a keyword, in the documents that have one."""

    def __init__(self) -> None:
        self._hits = array("B")

    def add(self, keywords: Set[str], ranked: Sequence[str]) -> None:
        """Count a document, given as distinct match keys."""
        if keywords:
            first = ranked[: max(_NEAR_CUTOFFS)]
            near = [any(is_near(key, keyword) for keyword in keywords) for key in first]
            self._hits.extend(any(near[:cutoff]) for cutoff in _NEAR_CUTOFFS)

    def values(self) -> NDArray[np.float64]:
        """A row for each document and a column for each of `NEAR_HITS`."""
        return np.array(self._hits, dtype=np.float64).reshape(-1, len(NEAR_HITS))


class ListTally:
    """The counts behind the scores of one system's whole lists."""

    def __init__(self) -> None:
        self._counts = array("I")

    def add(self, keywords: Set[str], listed: Sequence[str]) -> None:
        """Count a document, given as distinct match keys."""
        exact = sum(key in keywords for key in listed)
        self._counts.extend((exact, partial_hits(keywords, listed), len(listed), len(keywords)))

    def values(self) -> NDArray[np.float64]:
        """A row for each document: exact and partial hits, phrases, and keywords."""
        return np.array(self._counts, dtype=np.float64).reshape(-1, 4)


def pooled(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """The `POOLED` scores, from rows that are each a sum or a mean of a ListTally's rows."""
    hits, (listed, wanted) = counts[:, :2, None], counts[:, 2:].T
    totals = np.column_stack([listed, wanted, (listed + wanted) / 2])[:, None]
    scores: NDArray[np.float64] = hits / np.where(totals > 0, totals, 1)
    return scores.reshape(len(counts), -1)
