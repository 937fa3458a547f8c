"""Threads that share one Extractor."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import medkey

TEXTS = [
    "Warfarin raises the bleeding risk of patients with atrial fibrillation (AF) in cohort {}.",
    "I have had chest pain and no fever since I took ibuprofen, code {}. What should I do?",
    "Dok, sudah 3 hari saya nyeri dada tapi tidak demam. Apa obat {} aman?",
]


@pytest.fixture
def _eager_switching():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.usefixtures("_eager_switching")
@pytest.mark.parametrize("method", ["auto", "hybrid", "rake", "crf", "weighted-bilstm"])
def test_threads_get_what_one_thread_gets(method):
    # Each text has a word that no thread has met, so they all write to the caches.
    texts = [text.format(f"zq{method[:3]}{letter}x") for letter in "abcdefgh" for text in TEXTS]
    texts = [medkey.Document(str(n), body=text, origin="post") for n, text in enumerate(texts)]
    shared = medkey.Extractor(method)
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda n: list(shared.extract_many(texts[n::12])), range(12)))
    expected = list(medkey.Extractor(method).extract_many(texts))
    assert found == [expected[n::12] for n in range(12)]
    assert any(expected)
