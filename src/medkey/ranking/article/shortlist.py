"""Each text's best phrases by the screen, with all that the judge sees of them."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from medkey.arrays import Floats, Indices
from medkey.ranking.article.corpus import VECTOR
from medkey.ranking.article.pool import CORE, MEASURES, STRIDE, Pool
from medkey.ranking.article.survey import LONGEST_PHRASE

SIZE = 32
WORDS = 4  # the first two and the last two, which coincide in a short phrase
RELATIVES = WORDS + 4  # its words, and the phrase one token shorter or longer at either end
NUMBERS = len(MEASURES) + RELATIVES * CORE
# How one phrase's words stand to another's.
APART, OVERLAPPING, WITHIN, AROUND, SAME, PADDING = RELATIONS = range(6)
DISTANCES = 8
ABSENT = -80.0
"""The screen's score for a place on the shortlist that no phrase fills."""


def _tabulate_relatives() -> tuple[Indices, Indices]:
    """By a phrase's length: where its words are from its first, and its relatives in the grid."""
    words, cells = [], []
    for length in range(LONGEST_PHRASE + 1):
        places = [min(max(at, 0), length - 1) for at in (0, 1, length - 2, length - 1)]
        runs = [(1, length - 1), (0, length - 1), (-1, length + 1), (0, length + 1)]
        words.append(places)
        cells.append([(at + 1) * STRIDE + n for at, n in [(at, 1) for at in places] + runs])
    return np.array(words).T.copy(), np.array(cells).T.copy()


def _tabulate_relations() -> NDArray[np.int32]:
    """By the bits that two phrases share, and the bits of each."""
    shared, own, other = np.ogrid[:_BIT_COUNTS, :_BIT_COUNTS, :_BIT_COUNTS]
    cases = [other == 0, (shared == own) & (shared == other), shared == own, shared == other]
    relations = [PADDING, SAME, WITHIN, AROUND, OVERLAPPING]
    return np.select([*cases, shared > 1], relations, APART).astype(np.int32) * DISTANCES


# A word is two bits out of 64, and a phrase is the bits of its words.
_BIT_COUNTS = 2 * WORDS + 1
_SHARED_STRIDE = np.uint16(_BIT_COUNTS**2)
_BITS = np.array([1 << a | 1 << b for a in range(32) for b in range(32, 64)], np.uint64)
_WORD_PLACES, _RELATIVE_CELLS = _tabulate_relatives()
_RELATION = _tabulate_relations()
# By how far apart two phrases first occur: overlapping, adjacent, one token between, and so on.
_DISTANCE = np.array([0, 1, 2, 3, 3, *[4] * 4, *[5] * 8, *[6] * 24, 7], np.int32)


def shortlist(pool: Pool, scores: Floats) -> Indices:
    """Each text's SIZE best rows, best first, and -1 where it has fewer.

    Args:
        scores: The screen's, with ABSENT for a row that is not eligible.
    """
    bounds = pool.table.document_bounds.tolist()
    rows = np.empty((len(bounds) - 1, SIZE), np.intp)
    rows[:] = -1
    falling = -scores
    for text, (start, end) in enumerate(pairwise(bounds)):
        best = falling[start:end].argsort()[:SIZE]
        rows[text, : len(best)] = best + start
    rows[scores[rows] == ABSENT] = -1
    return rows


def evidence(pool: Pool, rows: Indices, scores: Floats) -> dict[str, NDArray[Any]]:
    """The judge's inputs, with a line for each place on each shortlist.

    `words` are rows of the word vectors. A line of `relations` has a column for each place on the
    same shortlist.
    """
    table, tokens = pool.table, pool.survey.tokens
    rows = rows.ravel()
    filled = rows >= 0
    first, length = table.first[rows], table.length[rows]
    relatives = pool.grid[_RELATIVE_CELLS.take(length, axis=1) + first * STRIDE]
    cores = pool.measures[:CORE].take(relatives, axis=1).reshape(-1, len(rows))
    numbers = np.concatenate((pool.measures.take(rows, axis=1), cores))

    # A short form has the words of its long form.
    partner = pool.partner[rows]
    spelled = np.where(table.length[partner] > length, partner, rows)
    places = _WORD_PLACES.take(table.length[spelled], axis=1) + table.first[spelled]
    bits = np.bitwise_or.reduce(_BITS.take((tokens.stem[places] >> 54).view(np.intp))) * filled
    own, other = bits.reshape(-1, SIZE, 1), bits.reshape(-1, 1, SIZE)
    counts = np.bitwise_count(own) * _BIT_COUNTS + np.bitwise_count(other)
    relations = _RELATION.take(np.bitwise_count(own & other) * _SHARED_STRIDE + counts)
    lead = first.reshape(-1, SIZE, 1) - (first + length - 1).reshape(-1, 1, SIZE)
    relations += _DISTANCE.take(np.maximum(lead, lead.swapaxes(1, 2)), mode="clip")
    return {
        "numbers": numbers.T,
        "screened": np.where(filled, scores[rows], np.float32(ABSENT))[:, None],
        "words": pool.facts[relatives[:WORDS].T, VECTOR],
        "relations": relations.reshape(-1, SIZE),
    }
