"""Softmax regression on sparse features, by Adagrad."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

_BATCH = 512


def fit(
    features: Sequence[Sequence[int]],
    values: Sequence[float],
    labels: Sequence[int],
    size: int,
    *,
    rate: float,
    epochs: int,
    biases: Sequence[int] | None = None,
) -> NDArray[np.float64]:
    """The weights, a row for each class and `size` columns.

    Args:
        features: Each example's columns.
        values: The value that all of an example's features have.
        biases: For each example one more column, of value 1.
    """
    weights = np.zeros((max(labels) + 1, size))
    squares = np.ones_like(weights)
    order = np.random.default_rng(0).permutation(len(labels))
    batches = []
    for chosen in np.array_split(order, max(1, len(order) // _BATCH)):
        lengths = [len(features[at]) for at in chosen]
        rows = np.repeat(np.arange(len(chosen)), lengths)
        columns = np.fromiter(chain.from_iterable(features[at] for at in chosen), np.intp)
        scales = np.array([values[at] for at in chosen])[rows]
        if biases is not None:
            rows = np.append(rows, np.arange(len(chosen)))
            columns = np.append(columns, [biases[at] for at in chosen])
            scales = np.append(scales, np.ones(len(chosen)))
        used, places = np.unique(columns, return_inverse=True)
        batches.append((rows, used, places, scales, [labels[at] for at in chosen]))
    for rows, used, places, scales, answers in batches * epochs:
        count = len(answers)
        logits = [np.bincount(rows, row[places] * scales, count) for row in weights[:, used]]
        errors = np.exp(logits - np.max(logits, axis=0))
        errors /= errors.sum(axis=0)
        errors[answers, np.arange(count)] -= 1
        gradient = np.array([np.bincount(places, row[rows] * scales) for row in errors])
        squares[:, used] += gradient**2
        weights[:, used] -= rate * gradient / np.sqrt(squares[:, used])
    return weights
