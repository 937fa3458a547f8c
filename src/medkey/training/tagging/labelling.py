"""Fitting a network that gives each token a label: a keyphrase's, an entity's or a word class."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import Tensor, nn

from medkey.training import descent, export
from medkey.training.tagging.lessons import Lesson, collate, shuffled
from medkey.training.tagging.network import WINDOW, Shape, TaggingNetwork, sequence_loss
from medkey.training.trained import Progress

_BATCH_TOKENS = 640
_RATE = 6e-3
_DECAY = 0.1
_FEWEST_STEPS = 150
_CRFSUITE = {
    "c2": 10.0,
    "max_iterations": 100,
    "feature.minfreq": -math.inf,  # the default drops a feature whose values add up to less than 0
    "feature.possible_states": True,
    "feature.possible_transitions": True,
}
_NEGLIGIBLE = 0.005


def fit(
    shape: Shape,
    lessons: Sequence[Lesson],
    labels: int,
    epochs: int,
    stage: str,
    progress: Progress,
) -> TaggingNetwork:
    """A network that has learned the lessons' "labels" from their "features"."""
    network = TaggingNetwork(shape, lessons[0]["features"].shape[1], labels)
    if not shape.layers:
        progress(stage, 0, 1)
        _fit_crfsuite(network, lessons)
        progress(stage, 1, 1)
        return network.eval()

    def loss(group: Sequence[Lesson]) -> Tensor:
        batch = collate(group)
        mask, wanted = batch["mask"], batch["labels"]
        scores = network.head(network.encode(batch["features"], mask))
        if shape.head == "crf":
            return sequence_loss(scores, network.by_transition, wanted, mask) / _BATCH_TOKENS
        summed = nn.functional.cross_entropy(scores[mask], wanted[mask], reduction="sum")
        return summed / _BATCH_TOKENS

    draw = partial(shuffled, lessons, _BATCH_TOKENS)
    epochs = max(epochs, _FEWEST_STEPS // len(draw()))
    groups = descent.decay_groups(network.named_parameters(), _RATE, _DECAY)
    descent.minimise(network, groups, loss, [draw] * epochs, stage, progress, clip=1.0)
    return network


def exported(network: nn.Module, lessons: Sequence[Lesson]) -> bytes:
    """The network for one passage of any length, with features like those of the lessons."""
    return export.to_onnx(network, {"features": torch.zeros(5, lessons[0]["features"].shape[1])})


def _fit_crfsuite(network: TaggingNetwork, lessons: Sequence[Lesson]) -> None:
    """CRFsuite finds the weights of a network without layers, which is a linear-chain CRF."""
    import pycrfsuite

    trainer = pycrfsuite.Trainer("lbfgs", _CRFSUITE, verbose=False)
    names = np.arange(network.width * WINDOW).astype(np.bytes_)
    for lesson in lessons:
        rows = network.eval().encode(torch.from_numpy(lesson["features"]).float()).numpy()
        items = [
            {b"bias": 1.0} | dict(zip(names[kept].tolist(), row[kept].tolist(), strict=True))
            for row, kept in zip(rows, abs(rows) > _NEGLIGIBLE, strict=True)
        ]
        trainer.append(items, lesson["labels"].astype(str).tolist())
    with TemporaryDirectory() as folder:
        trainer.train(path := str(Path(folder) / "crf"))
        with (tagger := pycrfsuite.Tagger()).open(path):
            learned = tagger.info()
    with torch.no_grad():
        network.head.weight.zero_()
        network.head.bias.fill_(-100)  # for a label that no lesson has
        network.head.bias[[int(label) for label in learned.labels]] = 0
        for (name, label), weight in learned.state_features.items():
            if name == "bias":
                network.head.bias[int(label)] = weight
            else:
                network.head.weight[int(label), int(name)] = weight
        for (before, after), weight in learned.transitions.items():
            network.by_transition[int(before), int(after)] = weight
