"""The type of a name that no vocabulary has, from its spelling, its head and the words around it.

    P(type | phrase) = softmax(Σ W[hash(feature)])

Sixteen features are hashed into the rows of one matrix.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from medkey.arrays import Floats, Integers
from medkey.meaning import bundled
from medkey.meaning.linking import LONGEST_PHRASE
from medkey.text.hashing import ALL_BITS
from medkey.text.language import load_language
from medkey.text.tokens import Tokens

ROW_BITS = 16
SCALE = 16
"""The weights are stored in bytes, as multiples of one over this."""
SURE = 0.75
"""A type that is less likely than this is not given."""

# Which value of `_values` each feature is, and how many of its bytes count.
_FEATURES = [(0, 2), (0, 3), (0, 4), (0, 5), (0, 7), (1, 3), (1, 5), (2, 3)]
_FEATURES += [(column, 8) for column in range(3, 11)]
_LAST_THREE = (1 << 24) - 1
_COLUMNS = np.array([column for column, _ in _FEATURES])
_MASKS = np.array([ALL_BITS >> 64 - 8 * size for _, size in _FEATURES], np.uint64)
_SALTS = np.arange(1, len(_FEATURES) + 1, dtype=np.uint64) * np.uint64(0xD1B54A32D192ED03)
_MIXER, _SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(64 - ROW_BITS)


def guess(tokens: Tokens, head_last: bool, phrases: Sequence[Sequence[int]]) -> list[int]:
    """The type of each phrase, given as its tokens; NO_TYPE where none is likely."""
    chances = probabilities(_weights(tokens.language), features(tokens, head_last, phrases), SCALE)
    types: list[int] = (chances >= SURE).argmax(axis=1).tolist()
    return types


def probabilities(weights: Integers | Floats, rows: Integers, scale: float = 1) -> Floats:
    """For each phrase's rows of the matrix, how likely each type is."""
    odds: Floats = np.exp(weights.take(rows, axis=0).sum(axis=1) / scale)
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def features(tokens: Tokens, head_last: bool, phrases: Sequence[Sequence[int]]) -> Integers:
    """Each phrase's rows of the matrix."""
    values = np.array(_values(tokens, head_last, phrases), np.uint64).reshape(len(phrases), -1)
    return (((values.take(_COLUMNS, axis=1) & _MASKS) + _SALTS) * _MIXER >> _SHIFT).view(np.intp)


def _values(tokens: Tokens, head_last: bool, phrases: Sequence[Sequence[int]]) -> list[int]:
    """The values of each phrase, end to end."""
    text, start, end = tokens.text, tokens.start.data, tokens.end.data
    form, stop, kind = tokens.form.data, tokens.stop.data, tokens.kind.data
    bounds, document = tokens.bounds.data, tokens.document.data
    values: list[int] = []
    for phrase in phrases:
        first = phrase[0]
        last, second, third, ending = phrase[-1], 0, 0, 0
        words = _words(phrase, stop, head_last) if len(phrase) > 1 else phrase
        if len(words) > 1:
            far, second = words[-1], form[words[1]]
            ending = _spelling(text[start[far] : end[far]], tokens.language)[0] & _LAST_THREE
            third = form[far] if len(words) > 2 else 0
        head = words[0]
        tail, lead, usage = _spelling(text[start[head] : end[head]], tokens.language)
        low, high = bounds[document[first]], bounds[document[first] + 1]
        values += (
            tail,
            lead,
            ending,
            form[head],
            second,
            third,
            kind[head] << 8 | min(len(phrase), 4),
            usage << 1 | (len(words) == 1),
            form[first - 1] if first > low else 0,
            form[first - 2] if first > low + 1 else 0,
            form[last + 1] if last + 1 < high else 0,
        )
    return values


@lru_cache(maxsize=1 << 13)
def _spelling(written: str, language: str) -> tuple[int, int, int]:
    """A word's last seven bytes, its first five, and how common it is."""
    word = written.lower()
    encoded, usage = word.encode("utf-8", "replace"), load_language(language).usage(word)
    return int.from_bytes(encoded[-7:]), int.from_bytes(encoded[:5], "little"), usage.bit_length()


def _words(phrase: Sequence[int], stop: memoryview, head_last: bool) -> Sequence[int]:
    """The head of a phrase, and then the words that modify it. "Loss" heads "loss of smell"."""
    words = []
    for token in phrase[:LONGEST_PHRASE]:
        if not stop[token]:
            words.append(token)
        elif head_last and words:
            break
    return (words[::-1] if head_last else words) or phrase[:1]


@cache
def _weights(language: str) -> Integers:
    return bundled.array(f"types-{language}")
