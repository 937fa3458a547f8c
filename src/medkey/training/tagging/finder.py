"""The network of `post`, which reads a batch's tokens end to end, and never across a passage.

    x ← x + W₂ relu(W₁ [x(t - d), x(t), x(t + d)])     for each d of _STRIDES

Twice on the way, each token also learns what precedes and follows it in its sentence and passage.
Then two gates say where a keyphrase may start and end, and only those few spans are scored.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, softsign

from medkey.tagging.decoding import WIDEST
from medkey.training import descent
from medkey.training.tagging import spans
from medkey.training.tagging.lessons import Batch
from medkey.training.tagging.network import dropped

_WIDTH, _INNER, _SPAN_WIDTH = 64, 64, 96
_STRIDES = (1, 2, 4, 1, 2, 1)
_DISTINCT = sorted(set(_STRIDES))
_STEPS = torch.tensor([side * stride for stride in _DISTINCT for side in (-1, 0, 1)])
_PAST = torch.tensor([0.0, 1.0])
_SURVEYED_AFTER = (2, 4)  # layers
_COUNTS = 16
_COUNT_UNIT = 1 / 512
"""Sums of 32,768 multiples of this are exact, so the rest of a batch cannot change a count."""
_GATE = -3.7
"""The log-odds above which a token may start or end a span."""
_PRIOR = -3.0
_GATE_WEIGHT = 0.5
_DROPOUT = 0.1


class Counter(nn.Module):
    """Learns some kinds of token, such as the names of diseases, and counts them."""

    def __init__(self) -> None:
        super().__init__()
        self.kinds = nn.Linear(_WIDTH, _COUNTS)
        self.kinds.bias.data = torch.linspace(-4, 0, _COUNTS)

    def forward(self, states: Tensor) -> Tensor:
        """The counts before each token, and then those of all."""
        shares = self.kinds(states).float().sigmoid()
        if not self.training:
            shares = (shares * (1 / _COUNT_UNIT)).round() * _COUNT_UNIT
        return torch.cat([torch.zeros(1, _COUNTS), shares.cumsum(0)])


class Survey(nn.Module):
    """What a token learns from the counts between it and the ends of its sentence and passage."""

    def __init__(self) -> None:
        super().__init__()
        self.counter, self.weighting = Counter(), nn.Linear(4 * _COUNTS, _WIDTH)

    def forward(self, states: Tensor, places: Tensor, bounds: Tensor) -> Tensor:
        """What to add to each state."""
        counts = self.counter(states)
        between = _rows(counts, bounds) - _rows(counts, places)
        added: Tensor = self.weighting(softsign(between.flatten(1)))
        return added


class Finder(nn.Module):
    """Its inputs are those of `tagging.tagger.span_inputs`."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.weighting = nn.Linear(inputs, _WIDTH)
        self.layers = nn.ModuleList(_perceptron(3 * _WIDTH, _INNER, _WIDTH) for _ in _STRIDES)
        self.surveys = nn.ModuleList(Survey() for _ in _SURVEYED_AFTER)
        self.within = Counter()
        self.gates = nn.Linear(_WIDTH, 2)
        self.words = nn.Linear(_WIDTH, len(spans.TASKS))
        self.ends = nn.Linear(2 * _WIDTH + _COUNTS, _SPAN_WIDTH)
        self.by_width = nn.Parameter(torch.zeros(WIDEST, _SPAN_WIDTH))
        self.spans = nn.Linear(_SPAN_WIDTH, len(spans.SPAN_TASKS))
        nn.init.constant_(self.gates.bias, 2 * _PRIOR)  # shut, so that the first steps are quick
        nn.init.constant_(self.spans.bias, _PRIOR)

    def forward(self, features: Tensor, reach: Tensor, room: Tensor) -> Tensor:
        """A row for each likely span: its first token, the one after its last, and the
        probabilities that it is a keyphrase, the focus, and the likeliest type of entity."""
        states = self._encoded(features, reach)
        ends = _candidates(self.gates(states) > _GATE, room)
        found = self._scored(states, ends).sigmoid()
        own, entities = torch.split(found, [2, len(spans.ENTITIES)], 1)
        return torch.cat([ends.float() + _PAST, own, entities.amax(1, keepdim=True)], 1)

    def loss(self, batch: Batch) -> Tensor:
        """The cross-entropy of all the tasks, summed over lessons that lie end to end.

        The spans that count are those that pass the gates, and those that should.
        """
        (features, reach, room), known = inputs_of(batch).values(), batch["known"]
        wanted = _marginals(batch["spans"][..., 0] * batch["allowed"])
        with torch.autocast("cpu", torch.bfloat16, enabled=descent.FAST_BFLOAT16):
            states = self._encoded(features, reach)
            gates = self.gates(states).float()
            ends = _candidates((gates > _GATE) | (wanted.logit() > _GATE), room)
            of_spans, of_words = self._scored(states, ends), self.words(states)
        first, widths = ends[:, 0], ends[:, 1] - ends[:, 0]
        counted = known[first] * batch["allowed"][first, widths, None]
        return (
            spans.span_loss(of_spans, batch["spans"][first, widths], counted)
            + spans.word_loss(of_words, batch)
            + binary_cross_entropy_with_logits(
                gates, wanted, known[:, :1] * _GATE_WEIGHT, reduction="sum"
            )
        )

    def _encoded(self, features: Tensor, reach: Tensor) -> Tensor:
        places = torch.arange(features.shape[0])[:, None]
        bounds = reach + places
        first, _, after = torch.split(bounds, [1, 2, 1], 1)
        near = torch.split(
            (places + _STEPS).maximum(first).minimum(after - 1), [3] * len(_DISTINCT), 1
        )
        x: Tensor = self.weighting(dropped(features, _DROPOUT * self.training))
        for depth, (layer, stride) in enumerate(zip(self.layers, _STRIDES, strict=True)):
            if depth in _SURVEYED_AFTER:
                x = x + self.surveys[_SURVEYED_AFTER.index(depth)](x, places, bounds)
            x = x + layer(_rows(x, near[_DISTINCT.index(stride)]).flatten(1))
        return x

    def _scored(self, states: Tensor, ends: Tensor) -> Tensor:
        first, last = ends.unbind(1)
        counts = self.within(states)
        inside = _rows(counts, last + 1) - _rows(counts, first)
        joined = torch.cat([_rows(states, ends).flatten(1), inside.to(states.dtype)], 1)
        scores: Tensor = self.spans((self.ends(joined) + _rows(self.by_width, last - first)).relu())
        return scores


def inputs_of(batch: Batch) -> dict[str, Tensor]:
    """A Finder's arguments, from the narrower types that lessons keep them in."""
    return {"features": batch["features"], **{n: batch[n].long() for n in ("reach", "room")}}


def _perceptron(inputs: int, inner: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, inner), nn.ReLU(), nn.Linear(inner, outputs))


def _rows(table: Tensor, places: Tensor) -> Tensor:
    """`table[places]`, in the way that is quickest to run once exported, or else to train."""
    if torch.jit.is_tracing():  # type: ignore[attr-defined,no-untyped-call]
        return table[places]
    return table.index_select(0, places.flatten()).view(*places.shape, table.shape[1])


def _candidates(open_gates: Tensor, room: Tensor) -> Tensor:
    """The first and last token of each span whose gates are open and that has room."""
    opens, closes = open_gates.unbind(1)
    first = opens.nonzero()
    widths = torch.arange(WIDEST)
    fits = widths < room[first]
    row, width = torch.split((closes[first + widths * fits] & fits).nonzero(), [1, 1], 1)
    first = first.flatten()[row]
    return torch.cat([first, first + width], 1)


def _marginals(beliefs: Tensor) -> Tensor:
    """From the beliefs in each first token and width, that a span starts and ends at each token."""
    size = len(beliefs)
    last = (torch.arange(size)[:, None] + torch.arange(WIDEST)).flatten()
    ending = torch.zeros(size + WIDEST).index_add_(0, last, beliefs.flatten())[:size]
    return torch.stack([beliefs.sum(1), ending], 1).clamp(max=1)
