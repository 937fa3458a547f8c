"""The network of `post`: the paper's weighted BiLSTM with a span head and extra tasks."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from medkey import storage
from medkey.arrays import Floats, find
from medkey.documents import Document
from medkey.tagging.features import POST, Features, Lexicon
from medkey.training import descent, export, fitting
from medkey.training.tagging import labelling, lessons, spans
from medkey.training.tagging.lessons import Batch, Lesson
from medkey.training.tagging.network import SHAPES, TaggingNetwork
from medkey.training.tagging.workspace import as_trained
from medkey.training.trained import Progress, Trained

_BATCH_TOKENS = 1500
_DECAY = 0.05
_WORD_RATE = 0.02
_WORD_DECAY = 0.01
_ADAPTING = fitting.Schedule(epochs=5, batch=16, rate=1e-3, decay=_DECAY)
_FEWEST_STEPS = 30


class PostNetwork(nn.Module):
    """A TaggingNetwork with the extra tasks' outputs, and the rule that makes its scores.

    A span's belief is its probability p of being a keyphrase. With the probability f that it is the
    focus, its score is σ(a · logit((1 - s) p + s f) + b): the share s puts the focus first, and a
    and b make the score a probability again.
    """

    scoring: Tensor

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.tagging = TaggingNetwork(SHAPES["post"], inputs, len(spans.SPAN_TASKS))
        self.words = nn.Linear(self.tagging.width, len(spans.TASKS))
        self.register_buffer("scoring", torch.tensor([0.0, 1.0, 0.0]))  # s, a, b

    def forward(self, features: Tensor) -> Tensor:
        """The belief and the score of each span of one passage."""
        belief, focus = self.tagging(features)[..., :2].sigmoid().split(1, -1)
        share, slope, shift = self.scoring.tolist()
        if (share, slope, shift) == (0, 1, 0):
            return torch.cat([belief, belief], -1)
        mixed = torch.logit((1 - share) * belief + share * focus, 1e-6)
        return torch.cat([belief, (slope * mixed + shift).sigmoid()], -1)

    def loss(self, batch: Batch) -> Tensor:
        """The loss of all the tasks."""
        with torch.autocast("cpu", torch.bfloat16, enabled=descent.FAST_BFLOAT16):
            states = self.tagging.encode(batch["features"], batch["mask"])
            return spans.loss(self.tagging.head(states), self.words(states), batch) / _BATCH_TOKENS


def prepare(
    posts: Sequence[Document], language: str, arrays: Mapping[str, Any], known: Sequence[str]
) -> list[Lesson]:
    """A Lesson for each passage. Its "rows" are those of its words' vectors, from 1."""
    lexicon, prepared = Lexicon(arrays, {}), []
    for batch, passages in lessons.read(posts, language):
        rows, listed = find(arrays["words"], passages.form)
        prepared += lessons.split(
            passages,
            features=Features(lexicon, passages).matrix(POST).astype(np.float16),
            rows=(rows + 1) * listed,
            **spans.targets(batch, passages, known),
        )
    return prepared


def fit(
    network: PostNetwork,
    epochs: Sequence[Sequence[Lesson]],
    rate: float,
    progress: Progress,
    changes: nn.Embedding,
) -> None:
    """Learn from each epoch's lessons.

    Args:
        changes: What is added to the word vectors, by the lessons' "rows". It learns too.
    """

    def loss(group: Sequence[Lesson]) -> Tensor:
        batch = lessons.collate(group)
        rest = batch["features"].shape[-1] - changes.embedding_dim
        batch["features"] += nn.functional.pad(changes(batch["rows"]), (0, rest))
        return network.loss(batch)

    groups = descent.decay_groups(network.named_parameters(), rate, _DECAY)
    groups += descent.decay_groups(changes.named_parameters(), _WORD_RATE, _WORD_DECAY)
    draws = [partial(lessons.shuffled, taught, _BATCH_TOKENS) for taught in epochs]
    descent.minimise(network, groups, loss, draws, "Training post", progress, clip=1.0)


def outputs(network: PostNetwork, prepared: Sequence[Lesson]) -> Floats:
    """The probabilities of the span tasks for the lessons' tokens, end to end."""
    with torch.no_grad():
        scores = [network.tagging(torch.tensor(each["features"]).float()) for each in prepared]
    return torch.cat(scores).sigmoid().numpy()


def packed(network: PostNetwork, prepared: Sequence[Lesson]) -> dict[str, Any]:
    """A model's files for the network: to run it, and to train it further."""
    return {
        "network": labelling.exported(network, prepared),
        "weights": export.to_weights(network).astype(np.float16),
    }


def adapt(posts: Sequence[Document], language: str, seed: int, progress: Progress) -> Trained:
    """The bundled model, trained further on posts with `spans` as far as that helps."""
    bundled = as_trained(storage.open_model(storage.bundled("post", language)))
    arrays: Mapping[str, Any] = bundled.data
    prepared = prepare(posts, language, arrays, (spans.KEYPHRASE,))
    with descent.repeatable(seed):
        network = PostNetwork(prepared[0]["features"].shape[1])
        export.load_weights(network, arrays["weights"].astype(np.float32))
        prepared = [prepared[at] for at in torch.randperm(len(prepared)).tolist()]

        def loss(at: Tensor) -> Tensor:
            return network.loss(lessons.collate([prepared[each] for each in at.tolist()]))

        epochs = max(_ADAPTING.epochs, _FEWEST_STEPS * _ADAPTING.batch // len(prepared))
        schedule = _ADAPTING._replace(epochs=epochs)
        share = fitting.adjust(network, loss, len(prepared), schedule, "Training post", progress)
    summary = (
        f"The bundled network, moved {share:.0%} of the way that training on the posts would take"
        " it, which is as far as clearly helped. The vectors and dictionary are the bundled ones."
    )
    return Trained(bundled.parameters, {**arrays, **packed(network, prepared)}, summary, share > 0)
