"""How far a word leans to Indonesian, and to an unsupported language, rather than to English.

A lean is a log-likelihood ratio. It is looked up by the word's hash, or else guessed from the
word's character n-grams.
"""

from bisect import bisect_left
from typing import NamedTuple
from zlib import crc32

from medkey.storage import Model
from medkey.text.hashing import hash_word

UNIT = 1 / 8
GRAM_UNIT = 1 / 32
GRAM_SLOTS = 1 << 17
MOST_GUESSED = 5.5
"""Less than it takes to refuse a text, so that one misspelt or rare word never does."""

_LEAST_GUESSED = -1.0  # an unknown word that looks English is often a drug's name
_LONGEST = 24
_ZERO = 128


class Lean(NamedTuple):
    """The evidence, in nats, for each of the two alternatives to English."""

    indonesian: float
    foreign: float


class Lexicon:
    """The leans of words, and the pairs of foreign-looking words that English uses."""

    def __init__(self, model: Model) -> None:
        self._records = model.array("leans").data
        self._grams = [row.data for row in model.array("grams")]

    def lean(self, word: str) -> Lean:
        """The lean of a word in lower case."""
        if (known := self._find(word)) is not None:
            return known
        slots = gram_slots(word)
        return guessed(*(sum(map(row.__getitem__, slots)) * GRAM_UNIT for row in self._grams))

    def is_common(self, word: str) -> bool:
        """Whether a word is known, and is far commoner in English than in Indonesian."""
        known = self._find(word)
        return known is not None and known.indonesian < _LEAST_GUESSED and known.foreign <= 0

    def is_english(self, first: str, second: str) -> bool:
        """Whether two words make a term of English, as "de novo" does."""
        return self._find(f"{first} {second}") is not None

    def _find(self, term: str) -> Lean | None:
        key, records = _key(term), self._records
        rest = records[bisect_left(records, key, hi=len(records) - 1)] ^ key
        if rest >> 16:
            return None
        return Lean(((rest >> 8) - _ZERO) * UNIT, ((rest & 0xFF) - _ZERO) * UNIT)


def record(term: str, lean: Lean) -> int:
    """A term's hash, with its lean in place of the low bits."""
    indonesian, foreign = (round(value / UNIT) + _ZERO for value in lean)
    return _key(term) | indonesian << 8 | foreign


def gram_slots(word: str) -> list[int]:
    """Where the weights of a word's n-grams are."""
    marked = f"<{word[:_LONGEST]}>".encode()
    return [
        crc32(marked[at : at + size]) % GRAM_SLOTS
        for size in (2, 3, 4)
        for at in range(len(marked) - size + 1)
    ]


def guessed(indonesian: float, foreign: float) -> Lean:
    """The lean that the sums of a word's n-gram weights stand for."""
    excess = max(0.0, max(indonesian, foreign) - MOST_GUESSED)
    return Lean(max(_LEAST_GUESSED, indonesian - excess), max(_LEAST_GUESSED, foreign - excess))


def _key(term: str) -> int:
    return hash_word(term) >> 16 << 16
