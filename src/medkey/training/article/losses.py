"""What the two networks of the `article` method learn to minimise."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from medkey.arrays import Floats, Integers
from medkey.ranking.article import shortlist
from medkey.training import descent
from medkey.training.article.lessons import NEGATIVES_KEPT, Lessons
from medkey.training.article.networks import Judge, Screen
from medkey.training.fitting import Loss

RESHAPED = 0.2  # the share of an epoch's articles that come in another shape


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
