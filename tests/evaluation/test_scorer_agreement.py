"""The evaluator against the scorer in ../shared, with which it shares no code."""

import importlib.util
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medkey import Document, evaluate, extract_many, read
from medkey.evaluation import Predictions
from medkey.evaluation.matching import match_key

WORDS = ["ulcer", "Ulcers", "leg", "Crohn's", "s", "ﬁbrosis", "fibrosis", "IL-6", "β", "…", "a_b"]
phrases = st.lists(st.sampled_from(WORDS), max_size=2).map(" ".join)
texts = st.lists(st.sampled_from([*WORDS, ".", "\n"]), max_size=12).map(" ".join)
languages = st.sampled_from(["en", "id"])
cases = st.tuples(texts, texts, st.lists(phrases, max_size=6), st.lists(phrases, max_size=40))


@pytest.fixture(scope="module")
def scorer(shared):
    spec = importlib.util.spec_from_file_location("score", shared / "tools" / "score.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def assert_agreement(scorer, documents, gold, guesses, language="en"):
    predicted = [{"id": name, "keyphrases": guess} for name, guess in guesses.items()]
    expected = scorer.score(gold, predicted, language)
    ours = evaluate(documents, Predictions(guesses), language=language)["predictions"]
    means = {name: score.mean for name, score in ours.items() if "partial" not in name}
    assert means == pytest.approx(expected, abs=5.01e-5)  # the scorer rounds to four places


@given(st.text() | texts, languages)
def test_keys_agree(scorer, phrase, language):
    assert match_key(phrase, language) == scorer.key(phrase, language)


@settings(max_examples=30)
@given(st.lists(cases, max_size=6), languages)
def test_scores_agree_on_made_up_records(scorer, rows, language):
    rows = [("", "", ["leg"], []), *rows]
    gold = [
        {"id": str(number), "title": title, "body": body, "keyphrases": tuple(keywords)}
        for number, (title, body, keywords, _) in enumerate(rows)
    ]
    guesses = {str(number): row[3] for number, row in enumerate(rows) if number != 2}
    documents = [Document(**record, labelled=True) for record in gold]
    assert_agreement(scorer, documents, gold, guesses, language)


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


def test_rake_on_real_posts_agrees_with_no_language_named(scorer, shared):
    path = shared / "data" / "indonesian" / "chqa-dev.jsonl.gz"
    predicted = [result.to_dict() for result in extract_many(read(path), method="rake")]
    theirs, ours = scorer.score(scorer.read(str(path)), predicted, "id"), evaluate(path, "rake")
    for name in ("set.P", "set.R", "set.F1", "near.hit@1"):
        assert ours["rake"][name].mean == pytest.approx(theirs[name], abs=5.01e-5)
