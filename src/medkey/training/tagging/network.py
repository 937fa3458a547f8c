"""The network of the paper's taggers. Its Shape makes it each of their models."""

from typing import NamedTuple

import torch
from torch import Tensor, nn


class Shape(NamedTuple):
    """A network's settings.

    Attributes:
        layers: LSTM layers. Without any, the head reads a token's features and its neighbours'.
        weighted: The size of x = tanh(Σ W_k·F_k) under the layers; 0 gives them the plain features.
        head: "softmax" or "crf" over each token's labels.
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


class TaggingNetwork(nn.Module):
    """Features in; a score for each token and label out."""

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
        self.head = nn.Linear(self.width * (1 if shape.layers else WINDOW), outputs)
        if shape.head == "crf":
            self.by_transition = nn.Parameter(torch.zeros(outputs, outputs))

    def encode(self, features: Tensor, mask: Tensor | None = None) -> Tensor:
        """What the head reads, as tokens × posts × width."""
        rate = self.shape.dropout * self.training
        x = dropped(features, rate)
        if self.weighting is not None:
            x = self.weighting(x).tanh()
        for layer in self.layers:
            x = dropped(layer(x, mask), rate)
        if not self.layers:
            edge = torch.zeros_like(x[:1])
            x = torch.cat([torch.cat([edge, x[:-1]]), x, torch.cat([x[1:], edge])], -1)
        return x

    def forward(self, features: Tensor) -> Tensor:
        """The scores for one post, as it is exported."""
        scores: Tensor = self.head(self.encode(features[:, None]))[..., 0, :]
        return scores


def dropped(x: Tensor, rate: float) -> Tensor:
    """Dropout. PyTorch's own draws its mask several times more slowly on a processor."""
    if not rate:
        return x
    return x * (torch.empty(x.shape, dtype=torch.uint8).random_() >= 256 * rate) / (1 - rate)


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
