"""Training the network of `post`: from nothing, or onward on a user's posts."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from medkey import storage
from medkey.documents import Document
from medkey.tagging.decoding import Scoring
from medkey.tagging.features import POST, Features, Lexicon
from medkey.tagging.passages import Passages
from medkey.tagging.tagger import span_inputs
from medkey.training import descent, export, fitting
from medkey.training.tagging import lessons, spans
from medkey.training.tagging.finder import Finder, inputs_of
from medkey.training.tagging.lessons import Batch, Lesson
from medkey.training.tagging.workspace import as_trained
from medkey.training.trained import Progress, Trained

_BATCH_TOKENS = 2000
_RATE = 7e-3
_DECAY = 0.05
_WORD_RATE = 0.02
_WORD_DECAY = 0.01
_WORDS_HIDDEN = 0.04  # so that it learns from the context too
_ADAPTING = fitting.Schedule(epochs=5, batch=16, rate=5e-4, decay=_DECAY)
_FEWEST_STEPS = 36
_JUDGED = 100
"""How many passages are held back, a fifth at a time, to see whether adapting helps."""


def prepare(passages: Passages, lexicon: Lexicon, targets: Lesson) -> list[Lesson]:
    """A Lesson for each passage. Its "rows" are those of its words' vectors, from 1."""
    rows, listed = lexicon.vocabulary.rows(passages)
    inputs = span_inputs(Features(lexicon, passages).matrix(POST), passages)
    compact = {
        name: array.astype(np.float16 if name == "features" else np.int16)
        for name, array in inputs.items()
    }
    return lessons.split(passages, rows=(rows + 1) * listed, **compact, **targets)


def fit(
    network: Finder, epochs: Sequence[Sequence[Lesson]], changes: nn.Embedding, progress: Progress
) -> None:
    """Learn from each epoch's lessons.

    Args:
        changes: What is added to the word vectors, by the lessons' "rows". It learns too.
    """

    def loss(group: Sequence[Lesson]) -> Tensor:
        batch = lessons.joined(group)
        vectors, rest = batch["features"].tensor_split([changes.embedding_dim], 1)
        shown = torch.rand(len(vectors), 1) >= _WORDS_HIDDEN
        batch["features"] = torch.cat([(vectors + changes(batch["rows"])) * shown, rest], 1)
        return network.loss(batch) / _BATCH_TOKENS

    groups = descent.decay_groups(network.named_parameters(), _RATE, _DECAY)
    groups += descent.decay_groups(changes.named_parameters(), _WORD_RATE, _WORD_DECAY)
    draws = [partial(lessons.dealt, taught, _BATCH_TOKENS) for taught in epochs]
    descent.minimise(network, groups, loss, draws, "Training post", progress, clip=1.0)


def packed(network: Finder, example: Lesson) -> dict[str, Any]:
    """A model's files for the network: to run it, and to train it further."""
    return {
        "network": export.to_onnx(network, inputs_of(lessons.joined([example] * 2))),
        "weights": export.to_weights(network).astype(np.float16),
    }


def adapt(posts: Sequence[Document], language: str, seed: int, progress: Progress) -> Trained:
    """The bundled model, trained further on posts with `spans` as far as that helps."""
    bundled = as_trained(storage.open_model(storage.bundled("post", language)))
    arrays: Mapping[str, Any] = bundled.data
    lexicon = Lexicon(arrays, {})
    prepared: list[Lesson] = []
    for batch, passages in lessons.read(posts, language):
        targets = spans.targets(batch, passages, (spans.KEYPHRASE,))
        targets["codes"] = passages.form.view(np.intp) + passages.passage + len(prepared)
        prepared += prepare(passages, lexicon, targets)
    with descent.repeatable(seed):
        network = Finder(prepared[0]["features"].shape[1])
        export.load_weights(network, arrays["weights"].astype(np.float32))
        prepared = [prepared[at] for at in torch.randperm(len(prepared)).tolist()]

        def loss(at: Tensor) -> Tensor:
            batch = lessons.joined([prepared[each] for each in at.tolist()])
            if network.training:
                return network.loss(batch) / _BATCH_TOKENS
            return _regret(network, batch, bundled.parameters)

        epochs = max(_ADAPTING.epochs, _FEWEST_STEPS * _ADAPTING.batch // len(prepared))
        schedule = _ADAPTING._replace(epochs=epochs)
        trials = min(5, math.ceil(5 * _JUDGED / len(prepared)))
        share = fitting.adjust(
            network, loss, len(prepared), schedule, "Training post", progress, trials
        )
    summary = (
        f"The bundled network, moved {share:.0%} of the way that training on the posts would take"
        " it, which is as far as clearly helped. The vectors and dictionary are the bundled ones."
    )
    return Trained(
        bundled.parameters, {**arrays, **packed(network, prepared[0])}, summary, share > 0
    )


def _regret(network: Finder, batch: Batch, parameters: Mapping[str, Any]) -> Tensor:
    """What the phrases that would be shown cost: the threshold for each, less 1 if it is right.

    It follows F1, which the cross-entropy does not: that falls when a network merely grows surer.
    The batch's "codes" are equal for the forms of a word within one passage.
    """
    scoring, threshold = Scoring(**parameters["scoring"]), float(parameters["threshold"])
    start, end, belief, _ = scoring.applied(network(**inputs_of(batch)).numpy())
    shown: list[int] = []
    for at in (-belief).argsort()[: np.count_nonzero(belief >= threshold)].tolist():
        if not ((start[shown] < end[at]) & (end[shown] > start[at])).any():
            shown.append(at)
    codes = batch["codes"].numpy()
    found = {codes[start[at] : end[at]].tobytes() for at in shown}
    marked = batch["spans"][..., 0].nonzero().tolist()
    wanted = {codes[first : first + width + 1].tobytes() for first, width in marked}
    return torch.tensor(threshold * len(found) - len(found & wanted))
