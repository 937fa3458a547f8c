"""The one network of the taggers. Its Shape makes it each of the paper's models, or `post`."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from medkey.tagging.decoding import WIDEST

_SPAN_WIDTH = 64
_SPAN_PRIOR = -5.0


class Shape(NamedTuple):
    """A network's settings.

    Attributes:
        layers: LSTM layers. Without any, the head reads a token's features and its neighbours'.
        weighted: The size of x = tanh(Σ W_k·F_k) under the layers; 0 gives them the plain features.
        head: "softmax" or "crf" over each token's labels, or "span".
    """

    layers: int
    bidirectional: bool = True
    weighted: int = 0
    head: str = "softmax"
    hidden: int = 48
    dropout: float = 0.3


SHAPES = {
    "crf": Shape(0, head="crf"),
    "lstm": Shape(1, bidirectional=False, hidden=96),
    "bilstm": Shape(1),
    "stacked-bilstm": Shape(2),
    "stacked-bilstm-crf": Shape(2, head="crf"),
    "weighted-bilstm": Shape(2, weighted=96),
    "post": Shape(2, weighted=96, head="span", hidden=64, dropout=0.1),
}
WINDOW = 3


class Recurrent(nn.Module):
    """An LSTM layer. In a padded batch, the backward direction starts at each post's own end."""

    def __init__(self, inputs: int, hidden: int, bidirectional: bool) -> None:
        super().__init__()
        self.forwards = nn.LSTM(inputs, hidden)
        self.backwards = nn.LSTM(inputs, hidden) if bidirectional else None
        self.outputs = hidden * (1 + bidirectional)

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        """The states for `x`, which like `mask` is tokens × posts."""
        ahead: Tensor = self.forwards(x)[0]
        if self.backwards is None:
            return ahead
        return torch.cat([ahead, _reversed(self.backwards(_reversed(x, mask))[0], mask)], -1)


class SpanHead(nn.Module):
    """Scores each span from its first token, its last, its width and the sum of its tokens."""

    def __init__(self, inputs: int, outputs: int, width: int = _SPAN_WIDTH) -> None:
        super().__init__()
        self.parts = nn.Linear(inputs, 3 * width)
        self.by_width = nn.Parameter(torch.zeros(WIDEST, 1, width))
        self.last = nn.Linear(width, outputs)
        nn.init.constant_(self.last.bias, _SPAN_PRIOR)

    def forward(self, states: Tensor) -> Tensor:
        """Log-odds, as first tokens × widths × posts × outputs."""
        first, last, inner = self.parts(states).float().chunk(3, -1)
        sums = inner.cumsum(0) / 2
        size = states.shape[0]
        ends = (torch.arange(size)[:, None] + torch.arange(WIDEST)).clamp(max=size - 1)
        closing = (last + sums).index_select(0, ends.flatten())
        closing = closing.view(size, WIDEST, -1, first.shape[-1])
        spans: Tensor = self.last(
            (closing + (first - sums + inner / 2)[:, None] + self.by_width).relu()
        )
        return spans


class TaggingNetwork(nn.Module):
    """Features in; a score for each token and label, or for each span and task, out."""

    def __init__(self, shape: Shape, inputs: int, outputs: int) -> None:
        super().__init__()
        self.shape = shape
        # One matrix over the joined blocks is the paper's sum of a matrix for each block.
        self.weighting = nn.Linear(inputs, shape.weighted, bias=False) if shape.weighted else None
        self.width = shape.weighted or inputs
        self.layers = nn.ModuleList()
        for _ in range(shape.layers):
            self.layers.append(layer := Recurrent(self.width, shape.hidden, shape.bidirectional))
            self.width = layer.outputs
        self.head: nn.Module
        if shape.head == "span":
            self.head = SpanHead(self.width, outputs)
        else:
            self.head = nn.Linear(self.width * (1 if shape.layers else WINDOW), outputs)
        if shape.head == "crf":
            self.by_transition = nn.Parameter(torch.zeros(outputs, outputs))

    def encode(self, features: Tensor, mask: Tensor | None = None) -> Tensor:
        """What the head reads, as tokens × posts × width."""
        x = self._dropped(features)
        if self.weighting is not None:
            x = self.weighting(x).tanh()
        for layer in self.layers:
            x = self._dropped(layer(x, mask))
        if not self.layers:
            edge = torch.zeros_like(x[:1])
            x = torch.cat([torch.cat([edge, x[:-1]]), x, torch.cat([x[1:], edge])], -1)
        return x

    def forward(self, features: Tensor) -> Tensor:
        """The scores for one post, as it is exported."""
        scores: Tensor = self.head(self.encode(features[:, None]))[..., 0, :]
        return scores

    def _dropped(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        # PyTorch's own dropout draws its mask several times more slowly on a processor.
        kept = torch.empty(x.shape, dtype=torch.uint8).random_() >= 256 * self.shape.dropout
        return x * kept / (1 - self.shape.dropout)


def sequence_loss(emissions: Tensor, transitions: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
    """A CRF's negative log-likelihood, summed over a batch of tokens × posts."""
    right = (emissions.gather(2, labels[..., None])[..., 0] * mask).sum()
    right = right + (transitions[labels[:-1], labels[1:]] * mask[1:]).sum()
    unchanged = (torch.eye(len(transitions)) - 1) * 1e4
    steps = torch.where(mask[1:, :, None, None], transitions + emissions[1:, :, None], unchanged)
    steps = torch.cat([emissions[:1, :, None].expand(-1, -1, len(transitions), -1), steps])
    while len(steps) > 1:  # multiplying neighbours takes log N rounds in place of N
        pairs = (steps[:-1:2, :, :, :, None] + steps[1::2, :, None]).logsumexp(3)
        steps = torch.cat([pairs, steps[2 * len(pairs) :]])
    return steps[0, :, 0].logsumexp(-1).sum() - right


def _reversed(x: Tensor, mask: Tensor | None) -> Tensor:
    if mask is None:
        return x.flip(0)
    size, posts = mask.shape
    source = (mask.sum(0) - 1 - torch.arange(size)[:, None]) % size
    rows = (source * posts + torch.arange(posts)).flatten()
    return x.flatten(0, 1).index_select(0, rows).view_as(x)
