"""Kea (Witten and others, 1999), one of the two baselines of Sarkar (2013).

Candidates have one to three words, hold no punctuation or number, and neither start nor end with a
stop word. Each has two features, which training cuts into intervals:

    t = occurrences / words in the text · log2((N + 1) / (DF + 1))
    d = words before the first occurrence / words in the text

Naive Bayes then gives the probability that the phrase is a keyword:

    p = P[yes] / (P[yes] + P[no]),    P[class] = P(class) · P(t | class) · P(d | class)

Of two phrases in the same intervals, the one with the higher t comes first.
"""

from dataclasses import dataclass

import numpy as np

from medkey.arrays import Floats, Indices
from medkey.ranking.candidates import Candidates
from medkey.ranking.entries import Ranking
from medkey.ranking.frequencies import Frequencies
from medkey.ranking.rows import repeated, share_of_largest
from medkey.ranking.words import WordRanker, Words
from medkey.storage import Model

LONGEST = 3  # words
LEAST_SEEN = 2
ENOUGH = 10
"""A text with fewer candidates than this also gets those seen once."""
FEATURES = ("tf*idf", "first")


def phrases(words: Words) -> Candidates:
    """Every phrase that has a candidate's shape; the corpus counts them all."""
    grams, _ = words.between(words.number).ngrams(LONGEST)
    return words.table(grams.where(~words.stop[grams.first] & ~words.stop[grams.after - 1]))


def candidates(words: Words) -> Candidates:
    """The phrases that are seen often enough to be ranked."""
    table = phrases(words)
    return table.take(repeated(table, table.count > 0, LEAST_SEEN, ENOUGH))


def features(words: Words, table: Candidates, others: Indices, documents: int) -> dict[str, Floats]:
    """FEATURES, given how many `others` of a corpus's `documents` hold each row."""
    size = np.diff(words.bounds).take(table.document)
    tf_idf = table.count / size * np.log2((documents + 1) / (others + 1))
    return dict(zip(FEATURES, (tf_idf, words.before(table) / size), strict=True))


@dataclass(frozen=True)
class Intervals:
    """A feature cut into intervals, with the keywords and other candidates counted in each."""

    cuts: list[float]
    yes: list[int]
    no: list[int]

    def __post_init__(self) -> None:
        if not len(self.yes) == len(self.no) == len(self.cuts) + 1:
            raise ValueError("n cuts make n + 1 intervals")

    def ratio(self, values: Floats) -> Floats:
        """P(value | yes) / P(value | no), with one added to every count."""
        yes, no = np.add(self.yes, 1), np.add(self.no, 1)
        ratios: Floats = (yes / yes.sum()) / (no / no.sum())
        return ratios.take(np.searchsorted(self.cuts, values))


class KeaRanker(WordRanker):
    """Kea."""

    method = "kea"

    tie_break = 1e-4
    """The most that a probability is lowered, as a share of it, to put equals in order of t."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.frequencies = Frequencies.load(model)
        self.intervals = {name: Intervals(**model.parameters[name]) for name in FEATURES}
        counts = self.intervals["first"]
        self.prior = (sum(counts.yes) + 1) / (sum(counts.no) + 1)

    def score(self, words: Words) -> Ranking:
        table = candidates(words)
        values = features(words, table, self.frequencies[table.key], self.frequencies.documents)
        t, d = (self.intervals[name].ratio(values[name]) for name in FEATURES)
        odds = self.prior * t * d
        lowered = self.tie_break * (1 - share_of_largest(table, values["tf*idf"]))
        parts = values | {"tf*idf odds": t, "first odds": d}
        return Ranking(table, odds / (1 + odds) * (1 - lowered), parts)
