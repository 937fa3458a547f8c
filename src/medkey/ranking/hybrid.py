"""The hybrid method of Kamal Sarkar (2013), for keyphrases of medical articles.

Candidates are the runs of words between punctuation, stop words and common verbs, and the shorter
runs within them, of at most five words (section 3.2). With PF a phrase's number of occurrences,

    SCORE_pf*idf = PF · log(N / DF)    for one word,
                   PF · log N          for more                                               (1)

    SCORE = α · SCORE_pf*idf + (1 − α) · SCORE_D                                              (3)

where SCORE_D is equation 2, in `glossary`. A candidate must first occur among the first 120
phrases, and occur twice or have a SCORE_D above a threshold (section 5).
"""

import math
from numbers import Integral, Real

import numpy as np

from medkey.arrays import Indices, Mask
from medkey.errors import UsageError
from medkey.ranking.candidates import Candidates
from medkey.ranking.entries import Ranking
from medkey.ranking.frequencies import Frequencies
from medkey.ranking.glossary import LONGEST, Glossary, Phrases, read_phrases
from medkey.ranking.rows import per_text, share_of_largest
from medkey.ranking.words import WordRanker, Words
from medkey.storage import Model
from medkey.text.language import load_language
from medkey.text.tokens import tokenize

SCALINGS = ("none", "max")


def candidates(
    words: Words, barred: Mask, long_runs: bool = True, number_parts: bool = True
) -> tuple[Candidates, Indices]:
    """The candidates, and the position of each: 1 + the phrases before the run that first holds it.

    Args:
        barred: The words that end a run.
        long_runs: Whether a run of over five words still yields the shorter ones within it.
        number_parts: Whether the phrases that are numbered are those of step 2, or the runs alone.
    """
    runs = words.between(barred)
    if not long_runs:
        runs = runs.where(runs.sizes <= LONGEST)
    grams, owner = runs.ngrams(LONGEST)
    table = words.table(grams)
    numbered = runs.first.take(owner) if number_parts else runs.first
    home = runs.first.take(runs.after.searchsorted(words.first_runs(table).first, side="right"))
    earlier = numbered.searchsorted(words.bounds).take(table.document)
    return table, numbered.searchsorted(home) - earlier + 1


class HybridRanker(WordRanker):
    """Sarkar's method.

    Args:
        alpha: The weight of PF×IDF against the glossary, from 0 to 1.
        cutoff: A candidate must first occur within this many phrases.
        glossary: Phrases to use in place of the model's glossary.
        scaling: "none" mixes the two scores as they are; "max" first divides each by its largest
            value in the text.
        threshold: The SCORE_D that a phrase seen once must exceed.
    """

    method = "hybrid"
    settings = ("alpha", "cutoff", "glossary", "scaling", "threshold")

    # Where the paper is silent. `benchmarks/sarkar.py --part choices` measures alternatives.
    base = 2.0
    unseen = 0.0
    long_runs = True
    number_parts = True

    def __init__(
        self,
        model: Model,
        alpha: float = 0.6,
        cutoff: int = 120,
        glossary: Phrases | None = None,
        scaling: str = "none",
        threshold: float = 0.5,
    ) -> None:
        _check(alpha, cutoff, scaling, threshold)
        self.alpha, self.cutoff, self.threshold = float(alpha), int(cutoff), float(threshold)
        self.scaling = scaling
        super().__init__(model)
        self.verbs = tokenize(sorted(load_language(self.language).words("verbs")), self.language)
        self.frequencies = Frequencies.load(model)
        if glossary is None:
            self.glossary = Glossary(model.array("glossary"), model.array("weights"))
        else:
            self.glossary = Glossary.of(read_phrases(glossary), self.language)

    def score(self, words: Words) -> Ranking:
        barred = words.stop | words.among(self.verbs)
        table, position = candidates(words, barred, self.long_runs, self.number_parts)
        early = (position <= self.cutoff).nonzero()[0]
        table, position = table.take(early), position.take(early)
        runs = words.first_runs(table)

        idf = self.frequencies.idf(table.key, runs.sizes) / math.log2(self.base)
        pf_idf = table.count * idf
        domain = self.glossary.score(words, table.hasher, runs, self.unseen)
        kept = (table.count >= 2) | (domain > self.threshold)
        kept |= (per_text(table, kept) == 0).take(table.document)  # a short text keeps them all

        first, second = pf_idf * kept, domain * kept
        if self.scaling == "max":
            first, second = share_of_largest(table, first), share_of_largest(table, second)
        first, second = self.alpha * first, (1 - self.alpha) * second
        parts = {
            "position": position.astype(np.float64),
            "idf": idf,
            "pf*idf": pf_idf,
            "glossary": domain,
            "from pf*idf": first,
            "from glossary": second,
        }
        return Ranking(table, np.where(kept, first + second, np.nan), parts)


def _check(alpha: object, cutoff: object, scaling: object, threshold: object) -> None:
    if not _within(alpha, 0, 1):
        raise UsageError(f"alpha must be a number from 0 to 1, not {alpha!r}")
    if not (isinstance(cutoff, Integral) and _within(cutoff, 1, math.inf)):
        raise UsageError(f"cutoff must be a whole number of at least 1, not {cutoff!r}")
    if scaling not in SCALINGS:
        raise UsageError(f"unknown scaling {scaling!r}; choose {' or '.join(SCALINGS)}")
    if not _within(threshold, 0, math.inf):
        raise UsageError(f"threshold must be a number of at least 0, not {threshold!r}")


def _within(value: object, low: float, high: float) -> bool:
    if isinstance(value, bool) or not isinstance(value, Real):
        return False
    return bool(value <= high and not value < low)
