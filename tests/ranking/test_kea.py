from math import log2

import pytest

import medkey
from medkey import Document, Extractor, storage
from medkey.ranking import kea
from medkey.ranking.words import Words
from medkey.text.tokens import tokenize


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Ten articles of four words: a keyword of their own, then three words that all share."""
    articles = [
        Document(body=f"gene{n}, fever, cough, rash", keyphrases=(f"Gene{n}", "absent"))
        for n in range(10)
    ]
    folder = tmp_path_factory.mktemp("kea")
    medkey.train(articles, "kea", to=folder)
    return folder


def candidates(text):
    words = Words(tokenize([text]))
    table = kea.candidates(words)
    return set(map(words.tokens.phrase, table.first, table.first + table.length))


def test_candidates_have_up_to_three_words_and_stop_words_only_inside():
    assert candidates("The poor quality of life, 12 COVID-19 cases") == {
        *("poor", "quality", "life", "poor quality", "quality of life"),
        *("COVID-19", "cases", "COVID-19 cases"),
    }


def test_a_phrase_seen_once_counts_only_in_a_short_text():
    assert "gout" in candidates("".join(f"gene{n}, " for n in range(9)) * 2 + "gout")
    assert "gout" not in candidates("".join(f"gene{n}, " for n in range(10)) * 2 + "gout")


def test_training_leaves_each_article_out_of_its_own_frequencies(model):
    parameters = storage.open_model(model).parameters
    # Among the 9 others a keyword has DF = 0, so t = 1/4 · log2(10); the rest have t = 0.
    cut = pytest.approx(log2(10) / 8)
    assert parameters["tf*idf"] == {"cuts": [cut], "yes": [0, 10], "no": [30, 0]}
    assert parameters["first"] == {"cuts": [1 / 8], "yes": [10, 0], "no": [0, 30]}


def test_naive_bayes(model):
    found = Extractor(model=model, explain=True).extract("gout, fever, acne, acne")
    prior, good, bad = 11 / 31, (11 / 12) / (1 / 32), (1 / 12) / (31 / 32)
    odds = {"gout": prior * good * good, "acne": prior * good * bad, "fever": prior * bad * bad}
    expected = {phrase: each / (1 + each) for phrase, each in odds.items()}
    assert {phrase.text: phrase.score for phrase in found} == pytest.approx(expected, abs=2e-4)
    assert dict(found[1].explanation) == pytest.approx(
        {"tf*idf": 2 / 4 * log2(11), "first": 2 / 4, "tf*idf odds": good, "first odds": bad},
        abs=1e-4,
    )


def test_tf_idf_orders_phrases_of_one_probability(model):
    found = Extractor(model=model).extract("fever, gout, acne, acne")
    assert [phrase.text for phrase in found][:2] == ["acne", "gout"]
    assert found[0].score == pytest.approx(found[1].score, abs=2e-4)
