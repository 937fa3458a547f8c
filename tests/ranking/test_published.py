"""What holds for all four published methods, with their bundled models."""

import math
import pickle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import medkey
from medkey import Extractor

ABSTRACT = Path(__file__).resolve().parents[2] / "examples" / "abstract.txt"


@pytest.fixture(scope="module", params=["hybrid", "kpminer", "kea", "rake"])
def extractor(request):
    return Extractor(request.param, "en", top=1000, explain=True)


def texts(extractor, text):
    return [phrase.text for phrase in extractor.extract(text)]


@pytest.mark.parametrize("text", ["", "   ", "of the and", "?!...", "12 3.5", "😭", "\0"])
def test_a_text_without_words_gives_nothing(extractor, text):
    assert texts(extractor, text) == []


def test_one_word_gives_itself(extractor):
    assert texts(extractor, "asthma") == ["asthma"]


def test_a_short_abstract_gets_an_answer(extractor):
    found = texts(extractor, ABSTRACT.read_text("utf-8"))
    assert len(found) >= 5
    assert any("fibrillation" in phrase for phrase in found[:10])


@pytest.mark.parametrize(
    ("text", "whole", "never"),
    [
        ("COVID-19 is not SARS-CoV-2.", {"COVID-19", "SARS-CoV-2"}, {"COVID", "19", "CoV"}),
        ("IL-6, IL-10 and HbA1c in type 2 diabetes.", {"IL-6", "IL-10", "type 2 diabetes"}, {"IL"}),
        ("Vitamin D and vitamin A in hepatitis B.", {"Vitamin D", "vitamin A"}, {"hepatitis"}),
        ("In non-small-cell lung cancer.", {"non-small-cell lung cancer"}, {"cell lung cancer"}),
        ("H&E staining of CD4+ T cells in HIV/AIDS.", {"CD4+ T cells", "HIV/AIDS"}, {"H", "HIV"}),
        ("head ache...nausea--cramp!!!high fever???", {"head ache", "high fever"}, {"ache nausea"}),
        ("Back pain and other side effects.", {"Back pain", "side effects"}, {"pain side"}),
        ("Shortness of breath. Asthma.", {"Asthma"}, {"breath. Asthma", "Shortness breath"}),
        ("• Fever. • Cough.", {"Fever", "Cough"}, {"• Fever"}),
        ("Atrial \ufb01brillation and anti-\ncoagulation.", {"anticoagulation"}, {"anti"}),
        ("Not all have ALL, or aids, or AIDS.", {"ALL", "AIDS", "aids"}, {"all"}),
    ],
)
def test_terms_stay_whole(extractor, text, whole, never):
    found = set(texts(extractor, f"{text} " * 3))
    assert whole <= found
    assert not never & found


def test_forms_share_an_entry_with_offsets_into_the_unchanged_text(extractor):
    text = "😭🙏\r\nMe\u0301nie\u0300re disease? It is Ménière disease, (ménière diseases)."
    (phrase,) = (each for each in extractor.extract(text) if " " in each.text)
    assert [text[start:end] for start, end in phrase.spans] == [
        "Me\u0301nie\u0300re disease",
        "Ménière disease",
        "ménière diseases",
    ]


@pytest.mark.parametrize("end", [". ", " "])
def test_forty_thousand_sentences(extractor, end):
    text = f"Insulin resistance precedes type 2 diabetes{end}" * 40_000
    phrase = extractor.with_top(1).extract(text)[0]
    assert len(phrase.spans) >= 39_999 or len(phrase.text) == len(text) - 1
    assert text[slice(*phrase.spans[-1])] == phrase.text


def test_a_pickled_extractor_answers_alike(extractor):
    text = "Warfarin raises bleeding risk."
    assert pickle.loads(pickle.dumps(extractor)).extract(text) == extractor.extract(text)


PIECES = ["gout", "uric acid", "Uric-acid", "vitamin D", "of", "e.g.", "3", *" ,.-/+'\n"]
TEXTS = st.lists(st.sampled_from([*PIECES, *(f"{p} " for p in PIECES)]), max_size=40).map("".join)


@given(st.lists(TEXTS | st.text(max_size=20), max_size=5))
def test_a_result_is_sound_whatever_its_batch(extractor, batch):
    results = list(extractor.extract_many(batch))
    assert results == [extractor.extract(text) for text in batch]
    for text, result in zip(batch, results, strict=True):
        scores = [phrase.score for phrase in result]
        assert scores == sorted(scores, reverse=True)
        assert all(0 <= score < math.inf for score in scores)
        assert all(0 <= a < b <= len(text) for phrase in result for a, b in phrase.spans)


@pytest.mark.parametrize(("method", "bar"), [("hybrid", 0.19), ("kpminer", 0.18), ("kea", 0.16)])
def test_accuracy_on_dev(shared, method, bar):
    outcome = medkey.evaluate(shared / "data/articles/fulltext-dev.jsonl.gz", method)
    assert outcome[method]["all.F1@5"].mean >= bar
