"""The faults that users meet in other extractors, against `article`."""

import math
from functools import partial

import pytest

import medkey

extract = partial(medkey.extract, method="article")


def texts(text, **options):
    return [phrase.text for phrase in extract(text, **options)]


def entry(text, wanted):
    (found,) = [phrase for phrase in extract(text) if phrase.text.lower() == wanted.lower()]
    return found


@pytest.mark.parametrize(
    ("text", "whole", "never"),
    [
        (
            "Paxlovid shortened COVID-19 in adults. COVID-19 rebound was rare, and SARS-CoV-2 load"
            " fell.",
            ["COVID-19", "SARS-CoV-2"],
            ["COVID", "19", "CoV", "SARS"],
        ),
        (
            "Tocilizumab blocks IL-6 but not IL-10. IL-6 tracked HbA1c in type 2 diabetes.",
            ["IL-6", "IL-10", "HbA1c", "type 2 diabetes"],
            ["IL", "type", "2 diabetes"],
        ),
        (
            "Vitamin D and vitamin A were low in children with hepatitis B.",
            ["Vitamin D", "vitamin A", "hepatitis B"],
            ["vitamin", "Vitamin", "hepatitis", "D"],
        ),
        (
            "Beta-blockers were stopped in non-small-cell lung cancer.",
            ["Beta-blockers", "non-small-cell lung cancer"],
            ["blockers", "small-cell lung cancer"],
        ),
        (
            "H&E staining showed few CD4+ T cells in HIV/AIDS.",
            ["H&E staining", "CD4+ T cells", "HIV/AIDS"],
            ["HIV", "CD4", "E staining"],
        ),
        (
            "chest pain...nausea--vomiting!!!high fever???",
            ["chest pain", "nausea", "vomiting"],
            ["pain...nausea", "nausea--vomiting"],
        ),
        (
            "Back pain and other side effects on the immune system.",
            ["Back pain", "side effects", "immune system"],
            ["pain", "effects", "system"],
        ),
        (
            "Hypertension and hypotension both followed hyperkalemia, not hypokalemia.",
            ["Hypertension", "hypotension", "hyperkalemia", "hypokalemia"],
            [],
        ),
        (
            "Chronic kidney disease is common. Chronic kidney disease raises stroke risk.",
            ["Chronic kidney disease"],
            ["kidney disease", "Chronic kidney", "kidney"],
        ),
        (
            "She has shortness of breath. Asthma is likely.",
            ["shortness of breath", "Asthma"],
            ["breath. Asthma", "breath"],
        ),
        ("Coronary arteries narrow in diabetes.", ["Coronary arteries", "diabetes"], []),
        (
            "Atrial \ufb01brillation needs anti-\ncoagulation in insulin-\ndependent diabetes.",
            ["Atrial fibrillation", "anticoagulation", "insulin-dependent diabetes"],
            ["coagulation", "insulin"],
        ),
        (
            "Not all children with ALL relapse. Hearing aids were offered to adults with AIDS.",
            ["ALL", "Hearing aids", "AIDS"],
            ["all", "aids"],
        ),
    ],
)
def test_terms_stay_whole(text, whole, never):
    found = texts(text)
    assert set(whole) <= set(found)
    assert not set(never) & set(found)


def test_forms_of_a_phrase_are_one_entry():
    text = (
        "Kidney stones recur. A kidney stone may block the ureter, so KIDNEY STONES need follow-up."
    )
    (stones,) = [phrase for phrase in extract(text) if "stone" in phrase.text.lower()]
    assert [text[a:b] for a, b in stones.spans] == [
        "Kidney stones",
        "kidney stone",
        "KIDNEY STONES",
    ]


def test_an_acronym_does_not_take_the_occurrences_of_its_look_alike():
    text = "Not all children with ALL relapse. Hearing aids were offered to adults with AIDS."
    assert entry(text, "ALL").spans == ((22, 25),)
    assert entry(text, "AIDS").spans == ((76, 80),)


def test_offsets_count_code_points_and_accents_stay_inside():
    text = "Help 😭🙏\r\nMe\u0301nie\u0300re disease causes vertigo. Is Ménière disease rare?"
    spans = entry(text, "Ménière disease").spans
    assert [text[a:b] for a, b in spans] == ["Me\u0301nie\u0300re disease", "Ménière disease"]


def test_punctuation_stays_outside_the_spans():
    text = "Is it migraine? My mother has migraine, too (migraine)."
    assert entry(text, "migraine").spans == ((6, 14), (30, 38), (45, 53))


def test_a_long_form_and_its_abbreviation_are_one_entry():
    text = "Multiple myeloma (MM) damages bone (Study Group, 2019). MM often relapses."
    first, *rest = extract(text)
    assert (first.text, first.abbreviation) == ("Multiple myeloma", "MM")
    assert [text[a:b] for a, b in first.spans] == ["Multiple myeloma", "MM", "MM"]
    assert not [p for p in rest if p.abbreviation or "MM" in p.text or "myeloma" in p.text]


@pytest.mark.parametrize("text", ["", "   ", "thank you", "?!", "12 34", "\0"])
def test_text_without_a_phrase_gives_none(text):
    assert texts(text) == []


def test_one_word_and_fragments():
    assert texts("asthma") == ["asthma"]
    result = extract("• Fever. • Cough. • Fever. • Cough.")
    assert sorted(phrase.text for phrase in result) == ["Cough", "Fever"]
    assert all(math.isfinite(phrase.score) for phrase in result)


def test_the_whole_text_is_read():
    text = "Visits were logged weekly. " * 500 + "Pulmonary embolism was the main finding. " * 20
    assert len(entry(text, "Pulmonary embolism").spans) == 20


def test_a_text_of_two_million_characters():
    sentence = "Insulin resistance precedes type 2 diabetes. "
    spans = entry(sentence * 40_000, "Insulin resistance").spans
    assert spans == tuple((at * len(sentence), at * len(sentence) + 18) for at in range(40_000))
