"""The evaluator against the scorer in ../shared, with which it shares no code."""

import importlib.util
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medkey import Document, evaluate, read
from medkey.evaluation import Predictions
from medkey.evaluation.matching import match_key

WORDS = ["ulcer", "Ulcers", "leg", "Crohn's", "s", "ﬁbrosis", "fibrosis", "IL-6", "β", "…", "a_b"]
phrases = st.lists(st.sampled_from(WORDS), max_size=2).map(" ".join)
texts = st.lists(st.sampled_from([*WORDS, ".", "\n"]), max_size=12).map(" ".join)
cases = st.tuples(texts, texts, st.lists(phrases, max_size=6), st.lists(phrases, max_size=40))


@pytest.fixture(scope="module")
def scorer(shared):
    spec = importlib.util.spec_from_file_location("score", shared / "tools" / "score.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def assert_agreement(scorer, documents, gold, guesses):
    predicted = [{"id": name, "keyphrases": guess} for name, guess in guesses.items()]
    theirs = scorer.score(gold, predicted)
    expected = {name: v for name, v in theirs.items() if name.startswith(("all.", "present."))}
    ours = evaluate(documents, Predictions(guesses))["predictions"]
    means = {name: score.mean for name, score in ours.items()}
    assert means == pytest.approx(expected, abs=5.01e-5)  # the scorer rounds to four places


@given(st.text() | texts)
def test_keys_agree(scorer, phrase):
    assert match_key(phrase) == scorer.key(phrase)


@settings(max_examples=30)
@given(st.lists(cases, max_size=6))
def test_scores_agree_on_made_up_records(scorer, rows):
    rows = [("", "", ["leg"], []), *rows]
    gold = [
        {"id": str(number), "title": title, "body": body, "keyphrases": tuple(keywords)}
        for number, (title, body, keywords, _) in enumerate(rows)
    ]
    guesses = {str(number): row[3] for number, row in enumerate(rows) if number != 2}
    assert_agreement(scorer, [Document(**record) for record in gold], gold, guesses)


@pytest.mark.parametrize(("name", "size"), [("abstracts-dev", 500), ("fulltext-dev", 40)])
def test_scores_agree_on_real_records(scorer, shared, name, size):
    path = shared / "data" / "articles" / f"{name}.jsonl.gz"
    gold = scorer.read(str(path))[:size]
    guesses = {}
    for record in gold:
        words = record["title"].split()
        spans = (slice(start, start + n) for start in range(len(words)) for n in (2, 1))
        guesses[record["id"]] = [" ".join(words[span]) for span in spans]
    assert_agreement(scorer, islice(read(path), size), gold, guesses)
