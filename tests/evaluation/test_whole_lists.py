from dataclasses import replace

import pytest

import medkey
from medkey import Document, Extractor, evaluate
from medkey.evaluation import Predictions

PAIN = Document("a", body="back pain, fever and a rash", keyphrases=("back pain", "fever", "rash"))
THANKS = Document("b", body="thank you doctor", labelled=True)
GUESSES = Predictions({"a": ["pain", "Fevers", "fever"], "b": ["doctor", "thanks"]})


def means(outcome, name="predictions"):
    return {metric: score.mean for metric, score in outcome[name].items()}


def test_phrases_are_pooled_and_a_post_without_keyphrases_costs_precision():
    outcome = evaluate([PAIN, THANKS], GUESSES)
    expected = {"set.P": 1 / 4, "set.R": 1 / 3, "set.F1": 2 / 7, "near.hit@1": 1}
    expected |= {"partial.P": 2 / 4, "partial.R": 2 / 3, "partial.F1": 4 / 7}
    assert {name: means(outcome)[name] for name in expected} == pytest.approx(expected)
    assert (outcome.documents["all"], outcome.documents["set"]) == (1, 2)
    assert means(evaluate([PAIN, replace(THANKS, labelled=False)], GUESSES))["set.P"] == 1 / 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conll", "gout\tB\nhurts\tO\n\nthanks\tO\n"),
        ("a.jsonl", '{"text": "gout", "spans": [[0, 4]]}\n{"text": "thanks", "spans": []}'),
    ],
)
def test_files_can_say_that_a_post_has_no_keyphrase(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    outcome = evaluate(tmp_path / name, "rake")
    assert (outcome.documents["set"], outcome.without_keywords, outcome.tagged) == (2, 0, True)


def test_broken_labels_make_a_broken_record():
    outcome = evaluate([PAIN, replace(THANKS, label_error="f, line 2: bad span")], GUESSES)
    assert (outcome.unreadable, outcome.errors) == (1, ("f, line 2: bad span",))


def test_pooled_scores_have_intervals_and_paired_differences():
    documents = [replace(PAIN, id=str(number)) for number in range(40)]
    half = Predictions({str(number): ["fever"] for number in range(20)})
    full = Predictions({str(number): ["fever"] for number in range(40)})
    outcome = evaluate(documents, {"full": full, "half": half})
    recall, gain = outcome["half"]["set.R"], outcome.differences[0].scores["set.R"]
    # Half of 40 posts with a recall of a third: 1/6 ± 1.96 × (1/6) / √40
    assert (recall.low, recall.mean, recall.high) == pytest.approx((0.115, 1 / 6, 0.218), abs=0.01)
    assert (gain.mean, gain.excludes_zero) == (pytest.approx(1 / 6), True)


@pytest.mark.parametrize("method", ["rake", "kea"])
def test_the_set_is_the_default_list(method):
    words = [f"{a}{b}itis" for a in ("arthr", "gastr", "nephr", "neur") for b in "bcdfgh"]
    document = Document(body=" and the ".join(words), keyphrases=tuple(words))
    scores = means(evaluate(document, method, language="en"), method)
    listed = len(Extractor(method, "en").extract(document))
    assert scores["set.R"] == pytest.approx(listed / 24)
    assert listed < scores["all.keys@15"] == 15


def test_indonesian_is_not_stemmed_unless_english_is_named():
    body = "Dok, saya sudah tiga hari ini merasa lemas dan tidak bisa tidur."
    post, guess = Document("a", body=body, keyphrases=("lemas",)), Predictions({"a": ["lema"]})
    assert means(evaluate(post, guess))["set.F1"] == 0
    assert means(evaluate(post, guess, language="en"))["set.F1"] == 1
    with pytest.raises(medkey.UsageError, match="unknown language"):
        evaluate(post, guess, language="fr")
