"""Names for NumPy array types, and the array idioms that the engines share."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Hashes = NDArray[np.uint64]
Indices = NDArray[np.intp]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Records = NDArray[np.void]

_Whole = TypeVar("_Whole", bound=np.integer[Any])


def ranges(starts: Indices, sizes: Indices) -> Indices:
    """``arange(start, start + size)`` for each start and size, end to end."""
    shifts: Indices = (starts - np.add.accumulate(sizes) + sizes).repeat(sizes)
    shifts += np.arange(len(shifts))
    return shifts


def totals(values: Integers | Mask, dtype: type[_Whole]) -> NDArray[_Whole]:
    """The sum of the values before each place, and then the sum of all."""
    sums = np.zeros(len(values) + 1, dtype)
    np.add.accumulate(values, dtype=dtype, out=sums[1:])
    return sums


def run_bounds(values: Integers | Mask) -> Indices:
    """Where each run of equal values starts, and then where the last one ends."""
    changes = np.empty(len(values) + 1, np.bool_)
    changes[0] = changes[-1] = True
    np.not_equal(values[1:], values[:-1], out=changes[1:-1])
    return changes.nonzero()[0]


def find(keys: Hashes, wanted: Hashes) -> tuple[Indices, Mask]:
    """The place of each wanted key among the sorted, non-empty `keys`, and whether it is there."""
    places = keys[:-1].searchsorted(wanted)
    return places, keys.take(places) == wanted
