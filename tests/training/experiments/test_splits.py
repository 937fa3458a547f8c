from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey import InputError
from medkey.training.experiments.splits import Splitter


@given(st.integers(2, 6), st.integers(0, 99), st.lists(st.integers(0, 11), max_size=6))
def test_each_record_is_tested_once_and_never_apart_from_its_copies(posts, count, seed, copied):
    records = posts(12)
    records += [
        replace(records[at], body=f"Halo {n}, {records[at].body}") for n, at in enumerate(copied)
    ]
    splits = Splitter(records).folds(count, seed)
    assert sorted(r.body for split in splits for r in split.test) == sorted(r.body for r in records)
    for train, test, _ in splits:
        assert test
        assert len(train) + len(test) == len(records)
        assert {record.id for record in train}.isdisjoint(record.id for record in test)


def test_copies_cannot_fill_the_folds(posts):
    with pytest.raises(InputError, match=r"3 folds need as many .* there are 2"):
        Splitter(posts(2) * 10).folds(3, 0)
