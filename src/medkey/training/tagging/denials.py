"""Teaching `post` to list the complaints that a post denies, as "fever" in "a cough but no fever".

Labellers leave many of those out, or mark them with the negative word. The lessons are changed so
that the complaint alone is a keyphrase, which `medkey.meaning` then shows as denied.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import compress, pairwise

import numpy as np

from medkey.arrays import Floats
from medkey.documents import Document
from medkey.meaning.negation import denied
from medkey.tagging.decoding import WIDEST
from medkey.tagging.passages import Passages
from medkey.text.hashing import RunHasher
from medkey.text.tokens import tokenize

_TYPES = ("disease", "symptom")
_LONGEST = 3
_LEAST_POSTS = 3
_BELIEF = 0.6
_RIVAL = 0.3
"""A belief in other phrases around the complaint, as in "a lump with no pain", that keeps them."""


class Denials:
    """Knows the dictionary's complaints, and those that several of the labelled posts mark."""

    def __init__(self, terms: Mapping[str, str], posts: Iterable[Document], language: str) -> None:
        marked = Counter(
            name
            for post in posts
            for name in {post.text[a:b].lower() for a, b, kind in post.entities if kind in _TYPES}
        )
        names = [name for name, count in marked.items() if count >= _LEAST_POSTS]
        tokens = tokenize(names + [term for term in terms if terms[term] in _TYPES], language)
        plain = ~np.array(denied(tokens, list(pairwise(tokens.bounds.tolist()))))
        self._keys = RunHasher(tokens.form).between(tokens.bounds)[plain]

    def relabel(self, passages: Passages, beliefs: Floats) -> None:
        """Change the beliefs for each first token, width and one of `spans.SPAN_TASKS`."""
        start, width = passages.allowed(_LONGEST).nonzero()
        listed = np.isin(RunHasher(passages.form)(start, start + width + 1), self._keys)
        runs = zip(start[listed].tolist(), (start + width + 1)[listed].tolist(), strict=True)
        reached = 0
        for first, after in sorted(_denied(passages, runs), key=lambda run: (run[0], -run[1])):
            if first >= reached:
                _prefer(passages, beliefs, first, reached := after)


def _prefer(passages: Passages, beliefs: Floats, first: int, after: int) -> None:
    """Give a complaint the beliefs of the spans with its negator, unless it has a rival."""
    own, earlier = (first, after - first - 1), range(max(0, after - WIDEST), first)
    longer = [(a, b - a - 1) for a, b in _denied(passages, ((at, after) for at in earlier))]
    freed = np.sum([beliefs[span] for span in [*longer, own]], axis=0)
    starts = range(max(0, first - WIDEST), first + 1)
    if sum(beliefs[at, first - at :, 0].sum() for at in starts) - freed[0] < _RIVAL:
        for span in longer:
            beliefs[span] = 0
        freed[0] = max(freed[0], _BELIEF)
        beliefs[own] = np.minimum(freed, 1)


def _denied(passages: Passages, runs: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    runs, shift = list(runs), passages.at.start
    return list(compress(runs, denied(passages.tokens, [(a + shift, b + shift) for a, b in runs])))
