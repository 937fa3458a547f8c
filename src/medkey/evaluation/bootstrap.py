"""Percentile bootstrap intervals for means over documents."""

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
CONFIDENCE = 0.95


def resampled_means(values: NDArray[np.float64], seed: int) -> NDArray[np.float64]:
    """The column means of `RESAMPLES` draws, with replacement, of as many rows as `values` has.

    All columns share each draw, so the difference of two columns is a paired comparison. Only one
    draw is in memory at a time.
    """
    rows = len(values)
    random = np.random.default_rng(seed)
    sums = np.empty((RESAMPLES, values.shape[1]))
    for draw in range(RESAMPLES):
        sums[draw] = np.bincount(random.integers(rows, size=rows), minlength=rows) @ values
    return sums / rows


def interval(means: NDArray[np.float64]) -> tuple[float, float]:
    """The range that holds the middle `CONFIDENCE` of the resampled means."""
    tail = (1 - CONFIDENCE) / 2
    # Rounding keeps the noise of a floating-point sum from moving a bound off zero.
    low, high = np.quantile(means, [tail, 1 - tail]).round(12).tolist()
    return low, high
