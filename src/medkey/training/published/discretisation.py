"""Fayyad and Irani's discretisation of a feature, for two classes.

A set S of n examples is cut where the entropy of its two parts is least. The cut stands, and each
part is cut in turn, if the information gained exceeds the cost of describing it:

    gain > (log2(n − 1) + log2(3^k − 2) − k·Ent(S) + k1·Ent(S1) + k2·Ent(S2)) / n

where k, k1 and k2 are the numbers of classes in S and in its parts.
"""

import numpy as np

from medkey.arrays import Floats, Indices, Mask


def discretise(values: Floats, labels: Mask) -> list[float]:
    """The cuts in order; each lies halfway between two values."""
    distinct, which = np.unique(values, return_inverse=True)
    below = np.zeros((len(distinct) + 1, 2), np.intp)
    for column, members in enumerate((labels, ~labels)):
        below[1:, column] = np.bincount(which[members], minlength=len(distinct)).cumsum()
    cuts, pending = [], [(0, len(distinct))]
    while pending:
        low, high = pending.pop()
        if high - low > 1 and (size := _best_cut(below[low + 1 : high + 1] - below[low])):
            cuts.append(float(distinct[low + size - 1] + distinct[low + size]) / 2)
            pending += [(low, low + size), (low + size, high)]
    return sorted(cuts)


def _best_cut(running: Indices) -> int:
    """How many values go below the cut, given each class's running count; 0 for no cut."""
    whole, left = running[-1], running[:-1]
    best = int((_information(left) + _information(whole - left)).argmin())
    sets = np.array([whole, left[best], whole - left[best]])
    sizes, classes, information = sets.sum(axis=1), (sets > 0).sum(axis=1), _information(sets)
    signs = np.array([1, -1, -1])
    delta = np.log2(3 ** classes[0] - 2) - signs @ (classes * information / sizes)
    return best + 1 if signs @ information > np.log2(sizes[0] - 1) + delta else 0


def _information(counts: Indices) -> Floats:
    """n · Ent(S) for each row of counts."""
    shares = np.maximum(counts, 1) / counts.sum(axis=1, keepdims=True)
    bits: Floats = -(counts * np.log2(shares)).sum(axis=1)
    return bits
