"""From each document's scores to each system's means and each pair's differences."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from medkey.evaluation.bootstrap import interval, resampled_means
from medkey.evaluation.metrics import POOLED, pooled
from medkey.evaluation.results import Estimate, Scores

Matrix = NDArray[np.float64]
Comparison = tuple[dict[str, Scores], dict[tuple[str, str], Scores]]


def compare(values: Mapping[str, Matrix], metrics: Sequence[str], seed: int) -> Comparison:
    """The estimates for each system, and for each system minus each later one.

    Args:
        values: For each system, a row for each document and a column for each metric. All systems
            have the same documents in the same order.
    """
    return _compare(metrics, values, _resampled(values, seed))


def compare_pooled(counts: Mapping[str, Matrix], seed: int) -> Comparison:
    """Likewise for the scores of whole lists, from the rows of each system's ListTally."""
    scores = {name: pooled(rows.sum(axis=0, keepdims=True)) for name, rows in counts.items()}
    resampled = {name: pooled(means) for name, means in _resampled(counts, seed).items()}
    return _compare(POOLED, scores, resampled)


def _resampled(values: Mapping[str, Matrix], seed: int) -> dict[str, Matrix]:
    together = resampled_means(np.hstack(list(values.values())), seed)
    return dict(zip(values, np.hsplit(together, len(values)), strict=True))


def _compare(
    metrics: Sequence[str], values: Mapping[str, Matrix], means: Mapping[str, Matrix]
) -> Comparison:
    systems = {name: _estimates(metrics, values[name], means[name]) for name in values}
    differences = {
        (first, second): _estimates(
            metrics, values[first] - values[second], means[first] - means[second]
        )
        for first, second in combinations(values, 2)
    }
    return systems, differences


def _estimates(metrics: Sequence[str], values: Matrix, resampled: Matrix) -> Scores:
    return {
        metric: Estimate(
            float(column.mean()),
            float((column if len(column) > 1 else means).std(ddof=1).round(12)),
            *interval(means),
        )
        for metric, column, means in zip(metrics, values.T, resampled.T, strict=True)
    }
