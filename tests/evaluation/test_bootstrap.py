import tracemalloc

import numpy as np
import pytest

from medkey.evaluation import bootstrap
from medkey.evaluation.comparison import compare


def test_interval_of_a_fair_coin_is_two_standard_errors_wide():
    # 400 tosses: 0.5 ± 1.96 × 0.5 / 20
    systems, _ = compare({"coin": np.array([[0.0], [1.0]] * 200)}, ["m"], seed=0)
    heads = systems["coin"]["m"]
    assert (heads.low, heads.high) == pytest.approx((0.451, 0.549), abs=0.005)


def test_pairing_finds_a_small_steady_gain_among_uneven_documents():
    base = np.random.default_rng(1).random((50, 1))
    systems, differences = compare({"new": base + 0.01, "old": base}, ["m"], seed=0)
    gain = differences["new", "old"]["m"]
    assert systems["new"]["m"].low < systems["old"]["m"].mean
    assert (gain.low, gain.mean, gain.high) == pytest.approx((0.01, 0.01, 0.01))
    assert gain.excludes_zero


def test_a_system_does_not_differ_from_itself():
    base = np.random.default_rng(1).random((50, 3))
    _, differences = compare({"a": base, "b": base.copy()}, ["x", "y", "z"], seed=0)
    assert not any(score.excludes_zero for score in differences["a", "b"].values())


def test_the_seed_alone_decides_the_draws():
    values = np.random.default_rng(1).random((20, 1))
    first, again, other = (bootstrap.resampled_means(values, seed) for seed in (7, 7, 8))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_memory_does_not_grow_with_the_number_of_draws(monkeypatch):
    monkeypatch.setattr(bootstrap, "RESAMPLES", 100)
    values = np.ones((100_000, 2))
    tracemalloc.start()
    means = bootstrap.resampled_means(values, 0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (means == 1).all()
    assert peak < 8_000_000  # all draws at once would take 80 MB
