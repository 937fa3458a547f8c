"""KP-Miner (El-Beltagy and Rafea, 2009), one of the two baselines of Sarkar (2013).

Candidates are the runs of words without punctuation or stop words that occur at least three times,
first within 400 words. With TF a phrase's number of occurrences,

    weight = TF · log2(N / DF)      for one word,
             TF · log2 N · B        for more,

    B = min(3, all the text's phrases / (those of several words · 2.3)).

The refinement then takes the occurrences of the best phrases from the parts of them that are also
among the best, and weighs again.
"""

import numpy as np

from medkey.arrays import Floats, Indices, Mask
from medkey.ranking.candidates import Candidates
from medkey.ranking.entries import Ranking
from medkey.ranking.frequencies import Frequencies
from medkey.ranking.rows import per_text, repeated
from medkey.ranking.selection import precedence
from medkey.ranking.words import WordRanker, Words
from medkey.storage import Model

LONGEST = 5  # words
LEAST_SEEN = 3
CUTOFF = 400  # words
ALPHA = 2.3
SIGMA = 3.0


class KPMinerRanker(WordRanker):
    """KP-Miner."""

    method = "kpminer"

    # `benchmarks/sarkar.py --part choices` measures alternatives.
    refined = 20
    """How many of the best phrases take part in the refinement."""
    enough = 10
    """A text with fewer candidates than this gets those seen twice, or else once."""
    boost_after_filters = False
    """Whether the boost counts only the phrases that are frequent and early enough."""
    boost_by_occurrence = False
    """Whether the boost counts a phrase as often as it occurs."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.frequencies = Frequencies.load(model)

    def score(self, words: Words) -> Ranking:
        every = words.table(words.between(words.stop).ngrams(LONGEST)[0])
        table = every.take(repeated(every, words.before(every) < CUTOFF, LEAST_SEEN, self.enough))
        sizes = words.first_runs(table).sizes

        factor = self._boost(words, table if self.boost_after_filters else every)
        boost = np.where(sizes > 1, factor.take(table.document), 1.0)
        idf = self.frequencies.idf(table.key, sizes)
        tf = _outside_longer(table, _best(table, table.count * idf * boost, self.refined))
        parts = {"tf": tf, "idf": idf, "boost": boost}
        return Ranking(table, np.where(tf > 0, tf * idf * boost, np.nan), parts)

    def _boost(self, words: Words, table: Candidates) -> Floats:
        """Each text's B."""
        counted = table.count if self.boost_by_occurrence else np.ones(len(table), np.intp)
        several = per_text(table, counted * (words.first_runs(table).sizes > 1))
        factor: Floats = np.minimum(SIGMA, per_text(table, counted) / (several.clip(1) * ALPHA))
        return factor


def _best(table: Candidates, weights: Floats, number: int) -> Mask:
    """Whether each row is among the best `number` of its text."""
    places: Indices = np.lexsort((precedence(table, weights), table.document)).argsort()
    return places - table.document_bounds.take(table.document) < number


def _outside_longer(table: Candidates, best: Mask) -> Floats:
    """Each row's count; that of a `best` row leaves out its occurrences within another one."""
    at = best.take(table.row).nonzero()[0]
    start, end = table.start.take(at), table.end.take(at)
    reach = np.zeros(len(table.tokens) + 1, np.intp)  # of the phrases that start before each token
    np.maximum.at(reach, start + 1, end)
    np.maximum.accumulate(reach, out=reach)
    inside = (reach.take(start) >= end) | (reach.take(start + 1) > end)
    return (table.count - np.bincount(table.row.take(at), inside, len(table))).astype(np.float64)
