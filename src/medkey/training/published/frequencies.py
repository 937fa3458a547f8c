"""Counting the documents that hold each phrase."""

from collections.abc import Callable, Sequence

import numpy as np

from medkey.arrays import Hashes, Indices
from medkey.documents import Document
from medkey.ranking.candidates import Candidates
from medkey.ranking.frequencies import Frequencies
from medkey.ranking.words import Words
from medkey.training.trained import Progress, Trained, in_batches

MOST_ENTRIES = 200_000
_MERGE_AT = 1 << 21  # hashes


def count(
    documents: Sequence[Document],
    phrases: Callable[[Words], Candidates],
    least: int,
    progress: Progress,
    language: str = "en",
) -> tuple[Frequencies, int]:
    """The frequencies of the phrases in at least `least` documents, and the least that was kept.

    That is higher than `least` if the table would have more than MOST_ENTRIES.
    """
    keys, counts = np.empty(0, np.uint64), np.empty(0, np.intp)
    waiting: list[Hashes] = []
    size = 0
    for batch in in_batches(documents, "Counting document frequencies", progress):
        waiting.append(phrases(Words.of(batch, language)).key)
        size += len(waiting[-1])
        if size > max(_MERGE_AT, len(keys)):
            keys, counts = _merge(keys, counts, waiting)
            waiting, size = [], 0
    keys, counts = _merge(keys, counts, waiting)
    if len(counts) > MOST_ENTRIES:
        least = max(least, int(np.sort(counts)[-MOST_ENTRIES - 1]) + 1)
    return Frequencies.of(len(documents), keys[counts >= least], counts[counts >= least]), least


def as_model(frequencies: Frequencies, least: int, things: str, language: str) -> Trained:
    """A model that holds the frequencies alone."""
    return Trained(
        {"language": language, "documents": frequencies.documents},
        {"frequencies": frequencies.entries},
        f"- The document frequencies of the {len(frequencies):,} {things} that occur in at least"
        f" {least} of {frequencies.documents:,} documents, by the hash of their stems.",
    )


def learn_words(documents: Sequence[Document], progress: Progress, language: str = "en") -> Trained:
    """The model of `kpminer`, which is also half of that of `hybrid`."""
    # An unseen word counts as seen once, so the words seen once need no entry.
    return as_model(*count(documents, Words.vocabulary, 2, progress, language), "words", language)


def _merge(keys: Hashes, counts: Indices, waiting: list[Hashes]) -> tuple[Hashes, Indices]:
    merged, totals = np.unique(np.concatenate([keys, *waiting]), return_counts=True)
    totals[merged.searchsorted(keys)] += counts - 1
    return merged, totals
