from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import medkey
from medkey import Document, Extractor

TEN = "ulcer, acne, rash, itch, cyst, wart, mole, burn, scar, boil. "


@pytest.fixture(scope="module")
def extractor(tmp_path_factory):
    """N = 16, with "cancer" in 4 documents, and "pain" and "back pain" in 8."""
    texts = ["cancer, back pain"] * 4 + ["back pain"] * 4 + ["fever"] * 8
    folder = tmp_path_factory.mktemp("kpminer")
    medkey.train([Document(body=text) for text in texts], "kpminer", to=folder)
    return Extractor(model=folder, language="en", top=10_000, explain=True)


def explained(extractor, text):
    return {p.text: {"score": p.score, **dict(p.explanation)} for p in extractor.extract(text)}


def test_weights_and_refinement(extractor):
    found = explained(extractor, "back pain, " * 3 + "pain, pain, " + "cancer, " * 3)
    boost = 4 / (1 * 2.3)  # of back, pain, cancer and back pain, one has several words
    assert found == {  # "back" occurs only within "back pain"
        "back pain": pytest.approx(
            {"score": 3 * 4 * boost, "tf": 3, "idf": 4, "boost": boost}, abs=1e-4
        ),
        "cancer": {"score": 3 * 2, "tf": 3, "idf": 2, "boost": 1},
        "pain": {"score": (5 - 3) * 1, "tf": 2, "idf": 1, "boost": 1},
    }


def test_the_boost_is_at_most_three(extractor):
    assert explained(extractor, (TEN + "back pain. ") * 3)["back pain"]["boost"] == 3


def test_nested_phrases_take_an_occurrence_once(extractor):
    found = explained(extractor, "low back pain, " * 3 + "back pain, pain")
    assert {text: each["tf"] for text, each in found.items()} == {
        "low back pain": 3,
        "back pain": 1,
        "pain": 1,
    }


def test_a_weak_phrase_takes_nothing_from_a_strong_part(extractor):
    strong = "".join(f"gene{number}, " for number in range(19)) + "rash, "
    found = explained(extractor, strong * 10 + "mild rash, " * 3)
    assert (found["rash"]["tf"], found["mild rash"]["tf"]) == (13, 3)


@pytest.mark.parametrize(("times", "least"), [(3, 3), (2, 2), (1, 1)])
def test_three_occurrences_unless_that_leaves_too_few(extractor, times, least):
    counts = {"gout": 3, "polyp": 2, "cough": 1}
    text = TEN * times + "".join(f"{word}, " * count for word, count in counts.items())
    found = explained(extractor, text)
    assert found.keys() & counts.keys() == {word for word in counts if counts[word] >= least}


@pytest.mark.parametrize(("before", "kept"), [(399, True), (400, False)])
def test_the_first_occurrence_is_within_400_words(extractor, before, kept):
    assert ("gout" in explained(extractor, "IL-6, " * before + "gout, " * 3)) == kept


@given(st.lists(st.sampled_from(["cancer", "pain", "il-6", "of"]), max_size=14))
def test_against_a_plain_reference(extractor, words):
    spans = [
        (i, j)
        for i in range(len(words))
        for j in range(i + 1, min(i + 5, len(words)) + 1)
        if "of" not in words[i:j]
    ]
    name = {span: " ".join(words[slice(*span)]) for span in spans}
    counts = Counter(name.values())
    least = next((n for n in (3, 2) if sum(c >= n for c in counts.values()) >= 10), 1)
    boost = min(3, len(counts) / (max(sum(" " in phrase for phrase in counts), 1) * 2.3))
    weight = {
        phrase: 4 * boost if " " in phrase else {"cancer": 2, "pain": 1}.get(phrase, 4)
        for phrase in counts
        if counts[phrase] >= least
    }
    by_place = [name[span] for span in sorted(spans, key=lambda span: (span[0], -span[1]))]
    best = sorted(weight, key=lambda p: (-round(weight[p] * counts[p], 5), by_place.index(p)))[:20]
    leading = [span for span in spans if name[span] in best]
    for i, j in leading:
        counts[name[i, j]] -= any(a <= i and j <= b and (a, b) != (i, j) for a, b in leading)
    expected = {phrase: weight[phrase] * counts[phrase] for phrase in weight if counts[phrase]}
    found = {phrase.text: phrase.score for phrase in extractor.extract(" ".join(words))}
    assert found == pytest.approx(expected, abs=1e-3)
