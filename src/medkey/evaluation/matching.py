"""When two phrases count as the same keyphrase.

Sarkar (2013) compares English phrases after Porter stemming. Indonesian phrases are compared as
they are written, apart from case and punctuation. Evaluation and the labels that training learns
from both use this key.
"""

import re
import threading
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import Stemmer

_NOT_A_WORD = re.compile(r"[\W_]+")
_stemmers = threading.local()  # a Stemmer must not be used by two threads at once


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    if not hasattr(_stemmers, "porter"):
        _stemmers.porter = Stemmer.Stemmer("porter", 0)
    stem: str = _stemmers.porter.stemWord(word)
    return stem


def match_key(phrase: str, language: str = "en") -> str:
    """The phrase's lower-case words, stemmed in English; empty if it has no word.

    >>> match_key("Alzheimer's Diseases"), match_key("Gatal-gatal di anus", "id")
    ('alzheim diseas', 'gatal gatal di anus')
    """
    words = _NOT_A_WORD.split(unicodedata.normalize("NFKC", phrase).lower())
    return " ".join(filter(None, map(_stem, words) if language == "en" else words))


def distinct_keys(phrases: Iterable[str], language: str = "en") -> list[str]:
    """The phrases' keys in order, without repeats and without phrases that have no word."""
    return [key for key in dict.fromkeys(match_key(p, language) for p in phrases) if key]


def present_keys(keys: Iterable[str], text: str, language: str = "en") -> set[str]:
    """The keys whose words stand next to each other somewhere in the text."""
    words = f" {match_key(text, language)} "
    return {key for key in keys if f" {key} " in words}
