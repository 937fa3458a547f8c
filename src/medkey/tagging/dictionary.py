"""A medical dictionary, as the hashes of its terms, and where a text has them."""

from collections.abc import Mapping

import numpy as np

from medkey.arrays import Hashes, Integers, ranges
from medkey.tagging.passages import Passages
from medkey.text.hashing import RunHasher
from medkey.text.tokens import tokenize

TYPES = ("disease", "symptom", "drug", "treatment", "other")
WORD = 1 << len(TYPES)
"""The flag of a word that some term has. The lower bits say of which TYPES a whole term is."""
_CONTINUED = WORD << 1
_FLAGS = np.uint64(0xFF)
_LONGEST_TERM = 8
_ANY_TYPE = WORD - 1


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


def look_up(dictionary: Hashes, passages: Passages) -> Integers:
    """Three columns of flags: the terms that start at, cover, and end at each token."""
    found = np.zeros((len(passages), 3), np.uint8)
    hasher, start = RunHasher(passages.form), np.arange(len(passages))
    for size in range(1, _LONGEST_TERM + 1):
        keys = hasher(start, start + size) & ~_FLAGS
        entries = dictionary.take(dictionary.searchsorted(keys), mode="clip") ^ keys
        flags = np.where(entries <= _FLAGS, entries, 0).astype(np.uint8)
        types = flags & _ANY_TYPE
        found[start, 0] |= types
        found[start + size - 1, 2] |= types
        if size == 1:
            found[:, 1] = flags & (_ANY_TYPE | WORD)
        else:
            covered = ranges(start, np.full(len(start), size))
            np.bitwise_or.at(found[:, 1], covered, types.repeat(size))
        start = start[np.logical_and(flags & _CONTINUED, ~passages.cut[start + size])]
        if not len(start):
            break
    return found
