"""Gradient descent, as every network of medkey's is trained."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from medkey.training.trained import Progress

Batch = TypeVar("Batch")

# The older of the supported releases of PyTorch cannot say, and train in full precision.
FAST_BFLOAT16 = bool(
    hasattr(torch.cpu, "get_capabilities") and torch.cpu.get_capabilities().get("avx512_bf16")
)


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """One seed and one thread, so that sums are taken in one order. Both are put back after."""
    threads = torch.get_num_threads()
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        torch.set_num_threads(1)
        try:
            yield
        finally:
            torch.set_num_threads(threads)


def minimise(
    network: nn.Module,
    groups: list[dict[str, Any]],
    loss: Callable[[Batch], Tensor],
    epochs: Sequence[Callable[[], Sequence[Batch]]],
    stage: str,
    progress: Progress,
    clip: float | None = None,
) -> None:
    """AdamW, with a rate that rises for a tenth of the way and then falls to nothing.

    Args:
        groups: AdamW's groups of parameters, each with its highest "lr".
        epochs: For each epoch, what gives its batches.
        clip: The greatest norm of a step's gradient.
    """
    optimiser = torch.optim.AdamW(groups, fused=True)
    rates = [group["lr"] for group in optimiser.param_groups]
    network.train()
    for epoch, draw in enumerate(epochs):
        progress(stage, epoch, len(epochs))
        batches = draw()
        for step, batch in enumerate(batches, epoch * len(batches) + 1):
            done = step / (len(epochs) * len(batches) + 1)
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * min(done / 0.1, (1 - done) / 0.9)
            optimiser.zero_grad()
            loss(batch).backward()  # type: ignore[no-untyped-call]
            if clip is not None:
                nn.utils.clip_grad_norm_(network.parameters(), clip, foreach=True)
            optimiser.step()
    progress(stage, len(epochs), len(epochs))
    network.eval()


def decay_groups(
    named: Iterable[tuple[str, nn.Parameter]], rate: float, decay: float
) -> list[dict[str, Any]]:
    """AdamW's groups, in which only matrices decay; tables are named ``by_…``, and do not."""
    rest = dict(named)
    matrices = [name for name, p in rest.items() if p.ndim == 2 and not name.startswith("by_")]
    return [
        {"params": [rest.pop(name) for name in matrices], "lr": rate, "weight_decay": decay},
        {"params": list(rest.values()), "lr": rate, "weight_decay": 0.0},
    ]
