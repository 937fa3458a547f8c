"""How much commoner a phrase is in some documents than in others.

Dunning (1993), "Accurate methods for the statistics of surprise and coincidence":

    G² = 2 Σ observed · ln(observed / expected)

over the four cells of: these documents or the others, with the phrase or without.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import copysign, log

from medkey import storage
from medkey.ranking.article.corpus import COUNTS, Corpus
from medkey.text.hashing import RunHasher
from medkey.text.language import Language, fold, load_language
from medkey.text.tokens import tokenize


def keyness(count: int, total: int, other_count: int, other_total: int) -> float:
    """G², with a minus sign if the phrase is commoner in the others."""
    rate = (count + other_count) / (total + other_total)
    cells = (
        (count, total * rate),
        (total - count, total * (1 - rate)),
        (other_count, other_total * rate),
        (other_total - other_count, other_total * (1 - rate)),
    )
    ratio = 2 * sum(seen * log(seen / expected) for seen, expected in cells if seen)
    return copysign(ratio, count * other_total - other_count * total)


def background(phrases: Sequence[str], language: str) -> tuple[list[int], int]:
    """How many of the texts that medkey learned a language from have each phrase, and of how many.

    Their number is not kept, so that of the texts with the commonest word stands in for it.
    """
    lexicon = load_language(language)
    if lexicon.informal:  # its usage counts come from posts too, and know pairs of words
        return _by_usage(phrases, lexicon)
    corpus = Corpus.load(storage.open_model(storage.bundled("article", language)))
    tokens = tokenize(phrases, language)
    column = COUNTS.index("articles")
    counts = corpus.about(RunHasher(tokens.form).between(tokens.bounds))[:-1, column]
    return counts.tolist(), int(corpus.facts[:, column].max())


def _by_usage(phrases: Sequence[str], lexicon: Language) -> tuple[list[int], int]:
    """A phrase of several words gets the count of its rarest pair."""
    counts = []
    for phrase in phrases:
        words = phrase.split()
        parts = [" ".join(pair) for pair in pairwise(words)] or words
        counts.append(min(max(lexicon.usage(part), lexicon.usage(fold(part))) for part in parts))
    return counts, max(*map(lexicon.usage, lexicon.stop_words), *counts)
