from collections import Counter
from itertools import groupby, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import medkey


def scores(text, top=10_000):
    found = medkey.extract(text, method="rake", language="en", top=top)
    return {phrase.text: phrase.score for phrase in found}


def test_degree_over_frequency():
    chronic, back, pain = 3 / 1, (3 + 2) / 2, (3 + 2 + 1) / 3
    assert scores("chronic back pain is not back pain, and pain is not gout") == {
        "chronic back pain": chronic + back + pain,
        "back pain": back + pain,
        "pain": pain,
        "gout": 1,
    }


def test_explain_sums_the_degrees_and_frequencies():
    best = medkey.extract("back pain, pain", method="rake", explain=True)[0]
    assert dict(best.explanation) == {"degrees": 2 + 3, "frequencies": 1 + 2}


def test_keywords_that_adjoin_twice_are_joined():
    found = scores("loss of smell, loss of smell, loss of taste, pain. And rash, pain. And rash")
    assert found == {"loss of smell": 2} | dict.fromkeys(
        ["loss", "smell", "taste", "pain", "rash"], 1
    )


@pytest.mark.parametrize(("words", "expected"), [(1, 1), (5, 1), (6, 2), (60, 20)])
def test_the_default_is_a_third_of_the_distinct_words(words, expected):
    assert len(scores("".join(f"gene{n}, " for n in range(words)) * 2, None)) == expected


@given(st.lists(st.sampled_from(["back", "pain", "il-6", "of", "the", ",", "12"]), max_size=40))
def test_against_a_plain_reference(words):
    runs, place = [], 0
    for content, run in groupby(words, {"back", "pain", "il-6"}.__contains__):
        start, place = place, place + len(list(run))
        runs += [(start, place)] * content
    degree, frequency = Counter(), Counter(words)
    for start, end in runs:
        for word in words[start:end]:
            degree[word] += end - start
    pairs = Counter(tuple(words[first[0] : second[1]]) for first, second in pairwise(runs))
    phrases = [words[start:end] for start, end in runs]
    phrases += [pair for pair in pairs if pairs[pair] > 1 and not {",", "12"} & set(pair)]
    expected = {" ".join(p): sum(degree[word] / frequency[word] for word in p) for p in phrases}
    assert scores(" ".join(words)) == pytest.approx(expected, abs=1e-3)
