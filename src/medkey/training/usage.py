"""The two files of a language that come from texts: usage counts and common pieces."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from medkey.arrays import Hashes, Records
from medkey.text.hashing import hash_word
from medkey.text.language import COUNT_BITS, Language, fold
from medkey.text.pieces import Pieces
from medkey.text.tokens import split

_COMPOUND = re.compile(r"[^\W\d_]+(?:[-\u2010\u2011][^\W\d_]+)*")
_HYPHEN = re.compile(r"[-\u2010\u2011]")
_AMID_SMALL_LETTERS = re.compile(r"(?<=[a-z,] | \()[A-Z]{2,}(?=s?(?: [a-z]|[),.;]))")
_SPACED_PAIR = re.compile(r"\b([a-z]{2,}+) (?=([a-z]{3,}+)\b)")
_LEAST_TEXTS = 3


def count_usage(texts: Iterable[str], language: Language) -> Hashes:
    """The content of a language's usage file.

    It counts the texts that have a word in small letters (alone or as the end of a compound), a
    word in capitals amid small letters, or a hyphenated pair. What only one text has is left out.
    Where spaces may be missing, it also counts the pairs of words that several texts have.
    """
    counts: Counter[str] = Counter()
    spaced: Counter[str] = Counter()
    for text in texts:
        if language.informal:
            spaced.update({" ".join(pair) for pair in _SPACED_PAIR.findall(text.lower())})
        spellings = set(_AMID_SMALL_LETTERS.findall(text))
        for compound in set(_COMPOUND.findall(text)):
            parts = _HYPHEN.split(compound)
            spellings.update(fold(part) for part in parts if part.islower())
            spellings.update(fold(f"{a}-{b}") for a, b in pairwise(parts))
        counts.update(spellings)
    counts.update({pair: count for pair, count in spaced.items() if count >= _LEAST_TEXTS})
    most = (1 << COUNT_BITS) - 1
    entries = (hash_word(s) & ~most | min(count, most) for s, count in counts.items() if count > 1)
    return np.sort(np.fromiter(entries, np.uint64))


def common_pieces(texts: Iterable[str], language: Language) -> Records:
    """The description of each word and gap that several texts have, the commonest last."""
    describer, found = Pieces(language, prepared=False), []
    for text in texts:
        framed = f"\n{text}\n"
        bounds, keys = split(framed)
        found.append(
            describer.describe(framed, bounds, keys)[np.unique(keys, return_index=True)[1]]
        )
    pieces = np.concatenate(found)
    _, first, counts = np.unique(pieces["key"], return_index=True, return_counts=True)
    order = counts.argsort(kind="stable")
    return pieces[first[order[counts[order] >= _LEAST_TEXTS]]]
