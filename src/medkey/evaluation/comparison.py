"""From each document's scores to each system's means and each pair's differences."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from medkey.evaluation.bootstrap import interval, resampled_means
from medkey.evaluation.results import Estimate, Scores

Matrix = NDArray[np.float64]


def compare(
    values: Mapping[str, Matrix], metrics: Sequence[str], seed: int
) -> tuple[dict[str, Scores], dict[tuple[str, str], Scores]]:
    """The estimates for each system, and for each system minus each later one.

    Args:
        values: For each system, a row for each document and a column for each metric. All systems
            have the same documents in the same order.
    """
    together = resampled_means(np.hstack(list(values.values())), seed)
    means = dict(zip(values, np.hsplit(together, len(values)), strict=True))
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
            float(column.std(ddof=1)) if len(column) > 1 else 0.0,
            *interval(means),
        )
        for metric, column, means in zip(metrics, values.T, resampled.T, strict=True)
    }
