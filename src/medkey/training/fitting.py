"""Fitting a network to numbered lessons: from nothing, or only as far as that helps."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from medkey.arrays import Floats
from medkey.training import descent
from medkey.training.export import load_weights, to_weights
from medkey.training.trained import Progress

Loss = Callable[[Tensor], Tensor]
"""The mean loss on the lessons with these numbers."""

_SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)
_GROUPS = 20  # of the lessons held back, for the standard error


class Schedule(NamedTuple):
    """How long and how fast a network learns."""

    epochs: int
    batch: int
    rate: float
    decay: float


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
