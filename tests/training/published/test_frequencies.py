import numpy as np
import pytest

from medkey import Document
from medkey.ranking.frequencies import Frequencies
from medkey.ranking.words import Words
from medkey.training.published import frequencies
from medkey.training.trained import quiet

# More than a batch. "gene0" is in every document, "gene1" in every second, and so on.
DOCUMENTS = [
    Document(body=" ".join(f"gene{k}" for k in range(4) if n % (k + 1) == 0) + " gene0")
    for n in range(1200)
]


def counted():
    table, least = frequencies.count(DOCUMENTS, Words.vocabulary, 2, quiet)
    asked = Words.of([Document(body=f"gene{k}") for k in range(5)], "en").vocabulary()
    return table[asked.key].tolist(), least


@pytest.mark.parametrize("merge_at", [1, 10**6])
def test_each_document_counts_once(monkeypatch, merge_at):
    monkeypatch.setattr(frequencies, "_MERGE_AT", merge_at)
    assert counted() == ([1200, 600, 400, 300, 0], 2)


def test_a_full_table_keeps_the_commonest(monkeypatch):
    monkeypatch.setattr(frequencies, "MOST_ENTRIES", 2)
    assert counted() == ([1200, 600, 0, 0, 0], 401)


@pytest.mark.parametrize("stored", [[], [1 << 40]])
def test_no_hash_is_found_by_mistake_at_either_end(stored):
    table = Frequencies.of(9, np.array(stored, np.uint64), np.full(len(stored), 5))
    assert table[np.array([0, 1 << 41, 2**64 - 1], np.uint64)].tolist() == [0, 0, 0]
