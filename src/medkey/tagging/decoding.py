"""From a network's scores to the spans that it proposes."""

from collections.abc import Sequence
from math import exp
from typing import NamedTuple

import numpy as np

from medkey.arrays import Floats, Indices, totals
from medkey.tagging.passages import Passages

OUTSIDE, INSIDE, BEGIN = range(3)
LABELS = {"binary": 2, "bio": 3}
"""The paper's two labels, which cannot separate neighbouring phrases; and those with BEGIN."""
WIDEST = 12
"""The most tokens in a phrase of the span head."""


class Proposals(NamedTuple):
    """Spans of a batch's tokens, which may overlap.

    Attributes:
        belief: The probability that a span is a keyphrase with just these ends.
        score: What puts a text's phrases in order.
    """

    start: Indices
    end: Indices
    belief: Floats
    score: Floats


class Scoring(NamedTuple):
    """From a span's probabilities of being a keyphrase (p), the focus (f) and an entity (e):

        belief = (1 - entity_share) · p · discount^(tokens after the third) + entity_share · e
        score = σ(slope · logit((1 - focus_share) · belief + focus_share · f) + shift)

    The first two favour terms over clauses, the third puts the focus first, and the last two make
    the score a probability again.
    """

    discount: float = 1
    entity_share: float = 0
    focus_share: float = 0
    slope: float = 1
    shift: float = 0

    def applied(self, rows: Floats) -> Proposals:
        """The spans of rows that hold a first token, the token after the last, p, f and e."""
        start, end = rows[:, :2].T.astype(np.intp)
        belief, focus, entity = rows[:, 2:].T.astype(np.float64)
        belief *= (1 - self.entity_share) * self.discount ** np.maximum(end - start - 3, 0)
        belief += self.entity_share * entity
        mixed = (1 - self.focus_share) * belief + self.focus_share * focus
        favour = mixed**self.slope * exp(self.shift)
        return Proposals(start, end, belief, favour / (favour + (1 - mixed) ** self.slope))


def softmax(scores: Floats) -> Floats:
    """Each row as probabilities."""
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    probabilities: Floats = weights / weights.sum(axis=1, keepdims=True)
    return probabilities


def viterbi(emissions: Floats, transitions: Floats, passages: Passages) -> Floats:
    """For each token and label, the score of the passage's best sequence that has it there.

    So each row's highest entry lies on the Viterbi path of s(Y) = Σ A[t, y_t] + Σ B[y_t, y_t+1].
    All passages take each step together.
    """
    order = np.argsort(-passages.sizes)
    steps = np.arange(1, passages.sizes.max())
    active = np.searchsorted(-passages.sizes[order], -steps).tolist()
    best = -emissions.astype(np.float64)
    for ends, way, table in (
        (passages.bounds[:-1], 1, transitions),
        (passages.bounds[1:] - 1, -1, transitions.T),
    ):
        reached, at = emissions.astype(np.float64), ends[order]
        for count in active:
            earlier = reached[at[:count]]
            at = at[:count] + way
            reached[at] += (earlier[:, :, None] + table).max(axis=1)
        best += reached
    return best


def from_labels(scores: Floats, passages: Passages) -> Proposals:
    """The runs of keyphrase labels, each with its words' mean probability of being in a phrase.

    A compound takes the label of its first token, so that no phrase cuts it.
    """
    first = passages.parted[:-1]
    label = scores.argmax(axis=1)[first][first.cumsum() - 1]
    inside = np.concatenate(([False], label != OUTSIDE, [False]))
    broken = passages.cut | ~inside[:-1] | ~inside[1:]
    broken[:-1] |= (label == BEGIN) & first
    start, end = (broken & inside[1:]).nonzero()[0], (broken & inside[:-1]).nonzero()[0]
    # Whole numbers add up exactly, so the rest of the batch cannot change a sum.
    sums = totals(((1 - softmax(scores)[:, OUTSIDE]) * 2**20).astype(np.intp), np.intp)
    belief = (sums[end] - sums[start]) / (end - start) / 2**20
    return Proposals(start + passages.at.start, end + passages.at.start, belief, belief)


def from_spans(rows: Floats, passages: Passages, scoring: Scoring, least: float) -> Proposals:
    """The spans that cut no compound and have a belief of at least `least`."""
    start, end, belief, score = scoring.applied(rows)
    kept, shift = (belief >= least) & passages.parted[end], passages.at.start
    return Proposals(start[kept] + shift, end[kept] + shift, belief[kept], score[kept])


def joined(parts: Sequence[Proposals]) -> Proposals:
    """All the parts' spans."""
    return (
        parts[0] if len(parts) == 1 else Proposals(*map(np.concatenate, zip(*parts, strict=True)))
    )
