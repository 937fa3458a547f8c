from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey.evaluation.overlap import partial_hits

phrases = st.sets(
    st.lists(st.sampled_from("abcdef"), min_size=1, max_size=2).map(" ".join), max_size=5
)


@pytest.mark.parametrize(
    ("keywords", "listed", "hits"),
    [
        ({"back pain"}, ["pain"], 1),
        ({"back pain"}, ["back", "pain"], 1),
        ({"back pain", "chest pain"}, ["pain"], 1),
        ({"back pain", "chest pain"}, ["pain", "back"], 2),
        ({"back pain", "pain relief"}, ["back pain", "back"], 1),
        ({"backache"}, ["back"], 0),
    ],
)
def test_one_word_is_enough_and_no_phrase_counts_twice(keywords, listed, hits):
    assert partial_hits(keywords, listed) == hits


@given(phrases, phrases)
def test_no_other_pairing_has_more_hits(keywords, listed):
    fewer, more = sorted([keywords - listed, listed - keywords], key=len)
    best = max(
        sum(not set(a.split()).isdisjoint(b.split()) for a, b in zip(fewer, order, strict=True))
        for order in permutations(more, len(fewer))
    )
    assert partial_hits(keywords, listed) == len(keywords & listed) + best
