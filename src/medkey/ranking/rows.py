"""Comparing a row of a candidate table with the other rows of its text."""

import numpy as np

from medkey.arrays import Floats, Indices, Mask
from medkey.ranking.candidates import Candidates


def per_text(table: Candidates, counted: Mask | Indices) -> Indices:
    """For each text, the sum of a whole number over its rows."""
    return np.bincount(table.document, counted, len(table.tokens.sizes)).astype(np.intp)


def share_of_largest(table: Candidates, values: Floats) -> Floats:
    """Each row's value, which is not negative, divided by the largest in its text."""
    largest = np.full(len(table.tokens.sizes), np.finfo(np.float64).tiny)
    np.maximum.at(largest, table.document, values)
    shares: Floats = values / largest.take(table.document)
    return shares


def repeated(table: Candidates, eligible: Mask, times: int, enough: int) -> Indices:
    """The eligible rows that occur so many `times`.

    In a text where that leaves fewer than `enough`, the demand falls until it does not, or to one.
    """
    least = np.ones(len(table.tokens.sizes), np.intp)
    for demand in range(2, times + 1):
        least += per_text(table, eligible & (table.count >= demand)) >= enough
    return (eligible & (table.count >= least.take(table.document))).nonzero()[0]
