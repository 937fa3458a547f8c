"""Choosing the belief above which a span is shown."""

from collections.abc import Sequence

import numpy as np

from medkey.arrays import Floats
from medkey.documents import Document
from medkey.evaluation.matching import distinct_keys
from medkey.tagging import decoding, phrases
from medkey.tagging.passages import passages_of
from medkey.text.tokens import tokenize

THRESHOLDS = (0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5)


def set_f1(posts: Sequence[Document], language: str, beliefs: Floats) -> dict[float, float]:
    """The exact-match F1 at each of THRESHOLDS, given a row of beliefs for each of the tokens."""
    counts, done = np.zeros((len(THRESHOLDS), 2)), 0
    for post in posts:
        tokens, wanted = tokenize([post.text], language), set(distinct_keys(post.keyphrases))
        own = beliefs[done : done + len(tokens), :, None].astype(np.float64).repeat(2, axis=2)
        done += len(tokens)
        found = [
            decoding.from_spans(own[passages.at], passages, THRESHOLDS[0] / 2)
            for passages in passages_of(tokens)
        ]
        for row, threshold in zip(counts, THRESHOLDS, strict=True):
            chosen = phrases.choose(tokens, decoding.joined(found), threshold, ())[0]
            keys = distinct_keys(phrase.text for phrase in chosen)
            row += 2 * len(wanted.intersection(keys)), len(wanted) + len(keys)
    return dict(zip(THRESHOLDS, (counts[:, 0] / counts[:, 1]).tolist(), strict=True))
