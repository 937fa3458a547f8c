"""A medical dictionary, as the hashes of its terms, and where a text has them."""

from collections.abc import Mapping

import numpy as np

from medkey.arrays import Hashes, Integers
from medkey.tagging.passages import Passages
from medkey.tagging.table import Table
from medkey.text.hashing import RunHasher, hash_singly
from medkey.text.tokens import tokenize

TYPES = ("disease", "symptom", "drug", "treatment", "other")
WORD = 1 << len(TYPES)
"""The flag of a word that some term has. The lower bits say of which TYPES a whole term is."""
_CONTINUED = WORD << 1
_FLAGS = np.uint64(0xFF)
_LONGEST_TERM = 8
_ANY_TYPE = WORD - 1
_OF_ONE_WORD = np.array([_ANY_TYPE, _ANY_TYPE | WORD, _ANY_TYPE], np.uint8)


def compile_terms(terms: Mapping[str, str], language: str) -> Hashes:
    """The dictionary of terms with their types: sorted hashes, each with flags as its low byte."""
    tokens = tokenize(list(terms), language)
    types = np.array([1 << TYPES.index(kind) for kind in terms.values()], np.uint8)
    hasher = RunHasher(tokens.form)
    first = tokens.bounds[tokens.document]
    kept = (tokens.sizes <= _LONGEST_TERM)[tokens.document].nonzero()[0]
    is_last = kept + 1 == tokens.bounds[tokens.document[kept] + 1]
    content = (~tokens.stop).nonzero()[0]
    keys = np.concatenate([hasher(first[kept], kept + 1), hasher(content, content + 1)])
    flags = np.full(len(keys), WORD, np.uint64)
    flags[: len(kept)] = np.where(is_last, types[tokens.document[kept]], _CONTINUED)
    entries, row = np.unique(np.append(keys & ~_FLAGS, np.uint64(0)), return_inverse=True)
    np.bitwise_or.at(entries, row[:-1], flags)
    return entries


def look_up(dictionary: Table, passages: Passages) -> Integers:
    """Three columns of flags: the terms that start at, cover, and end at each token."""
    flags = _flags(dictionary, hash_singly(passages.form))
    found = flags[:, None] & _OF_ONE_WORD
    start = np.logical_and(flags & _CONTINUED, ~passages.cut[1:]).nonzero()[0]
    hasher, end = RunHasher(passages.form), start + 2
    while len(start):
        flags = _flags(dictionary, hasher(start, end))
        if len(whole := (flags & _ANY_TYPE).nonzero()[0]):
            first, after, types = start[whole], end[whole], flags[whole] & _ANY_TYPE
            found[first, 0] |= types
            found[after - 1, 2] |= types
            for step in range(after[0] - first[0]):
                found[first + step, 1] |= types
        going = np.logical_and(flags & _CONTINUED, ~passages.cut[end])
        start, end = start[going], end[going] + 1
    return found


def _flags(dictionary: Table, hashes: Hashes) -> Integers:
    keys = hashes & ~_FLAGS
    rest = dictionary.nearest(keys) ^ keys
    return rest.astype(np.uint8) * (rest <= _FLAGS)
