import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import medkey
from medkey.methods import TAGGERS
from medkey.text.mending import mend

every_tagger = pytest.mark.parametrize("method", TAGGERS)
POST = "Selamat pagi dok, ibu saya punya darah tinggi dan sekarang sesak napas. Terima kasih."
PIECES = [
    "dok",
    "sy",
    "nyeri dada",
    "gatal-gatal",
    "COVID-19",
    "tidak",
    "demam",
    "e\u0301",
    "😭",
    "3",
]
posts = st.lists(st.sampled_from([*PIECES, " ", " ", ", ", "...", "\r\n", "-", "?"]), max_size=20)


def texts(text, method="post", language="id"):
    return [phrase.text for phrase in medkey.extract(text, method=method, language=language)]


@every_tagger
def test_it_finds_the_complaints_and_no_greeting(method):
    found = " | ".join(texts(POST, method))
    assert "darah tinggi" in found
    assert "sesak napas" in found
    assert not any(word in found for word in ("dok", "pagi", "kasih"))


@every_tagger
def test_nothing_to_find_is_an_empty_list_and_a_lone_term_is_found(method):
    assert [texts(text, method) for text in ("", "   ", "terima kasih ya", "?!")] == [[]] * 4
    assert texts("asthma", method) == ["asthma"]


@every_tagger
def test_offsets_survive_emoji_and_runs_of_punctuation_are_boundaries(method):
    text = "Dok 😭🙏\r\nanak saya sakit kepala...mual--muntah!!!demam tinggi???"
    result = medkey.extract(text, method=method, language="id")
    assert {"sakit kepala", "demam tinggi"} <= {phrase.text for phrase in result}
    assert all(text[a:b] == phrase.text for phrase in result for a, b in phrase.spans)


@every_tagger
@settings(max_examples=15)
@given(batch=st.lists(posts.map("".join), min_size=1, max_size=4))
def test_a_result_is_sorted_slices_of_its_post_whatever_the_batch(method, batch):
    extractor = medkey.Extractor(method, "id")
    for text, result in zip(batch, extractor.extract_many(batch), strict=True):
        assert result == extractor.extract(text)
        scores = [phrase.score for phrase in result]
        assert scores == sorted(scores, reverse=True)
        for phrase in result:
            assert 0 <= phrase.score <= 1
            assert phrase.text in [mend(text[a:b], "id") for a, b in phrase.spans]


@every_tagger
def test_the_end_of_a_long_post_is_read(method):
    text = "Kami pergi ke sana kemarin. " * 4000 + "Ternyata ayah saya terkena demam berdarah."
    found = medkey.extract(text, method=method, language="id")
    assert any("demam berdarah" in text[a:b] for phrase in found for a, b in phrase.spans)


def test_a_model_says_so_when_asked_for_another_language():
    with pytest.raises(medkey.UsageError, match="English"):
        medkey.Extractor("weighted-bilstm", "en")
    with pytest.raises(medkey.MedkeyError, match="English"):
        medkey.extract("I have had a sore throat since Monday.", method="weighted-bilstm")


def test_a_tagger_pickles_and_top_cuts_its_list():
    extractor = pickle.loads(pickle.dumps(medkey.Extractor("crf", "id", top=1)))
    assert len(extractor.extract(POST)) == 1


@pytest.mark.parametrize(
    ("text", "language", "wanted"),
    [
        (
            "Ibu punya darah tinggi dan saya telat datang bulan.",
            "id",
            ["darah tinggi", "datang bulan"],
        ),
        ("Kulit gatal-gatal dan mata berkunang-kunang.", "id", ["gatal-gatal", "berkunang-kunang"]),
        (
            "dok perut sy kembuuung bgt, udh minum obat maag tp gk mempan",
            "id",
            ["kembuuung", "maag"],
        ),
        ("Tidak demam, tapi tidak bisa tidur.", "id", ["tidak bisa tidur"]),
        ("Pembengkakan gusi disertai perdarahan.", "id", ["Pembengkakan gusi"]),
        (
            "Hi doctor, I can't sleep and keep throwing up. Thanks!",
            "en",
            ["can't sleep", "throwing up"],
        ),
        ("I get pins and needles after taking vitamin D.", "en", ["pins and needles", "vitamin D"]),
        (
            "Is Paxlovid safe for COVID-19 with type 2 diabetes?",
            "en",
            ["COVID-19", "type 2 diabetes"],
        ),
    ],
)
def test_post_keeps_complaints_and_names_whole(text, language, wanted):
    found = texts(text, language=language)
    assert all(any(each in phrase for phrase in found) for each in wanted)
    assert not {"dok", "sy", "bgt", "udh", "tp", "doctor", "Thanks", "Hi"} & set(found)


@pytest.mark.parametrize(
    ("text", "denied"),
    [
        ("Dok, sudah 3 hari saya nyeri dada tapi tidak demam.", {"demam"}),
        ("Anak saya mencret sejak kemarin, tidak ada demam dan tidak muntah.", {"demam", "muntah"}),
        ("I have chest pain but no fever. What could it be?", {"fever"}),
        ("My son has a rash on his legs. No fever, no vomiting. Is it bad?", {"fever", "vomiting"}),
    ],
)
def test_post_lists_a_denied_complaint_as_denied(text, denied):
    result = medkey.extract(text, method="post")
    assert {phrase.text.split()[-1] for phrase in result if phrase.negated} == denied
    assert not all(phrase.negated for phrase in result)


def test_post_gives_the_same_in_a_batch_of_many_tokens():
    batch = [f"{POST} Sudah {days} hari perut kembung. " * (days % 5 + 1) for days in range(150)]
    extractor = medkey.Extractor("post", "id")
    assert list(extractor.extract_many(batch))[::7] == list(map(extractor.extract, batch[::7]))


def test_post_gives_both_occurrences():
    result = medkey.extract("Asam urat naik lagi. Apa obat asam urat yang aman?", method="post")
    assert ((0, 9), (30, 39)) in [phrase.spans for phrase in result]


def test_post_puts_the_focus_of_an_english_question_first():
    question = "I take aspirin and vitamin C. My son has Alport syndrome. How is it treated?"
    assert texts(question, language="en")[0] == "Alport syndrome"


FLOORS = {
    "post": 0.54,
    "weighted-bilstm": 0.4,
    "stacked-bilstm-crf": 0.35,
    "crf": 0.28,
    "lstm": 0.25,
}


@every_tagger
def test_the_bundled_models_reach_their_floors(method, shared):
    outcome = medkey.evaluate(shared / "data/indonesian/chqa-dev.jsonl.gz", method, language="id")
    assert outcome[method]["set.F1"].mean >= FLOORS.get(method, 0.33)
