"""RAKE (Rose and others, 2010), a baseline of Saputra and others (2018).

Candidates are the runs of words between punctuation and stop words. A word's frequency is its
number of occurrences, and its degree the sum of the lengths of the candidates that they are in:

    score(candidate) = Σ degree(word) / frequency(word)

Two candidates that adjoin at least twice, with the same stop words between them, also make one
candidate, which scores their sum. The list is a third as long as the text has distinct words.
"""

import numpy as np

from medkey.ranking.entries import Ranking
from medkey.ranking.rows import per_text
from medkey.ranking.words import Runs, WordRanker, Words

LEAST_ADJOINING = 2


class RakeRanker(WordRanker):
    """RAKE. Its model only names a language."""

    method = "rake"

    def score(self, words: Words) -> Ranking:
        runs, vocabulary = words.between(words.stop), words.vocabulary()
        members, run = runs.ngrams(1)
        row = np.zeros(len(words.stop), np.intp)
        row[words.tokens.word.take(vocabulary.start) - 1] = vocabulary.row
        row = row.take(members.first)
        values = np.zeros((3, len(words.stop)))  # a stop word adds nothing
        degree = np.bincount(row, runs.sizes.take(run)).take(row)
        frequency = vocabulary.count.take(row)
        values[:, members.first] = degree / frequency, degree, frequency

        table = words.table(Runs(*np.hstack([runs, _adjoining(words, runs)])))
        members, owner = words.first_runs(table).ngrams(1)
        score, *sums = (
            np.bincount(owner, each.take(members.first), len(table)).astype(np.float64)
            for each in values
        )
        third = np.maximum(per_text(vocabulary, vocabulary.count > 0) // 3, 1)
        parts = dict(zip(("degrees", "frequencies"), sums, strict=True))
        return Ranking(table, score, parts, third.tolist())


def _adjoining(words: Words, runs: Runs) -> Runs:
    """Every occurrence of the pairs that adjoin often enough, across nothing but stop words."""
    clause = words.between(words.number).first.searchsorted(runs.first, side="right")
    pairs = words.table(Runs(runs.first[:-1], runs.after[1:]).where(clause[:-1] == clause[1:]))
    pairs = pairs.take((pairs.count >= LEAST_ADJOINING).nonzero()[0])
    return Runs(words.tokens.word.take(pairs.start) - 1, words.tokens.word.take(pairs.end - 1))
