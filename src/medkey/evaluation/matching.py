"""When two phrases count as the same keyphrase.

Sarkar (2013) compares phrases after Porter stemming. Evaluation and the labels that training
learns from both use this key.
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


def match_key(phrase: str) -> str:
    """The phrase's lower-case Porter stems, without punctuation; empty if it has no word.

    >>> match_key("Alzheimer's Diseases")
    'alzheim diseas'
    """
    folded = unicodedata.normalize("NFKC", phrase).lower()
    return " ".join([stem for stem in map(_stem, _NOT_A_WORD.split(folded)) if stem])


def distinct_keys(phrases: Iterable[str]) -> list[str]:
    """The phrases' keys in order, without repeats and without phrases that have no word."""
    return [key for key in dict.fromkeys(map(match_key, phrases)) if key]


def present_keys(keys: Iterable[str], text: str) -> set[str]:
    """The keys whose stems stand next to each other somewhere in the text."""
    stems = f" {match_key(text)} "
    return {key for key in keys if f" {key} " in stems}
