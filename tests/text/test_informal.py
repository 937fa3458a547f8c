"""Indonesian words as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey.text.language import load_language
from medkey.text.tokens import tokenize

INDONESIAN = load_language("id")


def forms(text):
    return tokenize([text], "id").form.tolist()


@pytest.mark.parametrize(
    "spellings",
    [
        "perut|perutnya|perutny|perutx|perut nya|perut-nya|perutku|perutmu|perutpun|PERUTNYA",
        "minum|minumlah|mnm",
        "normal|normalkah",
        "xanax|xanaxnya|Xanax",
        "jawaban|jawabannya|jawabanya",
        "kembung|kembuuung|kembungg|KEMBUUUNG|kembuuungnya",
        "sakit|sakitt|sakiiit|sakittt|skit",
        "tinggi|tinggiii|tinggggi",
        "maag|maaag|maagg|mag|maagnya",
        "sesak napas|sesak nafas|sesek nafasnya",
        "pernapasan|pernafasan",
        "penyakit|pnyakit|pnykit",
        "saya|sy|SY|sayaa|sayapun",
        "di perut|diperut|diperutnya",
        "sakit kepala|sakitkepala|Sakit Kepala",
        "tidak bisa tidur|gabisa tdr|gk bs tidur",
        "3 hari|3hari|3hr",
        "usia 25 tahun|usia25tahun|usia 25thn",
        "tipe 2|tipe2",
        "BAB|bab|BABnya|BAB nya",
    ],
)
def test_spellings_match(spellings):
    standard, *others = spellings.split("|")
    assert {other: forms(other) for other in others} == dict.fromkeys(others, forms(standard))


@pytest.mark.parametrize(
    "words",
    [
        "hanya punya tanya bertanya chikungunya",
        "kuku paku jamu siku perilaku bertemu ilmu",
        "masalah sekolah menikah langkah jumlah makalah ampun",
        "xanax botox thorax dulcolax reflux simplex",
        "maag saat massa bukaan viii mmr pdd",
        "diare diabetes diazepam diuretik diminum kepala keluar ketombe gabapentin matahari",
        "bab bak kb tb asi bb db dm hb isk usg kek",
        "her2 sglt2 brca2 co2 b12 hba1c covid19",
        "stres klinik trauma prostat plasma",
        "darah berdarah perdarahan hipertensi hipotensi",
    ],
)
def test_words_that_only_look_informal_are_left_alone(words):
    for word in words.split():
        assert (INDONESIAN.form(word), INDONESIAN.informal.cut(word)) == (word, 0)
    tokens = tokenize([words], "id")
    assert (tokens.stem == tokens.form).all()


def test_slang_is_for_standard_words_and_swallows_no_acronym():
    slang = INDONESIAN.informal.slang
    listed = [each for typed in INDONESIAN.data["slang"].values() for each in typed.split()]
    assert len(listed) == len(slang)
    assert not slang.keys() & {*slang.values(), *INDONESIAN.words("shortenings")}
    assert not slang.keys() & INDONESIAN.stop_words


def test_an_acronym_is_not_the_slang_that_it_looks_like():
    assert forms("td pagi") == forms("tadi pagi") == forms("TD PAGI")
    tokens = tokenize(["hasil TD 150"], "id")
    assert tokens.form[1] != forms("tadi")[0]
    assert not tokens.stop.any()


def test_shortenings():
    assert {"sy", "yg", "bab", "usg", "isk"} <= INDONESIAN.shortenings
    assert {"dr", "meds", "bp", "uti", "yrs"} <= load_language("en").shortenings
    assert not {"saya", "perut", "nafas"} & INDONESIAN.shortenings


@given(st.lists(st.sampled_from([*"aenyx2k", "nya", "di", "lah", "sakit", "gatal"])).map("".join))
def test_any_word_has_a_form_and_a_cut_inside_it(word):
    assert bool(INDONESIAN.form(word)) == bool(word)
    assert 0 <= INDONESIAN.informal.cut(word) < max(len(word), 1)
