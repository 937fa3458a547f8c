"""What the common words of a few places in a text say. For most texts that settles everything.

    log-odds of an article = bias(length) + Σ weight(distinct word) / √words

A word may also be a *marker*: far commoner in one language than in any other.
"""

import re
from collections.abc import Mapping
from itertools import repeat
from math import sqrt
from typing import NamedTuple

from medkey.storage import Model

QUICK, LONG = (4, 88), (8, 256)
"""How many places a look takes in, and how many characters at each."""
LENGTHS = (2, 3, 4, 5, 6, 8, 11, 16, 24, 40, 80, 160)
"""The bounds between the classes of length, in words."""
WEIGHT_UNIT = 1 / 64

_BITS = 12
_MASK = (1 << _BITS) - 1
_CLOSING = {b".": b".$", b"?": b"?$"}
_PLAIN = re.sub(rb"[^a-z0?]", b" ", re.sub(rb"\d", b"0", bytes(range(256)).lower()))


class Glance(NamedTuple):
    """The language, where the markers leave no doubt, and the log-odds of an article."""

    language: str | None
    article: float


class CommonWords:
    """The table of common words. An entry packs four numbers, so that one sum adds them all."""

    def __init__(self, model: Model) -> None:
        words = model.array("words").tobytes().split()
        self._entries: Mapping[bytes, int] = dict(
            zip(words, model.array("entries").tolist(), strict=True)
        )
        biases: list[float] = model.parameters["biases"]
        self._biases = [biases[length_class(count)] for count in range(LENGTHS[-1] + 1)]

    def glance(self, text: str, look: tuple[int, int]) -> Glance:
        """Read a sample of the text."""
        part = sample(text, *look)
        encoded = part.encode("utf-8", "replace")
        words = plain_words(encoded)
        count, distinct = len(words), set(words)
        total = sum(map(self._entries.get, distinct, repeat(0)))
        english, indonesian = total & _MASK, total >> _BITS & _MASK
        markers = max(english, indonesian)
        against = min(english, indonesian) + (total >> 2 * _BITS & _MASK)
        language = None
        if markers > max(2, len(distinct) // 6, 4 * against) and len(encoded) < 1.06 * len(part):
            language = "en" if english > indonesian else "id"
        weight = (total >> 3 * _BITS) * WEIGHT_UNIT
        return Glance(language, self._biases[min(count, LENGTHS[-1])] + weight / sqrt(count or 1))


def entry(weight: float, english: bool, indonesian: bool, foreign: bool) -> int:
    """A word's weight, and what it is a marker of, as one number."""
    markers = english | indonesian << _BITS | foreign << 2 * _BITS
    return round(weight / WEIGHT_UNIT) << 3 * _BITS | markers


def sample(text: str, places: int, width: int) -> str:
    """The text's start, its end and places evenly between them; all of a short text."""
    if len(text) <= places * width:
        return text
    step = (len(text) - width) // (places - 1)
    return " ".join([text[at : at + width] for at in range(0, places * step, step)])


def plain_words(encoded: bytes) -> list[bytes]:
    """The runs of ASCII letters and digits (all read as 0), each "?", and how the text ends.

    A question that ends a line, as a post's title does, is one more word.
    """
    words = encoded.translate(_PLAIN).replace(b"?", b" ? ").split()
    if closing := _CLOSING.get(encoded.rstrip()[-1:]):
        words.append(closing)
    if b"?\n" in encoded or b"?\r" in encoded:
        words.append(b"?/")
    return words


def length_class(words: int) -> int:
    """Which bias a text of so many words gets."""
    return sum(words >= bound for bound in LENGTHS)
