"""Choosing the belief above which a span is shown."""

from collections.abc import Sequence

import numpy as np

from medkey.arrays import Floats
from medkey.documents import Document
from medkey.evaluation.matching import distinct_keys
from medkey.tagging import phrases
from medkey.tagging.decoding import WIDEST, Proposals
from medkey.tagging.passages import passages_of
from medkey.text.tokens import Tokens, tokenize

THRESHOLDS = (0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5)


def tokens_of(posts: Sequence[Document], language: str) -> Tokens:
    """The posts' tokens, as one batch."""
    return tokenize([post.text for post in posts], language)


def proposed(tokens: Tokens, beliefs: Floats) -> Proposals:
    """The allowed spans that may pass a threshold, given a belief for each token and width."""
    allowed = np.concatenate([passages.allowed(WIDEST) for passages in passages_of(tokens)])
    start, width = (allowed & (beliefs >= THRESHOLDS[0] / 2)).nonzero()
    belief = beliefs[start, width].astype(np.float64)
    return Proposals(start, start + width + 1, belief, belief)


def best_threshold(
    posts: Sequence[Document], tokens: Tokens, proposals: Proposals
) -> tuple[float, float]:
    """The one of THRESHOLDS with the best exact-match F1, and that F1."""
    wanted = [set(distinct_keys(post.keyphrases)) for post in posts]

    def f1(threshold: float) -> float:
        chosen = phrases.choose(tokens, proposals, threshold, ())
        found = [distinct_keys(phrase.text for phrase in own) for own in chosen]
        right = sum(len(keys.intersection(own)) for keys, own in zip(wanted, found, strict=True))
        return 2 * right / sum(map(len, [*wanted, *found]))

    return max(((each, f1(each)) for each in THRESHOLDS), key=lambda pair: pair[1])
