"""The type of a name that no vocabulary has, from its spelling, its head and the words around it.

    P(type | phrase) = softmax(Σ W[hash(feature)])

Sixteen features are hashed into the rows of one matrix.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from medkey.arrays import Floats, Integers
from medkey.meaning import bundled
from medkey.meaning.linking import LONGEST_PHRASE
from medkey.text.language import load_language
from medkey.text.tokens import Tokens

ROW_BITS = 16
SCALE = 16
"""The weights are stored in bytes, as multiples of one over this."""
SURE = 0.75
"""A type that is less likely than this is not given."""

_ALL = (1 << 64) - 1
# Which value of `_values` each feature is, and how many of its bytes count.
_FEATURES = [(0, 2), (0, 3), (0, 4), (0, 5), (0, 7), (1, 3), (1, 5), (2, 3)]
_FEATURES += [(column, 8) for column in range(3, 11)]
_COLUMNS = np.array([column for column, _ in _FEATURES])
_MASKS = np.array([_ALL >> 64 - 8 * size for _, size in _FEATURES], np.uint64)
_SALTS = np.arange(1, len(_FEATURES) + 1, dtype=np.uint64) * np.uint64(0xD1B54A32D192ED03)
_MIXER, _SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(64 - ROW_BITS)


def guess(tokens: Tokens, head_last: bool, phrases: Sequence[Sequence[int]]) -> list[int]:
    """The type of each phrase, given as its tokens; NO_TYPE where none is likely."""
    chances = probabilities(_weights(tokens.language), features(tokens, head_last, phrases), SCALE)
    types: list[int] = (chances.argmax(axis=1) * (chances.max(axis=1) >= SURE)).tolist()
    return types


def probabilities(weights: Integers | Floats, rows: Integers, scale: float = 1) -> Floats:
    """For each phrase's rows of the matrix, how likely each type is."""
    odds: Floats = np.exp(weights.take(rows, axis=0).sum(axis=1) / scale)
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def features(tokens: Tokens, head_last: bool, phrases: Sequence[Sequence[int]]) -> Integers:
    """Each phrase's rows of the matrix."""
    values = np.array(_values(tokens, head_last, phrases), np.uint64)
    return (((values[:, _COLUMNS] & _MASKS) + _SALTS) * _MIXER >> _SHIFT).view(np.intp)


def _values(
    tokens: Tokens, head_last: bool, phrases: Sequence[Sequence[int]]
) -> list[tuple[int, ...]]:
    text, start, end = tokens.text, tokens.start.data, tokens.end.data
    form, stop, kind = tokens.form.data, tokens.stop.data, tokens.kind.data
    bounds, document = tokens.bounds.data, tokens.document.data
    values: list[tuple[int, ...]] = []
    usage = load_language(tokens.language).usage
    for phrase in phrases:
        first, last = phrase[0], phrase[-1]
        words = [first]
        for token in phrase[1:LONGEST_PHRASE]:  # the head of "loss of smell" is "loss"
            if not stop[token]:
                words = [token] if stop[words[0]] else [*words, token]
            elif head_last and not stop[words[0]]:
                break
        if head_last:
            words.reverse()
        head, far = words[0], words[-1]
        written = text[start[head] : end[head]].lower()
        word = written.encode(errors="replace")
        ending = text[start[far] : end[far]][-3:].lower().encode(errors="replace")
        low, high = bounds[document[first]], bounds[document[first] + 1]
        values.append(
            (
                int.from_bytes(word[-7:]),
                int.from_bytes(word[:5], "little"),
                int.from_bytes(ending[-3:]) * (far != head),
                form[head],
                form[words[1]] if far != head else 0,
                form[far] if len(words) > 2 else 0,
                kind[head] << 8 | min(len(phrase), 4),
                usage(written).bit_length() << 1 | (far == head),
                form[first - 1] if first > low else 0,
                form[first - 2] if first > low + 1 else 0,
                form[last + 1] if last + 1 < high else 0,
            )
        )
    return values


@cache
def _weights(language: str) -> Integers:
    return bundled.array(f"types-{language}")
