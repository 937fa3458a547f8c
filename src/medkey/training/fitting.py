"""Gradient descent for the two networks of the `article` method."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from medkey.arrays import Floats, Integers
from medkey.ranking.article import shortlist
from medkey.training import descent
from medkey.training.export import load_weights, to_weights
from medkey.training.lessons import NEGATIVES_KEPT, Lessons
from medkey.training.networks import Judge, Screen
from medkey.training.trained import Progress

Loss = Callable[[Tensor], Tensor]
"""The mean loss on the lessons with these numbers."""

_SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)
_GROUPS = 20  # of the lessons held back, for the standard error
RESHAPED = 0.2  # the share of an epoch's articles that come in another shape


class Schedule(NamedTuple):
    """How long and how fast a network learns."""

    epochs: int
    batch: int
    rate: float
    decay: float


def screen_loss(screen: Screen, lessons: Lessons) -> Loss:
    """The screen's loss. Its odds are those among all phrases, although it sees only some."""
    measures = torch.from_numpy(lessons["measures"])
    chosen = torch.from_numpy(lessons["chosen"]).float()

    def loss(at: Tensor) -> Tensor:
        logits = screen(measures[at].T) - math.log(NEGATIVES_KEPT)
        return binary_cross_entropy_with_logits(logits, chosen[at])

    return loss


def as_function(screen: Screen) -> Callable[[Floats], Floats]:
    """The screen, from NumPy to NumPy."""
    return lambda measures: screen.eval()(torch.from_numpy(measures)).detach().numpy()


def judge_loss(judge: Judge, lessons: Lessons, reshaped: Lessons, vectors: Integers) -> Loss:
    """The judge's loss on articles as they are; in training, some are `reshaped` instead."""
    table = torch.tensor(vectors)

    def loss(at: Tensor) -> Tensor:
        others = round(RESHAPED * len(at)) * judge.training
        own, other = at[others:].numpy(), at[:others].numpy() % len(reshaped["chosen"])
        batch = {
            name: np.concatenate([lessons[name][own], reshaped[name][other]]) for name in lessons
        }
        inputs = judge_inputs(batch, table)
        filled = (inputs["screened"] > shortlist.ABSENT).float()
        chosen = torch.from_numpy(batch["chosen"]).view(-1, 1).float()
        if not judge.training:
            return binary_cross_entropy_with_logits(judge(**inputs)[:, None], chosen, filled)
        with torch.autocast("cpu", torch.bfloat16, enabled=descent.FAST_BFLOAT16):
            outputs = judge(**inputs)
        nearness = torch.from_numpy(batch["nearness"]).flatten(0, 1)
        main = binary_cross_entropy_with_logits(outputs[:, :1], chosen, filled)
        return main + binary_cross_entropy_with_logits(outputs[:, 1:], nearness, filled)

    return loss


def judge_inputs(batch: Lessons, vectors: Tensor) -> dict[str, Tensor]:
    """A batch of lessons as the judge takes it."""
    lines = {name: torch.from_numpy(part).flatten(0, 1) for name, part in batch.items()}
    return {
        "numbers": lines["numbers"].float(),
        "screened": lines["screened"],
        "vectors": vectors[lines["words"]],
        "relations": lines["relations"].int(),
    }


def descend(
    network: nn.Module, loss: Loss, size: int, schedule: Schedule, stage: str, progress: Progress
) -> None:
    """Train on lessons in random batches."""
    groups = descent.decay_groups(network.named_parameters(), schedule.rate, schedule.decay)
    epochs = [lambda: torch.split(torch.randperm(size), schedule.batch)] * schedule.epochs
    descent.minimise(network, groups, loss, epochs, stage, progress)


def adjust(
    network: nn.Module,
    loss: Loss,
    size: int,
    schedule: Schedule,
    stage: str,
    progress: Progress,
    trials: int = 1,
) -> float:
    """Train a network further, but move it only as far as that helps on lessons held back.

    A trial run on the first four fifths finds the best point between the old weights and the new.
    The run on all the lessons then goes that share of its way, which is returned. It is 0
    unless some point gains by more than two standard errors. Up to five `trials` each hold back
    another fifth.
    """
    old, seen = to_weights(network), size - size // 5

    def tried(order: Tensor) -> Floats:
        descend(network, lambda at: loss(order[at]), seen, schedule, f"{stage}, trial", progress)
        held_back = torch.tensor_split(order[seen:], min(_GROUPS, size - seen))
        step, losses = to_weights(network) - old, []
        for share in _SHARES:
            load_weights(network, old + share * step)
            with torch.no_grad():
                losses.append([float(loss(at)) for at in held_back])
        load_weights(network, old)
        gained: Floats = np.array(losses[0]) - np.array(losses)
        return gained

    gains = np.hstack([tried(torch.arange(size).roll(n * (size - seen))) for n in range(trials)])
    errors = gains.std(axis=1, ddof=1) / gains.shape[1] ** 0.5 if gains.shape[1] > 1 else np.inf
    is_sure = (gains.mean(axis=1) > 2 * errors).any()
    share = _SHARES[gains.mean(axis=1).argmax()] if is_sure else 0.0
    descend(network, loss, size, schedule, stage, progress)
    load_weights(network, old + share * (to_weights(network) - old))
    return share
