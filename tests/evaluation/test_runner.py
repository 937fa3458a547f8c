import json
import weakref

import pytest

from medkey import Document, Extractor, InputError, Keyphrase, UsageError, evaluate, methods
from medkey.evaluation import Predictions
from medkey.evaluation.report import notes
from medkey.findings import Findings
from medkey.text.tokens import tokenize

ULCERS = Document(
    "a", body="Leg ulcers heal under compression.", keyphrases=("leg ulcer", "Compression", "age")
)
GOUT = Document("b", body="A painful toe.", keyphrases=("gout",))
GUESSES = {
    # Without its repeat the list has a keyword in places 1, 6 and 11.
    "a": ["Leg Ulcers", "leg ulcer", *"1234", "compression", *"5678", "ages"],
    "b": ["toe"],
}


class Words:
    """An engine whose keyphrases are the text's words, in order."""

    def __init__(self, method, model, settings):
        self.method, self.language = method, "en"

    def find(self, documents, *, top, explain, thorough):
        if any("crash" in document.text for document in documents):
            raise RuntimeError
        words = (document.text.split()[: top or 10] for document in documents)
        found = [tuple(Keyphrase(word, 1.0, ()) for word in each) for each in words]
        yield Findings(tokenize([]), found, [top] * len(found))


@pytest.fixture
def words_engine(monkeypatch):
    monkeypatch.setattr(methods, "bundled", Words)


def test_scores_worked_out_on_paper():
    outcome = evaluate([ULCERS, GOUT], Predictions(GUESSES))
    scores = outcome["predictions"]
    expected = {
        "all.keys@5": (1 + 0) / 2,
        "all.keys@10": (2 + 0) / 2,
        "all.keys@15": (3 + 0) / 2,
        "all.P@5": (1 / 5) / 2,
        "all.P@15": (3 / 15) / 2,
        "all.R@10": (2 / 3) / 2,
        "all.F1@5": 0.25 / 2,
        "present.keys@15": 2,
        "present.R@5": 1 / 2,
        "present.F1@10": 1 / 3,
    }
    assert {name: scores[name].mean for name in expected} == pytest.approx(expected)
    assert scores["all.keys@10"].sd == pytest.approx(2**0.5)
    assert scores["present.keys@10"].sd == 0
    assert outcome.documents == {"all": 2, "present": 1, "set": 2}


def test_each_pair_is_compared_in_order():
    systems = {"x": Predictions(GUESSES), "y": Predictions({"b": ["gout"]})}
    outcome = evaluate([ULCERS, GOUT], systems | {"z": systems["x"]})
    found = [(d.first, d.second, d.scores["all.R@5"].mean) for d in outcome.differences]
    third = pytest.approx(1 / 3)
    assert found == [("x", "y", pytest.approx(-1 / 3)), ("x", "z", 0), ("y", "z", third)]


def test_everything_left_out_or_unanswered_is_counted():
    documents = [ULCERS, GOUT, Document("c", body="x"), Document("d", error="f, line 4: broken")]
    outcome = evaluate(documents, Predictions({"a": ["age"], "c": [], "d": [], "e": []}, "tool"))
    assert outcome["tool"]["all.keys@5"].mean == 0.5
    assert notes(outcome) == [
        "f, line 4: broken",
        "Left out 1 record that could not be read.",
        "Left out 1 record without keywords.",
        "tool: no prediction for 1 document, scored as zero.",
        "tool: left out 1 prediction whose id no record has; "
        "check that it was made from these files.",
    ]


def test_many_errors_are_all_counted_but_not_all_kept():
    outcome = evaluate([GOUT] + [Document(error="broken")] * 50, Predictions(GUESSES))
    assert (outcome.unreadable, len(outcome.errors)) == (50, 20)


@pytest.mark.usefixtures("words_engine")
def test_extractors_are_asked_for_enough_phrases_unless_they_set_top():
    body = "ulcer " * 6 + "b c d e f g h i j k l m n gout"
    systems = ["rake", Extractor("rake"), Extractor("rake", top=10)]
    outcome = evaluate(Document(body=body, keyphrases=("gout",)), systems)
    found = {system.name: system.scores["all.keys@15"].mean for system in outcome.systems}
    assert found == {"rake": 1, "rake (2)": 1, "rake (3)": 0}


@pytest.mark.usefixtures("words_engine")
def test_a_failed_document_scores_zero_and_is_reported():
    documents = [Document(body=body, keyphrases=("gout",)) for body in ("gout", "gout crash")]
    outcome = evaluate(documents, "rake")
    assert outcome["rake"]["all.R@5"].mean == 0.5
    assert "rake: failed on 1 document, scored as zero." in notes(outcome)


@pytest.mark.usefixtures("words_engine")
def test_documents_are_streamed():
    class Text(str):
        pass

    alive, most = weakref.WeakSet(), 0

    def documents():
        nonlocal most
        for number in range(4000):
            alive.add(text := Text(f"gout {number}"))
            most = max(most, len(alive))
            yield Document(body=text, keyphrases=("gout",))

    assert evaluate(documents(), ["rake", "kea"]).documents["all"] == 4000
    assert most < 1500


@pytest.mark.usefixtures("words_engine")
def test_a_missing_file_after_a_good_one_is_an_error(tmp_path):
    good = tmp_path / "good.jsonl"
    good.write_text(json.dumps({"id": "b", "title": "gout", "keyphrases": ["gout"]}))
    with pytest.raises(InputError, match=r"missing\.jsonl"):
        evaluate([good, tmp_path / "missing.jsonl"], [Predictions(GUESSES), "rake", "kea"])


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ([], "there are no records"),
        ([Document("a", body="x", keyphrases=("?",))], "1 record without keywords; give each"),
        ([Document(error="f: damaged")] * 2, "2 unreadable, first f: damaged"),
        ([Document("z", keyphrases=("gout",))], "no prediction has the id of a record"),
        ([GOUT, GOUT], "give each record its own id"),
    ],
)
def test_unusable_documents_are_explained(documents, message):
    with pytest.raises(InputError, match=message):
        evaluate(documents, Predictions(GUESSES))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"systems": "yake"}, "unknown method 'yake'.*article"),
        ({"systems": []}, "at least one"),
        ({"systems": GUESSES}, r"Predictions\(\{id: phrases\}\)"),
        ({"seed": -1}, "at least 0"),
        ({"documents": [{"id": "a"}]}, "paths or Documents, not dict"),
        ({"documents": Document(keyphrases="gout")}, "not one string"),
    ],
)
def test_wrong_calls_are_explained(arguments, message):
    with pytest.raises(UsageError, match=message):
        evaluate(**{"documents": [GOUT], "systems": Predictions(GUESSES)} | arguments)


def test_a_document_from_a_table_may_have_empty_cells():
    empty = float("nan")
    rows = [
        Document(title="Gout", abstract=empty, body=None, keyphrases=["gout", empty]),
        Document(title="Itch", keyphrases=empty),
        Document(title="Itch", keyphrases=None),
    ]
    outcome = evaluate(rows, "rake")
    assert (outcome["rake"]["present.R@5"].mean, outcome.without_keywords) == (1, 2)


def test_keywords_must_be_strings():
    with pytest.raises(UsageError, match="a tuple of strings"):
        evaluate(Document(title="Gout", keyphrases=(3,)), "rake")
