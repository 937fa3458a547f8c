"""The two networks of the `article` method. Each gives log-odds that a phrase is a keyword."""

import torch
from torch import Tensor, nn

from medkey.ranking.article import shortlist
from medkey.ranking.article.pool import MEASURES
from medkey.ranking.article.shortlist import SIZE
from medkey.training.article.vectors import DIMENSIONS, SCALE
from medkey.training.keywords import NEARNESS

_HIDDEN = 128
_WIDTH = 48
_HEADS = 4
_LAYERS = 2
_DROPOUT = 0.1
_WORD_NOISE = 0.5  # keeps the judge from learning phrases by heart through their vectors
_PRIOR = -2.0


class Standardised(nn.Linear):
    """A linear layer that first brings its inputs to a mean of 0 and a spread of about 1."""

    mean: Tensor
    spread: Tensor

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("spread", torch.ones(inputs))

    def fit(self, examples: Tensor) -> None:
        """Take the means and spreads from examples."""
        flat = examples.flatten(0, -2).float()
        self.mean, self.spread = flat.mean(0), flat.std(0) + 0.1

    def forward(self, input: Tensor) -> Tensor:
        if self.training:
            return super().forward((input - self.mean) / self.spread)
        return nn.functional.linear(input, *self.folded())

    def folded(self) -> tuple[Tensor, Tensor]:
        """The weight and bias of the plain layer that does the same."""
        weight = self.weight / self.spread
        return weight, self.bias - (weight * self.mean).sum(1)


class Screen(nn.Module):
    """A phrase's measures, through two hidden layers."""

    def __init__(self) -> None:
        super().__init__()
        self.first = Standardised(len(MEASURES), 32)
        self.second, self.last = nn.Linear(32, 16), nn.Linear(16, 1)

    def forward(self, measures: Tensor) -> Tensor:
        """The log-odds for each column of measures."""
        if self.training:
            hidden = self.second(self.first(measures.T).relu()).relu()
        else:
            # The same with the operands swapped, which spares the runtime a transposition.
            weight, bias = self.first.folded()
            hidden = torch.addmm(bias[:, None], weight, measures).relu()
            hidden = torch.addmm(self.second.bias[:, None], self.second.weight, hidden).relu().T
        logits: Tensor = self.last(hidden)
        return logits.squeeze(1)


class Comparison(nn.Module):
    """A transformer layer whose attention also knows how each two phrases are related."""

    def __init__(self) -> None:
        super().__init__()
        self.before_attention, self.before_rest = nn.LayerNorm(_WIDTH), nn.LayerNorm(_WIDTH)
        self.query, self.key, self.value, self.merge = (nn.Linear(_WIDTH, _WIDTH) for _ in range(4))
        self.rest = nn.Sequential(
            nn.Linear(_WIDTH, 2 * _WIDTH), nn.ReLU(), nn.Linear(2 * _WIDTH, _WIDTH)
        )

    def forward(self, state: Tensor, bias: Tensor) -> Tensor:
        normal, size = self.before_attention(state), _WIDTH // _HEADS
        query, key, value = (
            layer(normal).view(-1, SIZE, _HEADS, size).transpose(1, 2).float()
            for layer in (self.query, self.key, self.value)
        )
        with torch.autocast("cpu", enabled=False):
            attention = (query @ key.transpose(2, 3) * size**-0.5 + bias).softmax(-1)
            mixed = (attention @ value).transpose(1, 2).reshape(-1, _WIDTH)
        state = state + self.merge(mixed)
        result: Tensor = state + self.rest(self.before_rest(state))
        return result


class Judge(nn.Module):
    """A shortlist's phrases, each from all its evidence and then against each other.

    Every matrix product has a row for each phrase, and so never a single row, for which the runtime
    would sum in another order: a text's scores must not depend on its batch.
    """

    def __init__(self) -> None:
        super().__init__()
        self.numbers = Standardised(shortlist.NUMBERS, _HIDDEN)
        self.expected = nn.Linear(DIMENSIONS, DIMENSIONS)
        self.meaning = nn.Linear(4 * DIMENSIONS, _HIDDEN, bias=False)
        self.narrow = nn.Linear(_HIDDEN, _WIDTH)
        # Three heads start out looking at one kind of relative each.
        by_relation = torch.zeros(len(shortlist.RELATIONS), 1, _HEADS)
        for head, relation in enumerate((shortlist.WITHIN, shortlist.AROUND, shortlist.SAME)):
            by_relation[relation, :, head] = 1
        by_relation[shortlist.PADDING] = -100
        self.by_relation = nn.Parameter(by_relation)
        self.by_distance = nn.Parameter(torch.zeros(shortlist.DISTANCES, _HEADS))
        self.comparisons = nn.ModuleList(Comparison() for _ in range(_LAYERS))
        self.last = nn.LayerNorm(_WIDTH)
        self.verdict, self.nearness = nn.Linear(_WIDTH, 1), nn.Linear(_WIDTH, NEARNESS)
        for layer in (self.verdict, self.nearness):
            nn.init.constant_(layer.bias, _PRIOR)

    def forward(
        self, numbers: Tensor, screened: Tensor, vectors: Tensor, relations: Tensor
    ) -> Tensor:
        """The verdicts; in training, each is followed by the phrase's nearness to the keywords."""
        hidden = (self.numbers(numbers) + self.meaning(self._sense(vectors, screened))).relu()
        if self.training:
            kept = (torch.rand(len(hidden) // SIZE, 1, _HIDDEN) > _DROPOUT) / (1 - _DROPOUT)
            hidden = (hidden.view(-1, SIZE, _HIDDEN) * kept.to(hidden.dtype)).flatten(0, 1)
        state = self.narrow(hidden)
        biases = 4 * (self.by_relation + self.by_distance).flatten(0, 1)
        bias = biases.index_select(0, relations.flatten()).view(-1, SIZE, SIZE, _HEADS)
        bias = bias.permute(0, 3, 1, 2)
        for comparison in self.comparisons:
            state = comparison(state, bias)
        state = self.last(state)
        if self.training:
            return torch.cat([self.verdict(state), self.nearness(state)], 1).float()
        verdicts: Tensor = self.verdict(state).squeeze(1)
        return verdicts

    def _sense(self, vectors: Tensor, screened: Tensor) -> Tensor:
        """A phrase's first and last word, its text's topic, and how well the two fit."""
        words = vectors.flatten(1).float() / (2 * SCALE)
        if self.training:
            noise = _WORD_NOISE / 2 * torch.randn(len(words), DIMENSIONS)
            words = words + noise.repeat(1, shortlist.WORDS)
        first, second, third, last = torch.split(words, DIMENSIONS, 1)
        phrase = (first + second + third + last) / shortlist.WORDS
        # The topic is the mean of the phrases, weighted by the screen's odds for each.
        topic = screened.view(-1, 1, SIZE).softmax(2) @ phrase.view(-1, SIZE, DIMENSIONS)
        topic = topic.expand(-1, SIZE, -1).reshape(-1, DIMENSIONS)
        return torch.cat([first, last, topic, topic * (phrase + self.expected(phrase))], 1)
