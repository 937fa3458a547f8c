from collections import Counter
from math import log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey.training.published.discretisation import discretise


def cuts(labels):
    return discretise(np.arange(len(labels), dtype=float), np.array([c == "y" for c in labels]))


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("yynn", [1.5]),  # a gain of 1 against (log2 3 + log2 7 - 2) / 4 = 0.60
        ("ynyn", []),  # 0.31 against (log2 3 + log2 7 - 2 + 2 · 0.92) / 4 = 1.06
        ("n" * 20 + "y" * 20 + "n" * 20, [19.5, 39.5]),
        ("yyyy", []),
        ("y", []),
    ],
)
def test_cuts_worked_out_by_hand(labels, expected):
    assert cuts(labels) == expected


def entropy(labels):
    return -sum(n / len(labels) * log2(n / len(labels)) for n in Counter(labels).values())


def reference(values, labels):
    n = len(values)
    places = [i for i in range(1, n) if values[i - 1] < values[i]]
    if not places:
        return []
    after = {i: (i * entropy(labels[:i]) + (n - i) * entropy(labels[i:])) / n for i in places}
    i = min(places, key=lambda place: round(after[place], 12))
    whole, left, right = (len(set(s)) * entropy(s) for s in (labels, labels[:i], labels[i:]))
    cost = log2(n - 1) + log2(3 ** len(set(labels)) - 2) - whole + left + right
    if entropy(labels) - after[i] <= cost / n:
        return []
    cut = (values[i - 1] + values[i]) / 2
    return [*reference(values[:i], labels[:i]), cut, *reference(values[i:], labels[i:])]


@given(st.lists(st.tuples(st.integers(0, 9), st.booleans(), st.integers(1, 15)), min_size=1))
def test_against_a_plain_reference(groups):
    pairs = [(value, label) for value, label, size in groups for _ in range(size)]
    values, labels = map(np.array, zip(*pairs, strict=True))
    assert discretise(values.astype(float), labels) == reference(*zip(*sorted(pairs), strict=True))
