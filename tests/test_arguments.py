import sys

import numpy as np
import pytest

from medkey import UsageError
from medkey.arguments import check_extra, check_options, one_or_many, whole_number


def test_a_numpy_integer_becomes_an_int():
    assert type(whole_number("top", np.int64(3))) is int


@pytest.mark.parametrize("value", [True, 1.0, "1", None, -1, 6])
def test_what_is_no_number_in_the_range_is_refused(value):
    with pytest.raises(UsageError, match="seed must be"):
        whole_number("seed", value, 0, 5)


def test_a_string_is_one_item():
    assert [list(one_or_many(each)) for each in ("ab", ("a", "b"), 3)] == [["ab"], ["a", "b"], [3]]


def test_an_unknown_option_is_named_with_the_known_ones():
    check_options(["top"], ["top", "seed"])
    with pytest.raises(UsageError, match="'tpo'; the options are top, seed"):
        check_options(["seed", "tpo"], ["top", "seed"])


def test_only_the_missing_packages_are_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pycrfsuite", None)
    with pytest.raises(UsageError, match=r'^this needs python-crfsuite: .*"\.\[train\]"'):
        check_extra("this", "train", "numpy", "pycrfsuite")
