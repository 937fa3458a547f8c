"""Counting the corpus table of the `article` method."""

import numpy as np

from medkey.arrays import Hashes, Integers, Mask, run_bounds
from medkey.ranking.article.corpus import COLUMNS, COUNTS, MESH, Corpus, buckets_of, slots_of
from medkey.ranking.article.survey import BODY, TITLE, Survey
from medkey.training.keywords import Keywords

_MOST = np.iinfo(np.uint16).max
_ARTICLES, _LEAD, _KEYWORD = map(COUNTS.index, ("articles", "in lead", "keyword"))
_LOAD = 0.9


def own_counts(survey: Survey, keywords: Keywords) -> Mask:
    """What each row of a survey adds to the corpus's COUNTS."""
    table = survey.table
    left, right = survey.sides
    in_lead = survey.zone[table.start] < BODY
    alone = (left[table.start] > 1) & (right[table.end] > 1)
    lead, title = survey.zone[table.first] < BODY, survey.zone[table.first] == TITLE
    repeated = np.bincount(table.row, in_lead, len(table)) >= 3
    chosen = keywords.chosen(table)
    columns = {
        "articles": np.ones(len(table), np.bool_),
        "chosen": chosen,
        "in lead": lead,
        "chosen in lead": chosen & lead,
        "inside a keyword": keywords.inside(table) & lead,
        "in title": title,
        "chosen in title": chosen & title,
        "repeated": repeated,
        "chosen when repeated": chosen & repeated,
        "standing alone": np.bincount(table.row, alone, len(table)) > 0,
        "keyword": keywords.exactly(table),
        "opens a keyword": keywords.opening(table),
        "closes a keyword": keywords.closing(table),
    }
    return np.stack([columns[name] for name in COUNTS], axis=1)


def without(facts: Integers, share: Mask) -> None:
    """Take one article's `share` out of rows of the corpus, as if it had not been counted.

    An article that finds itself in the counts would teach the networks to trust a leak.
    """
    counts = facts[:, :MESH]
    counts -= np.minimum(counts, share)
    counts[~_is_common(facts)] = 0


def is_counted(corpus: Corpus, survey: Survey, keywords: Keywords) -> Mask:
    """Whether each article is in the corpus, as far as counts tell: they hold all its share."""
    counted = np.ones(len(survey.marks), np.bool_)
    if len(survey.table):
        facts, share = corpus.about(survey.table.key)[:-1], own_counts(survey, keywords)
        kept = facts.any(axis=1) | share[:, _KEYWORD]
        counted[survey.table.document[kept & (facts[:, :MESH] < share).any(axis=1)]] = False
    return counted


class Tally:
    """Facts about phrases, to be summed."""

    def __init__(self) -> None:
        self._keys: list[Hashes] = []
        self._facts: list[Integers | Mask] = []

    def add(self, keys: Hashes, facts: Integers | Mask) -> None:
        """Add to the first columns of the rows for these hashes."""
        self._keys.append(keys)
        self._facts.append(facts)

    def count(self, survey: Survey, keywords: Keywords) -> None:
        """Add a batch of articles."""
        if len(survey.table):
            self.add(survey.table.key, own_counts(survey, keywords)[:, :_KEYWORD])
        listed = keywords.forms, keywords.openings, keywords.closings
        for column, keys in enumerate(listed, _KEYWORD):
            self.add(keys, np.tile(np.arange(column + 1) == column, (len(keys), 1)))

    def corpus(self) -> Corpus:
        """The sums, less the phrases that are too rare to keep. The tally is used up."""
        everything = np.concatenate(self._keys)
        order = everything.argsort()
        bounds = run_bounds(everything[order])[:-1]
        keys = everything[order[bounds]]
        facts = np.zeros((COLUMNS, len(keys)), np.uint16)
        for column, sums in enumerate(facts):
            parts = [
                part[:, column] if column < part.shape[1] else np.zeros(len(part), np.bool_)
                for part in self._facts
            ]
            values = np.concatenate(parts)[order]
            sums[:] = np.minimum(np.add.reduceat(values, bounds, dtype=np.int64), _MOST)
        self._keys, self._facts = [], []
        kept = _is_common(facts.T) & (keys != 0)
        return tabulate(keys[kept], facts.T[kept])


def tabulate(keys: Hashes, facts: Integers) -> Corpus:
    """The perfect hash table of these distinct keys, by hashing and displacing.

    The fullest buckets go first; each tries pilots until all its keys land in free slots.
    """
    size = int(len(keys) / _LOAD) + 101
    pilots = np.zeros(2 << (len(keys) // 6).bit_length(), np.uint64)
    bucket = buckets_of(keys, len(pilots))
    crowd = np.bincount(bucket)[bucket]
    corpus = Corpus(pilots, np.zeros(size, np.uint64), np.zeros((size, COLUMNS), np.uint16))
    taken = np.arange(size) == 0
    random = np.random.default_rng(0)
    for members in np.unique(crowd)[::-1]:
        waiting = (crowd == members).nonzero()[0]
        waiting = waiting[bucket[waiting].argsort(kind="stable")].reshape(-1, members)
        while len(waiting):
            tried = random.integers(0, 1 << 64, (len(waiting), 1), np.uint64)
            slots = slots_of(keys[waiting], tried, size)
            free = (~taken[slots].any(axis=1)).nonzero()[0]
            first = np.zeros(len(free) * members, np.bool_)
            first[np.unique(slots[free], return_index=True)[1]] = True
            fit = free[first.reshape(-1, members).all(axis=1)]
            placed, slots = waiting[fit], slots[fit]
            pilots[bucket[placed[:, 0]]], taken[slots] = tried[fit, 0], True
            corpus.keys[slots], corpus.facts[slots] = keys[placed], facts[placed]
            waiting = np.delete(waiting, fit, axis=0)
    return corpus


def _is_common(facts: Integers) -> Mask:
    common: Mask = (facts[:, _ARTICLES] >= 5) | (facts[:, _LEAD] >= 3)
    return common | (facts[:, _KEYWORD] > 0) | facts[:, MESH:].any(axis=1)
