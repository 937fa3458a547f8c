"""Reduplication in Indonesian."""

import pytest

from medkey.text.tokens import tokenize


def words(text):
    tokens = tokenize([text], "id")
    return [tokens.phrase(at, at + 1) for at in range(len(tokens))]


@pytest.mark.parametrize(
    "spellings",
    [
        'gatal|gatal-gatal|gatal - gatal|gatal- gatal|gatal2|gatal²|gatal"|gatal gatal|gatal 2',
        "gatal|GATAL-GATAL|gatel2|gatal2nya|gatal-gatalnya|gatal 2 nya|gatal”|gatalgatal|gatal''",
        'berkunang-kunang|berkunang - kunang|berkunang kunang|berkunang2|berkunang"|berkunang 2',
        'obat-obatan|obat obatan|obat2an|obat"an|obat 2 an',
        'hati-hati|hati hati|hati2|hati"',
    ],
)
def test_a_reduplication_is_one_token_in_any_spelling(spellings):
    found = set()
    for spelling in spellings.split("|"):
        tokens = tokenize([f"kulit {spelling} merah"], "id")
        assert tokens.phrase(1, 2) == spelling
        assert tokens.sentence.tolist() == [1, 1, 1]
        found.add((*tokens.form.tolist(), *tokens.link.tolist()))
    assert len(found) == 1


def test_doubling_may_make_another_word():
    liver, careful = tokenize(["hati, hati-hati"], "id").form
    assert liver != careful
    assert tokenize(["tiba, tiba2, tiba tiba"], "id").stop.tolist() == [False, True, True]


@pytest.mark.parametrize(
    "text",
    [
        "gatal 2 hari",
        "muntah 2 x",
        "batuk 2 atau 3 minggu",
        "punya anak 2",
        "ada 2 benjolan",
        "makan makanan pedas",
        "obatnya obat apa",
        "pasien Ny Ani",
    ],
)
def test_what_only_looks_like_one(text):
    assert words(text) == text.split()


@pytest.mark.parametrize("text", ['kata "kulit gatal" saja', 'kata " kulit gatal " saja'])
def test_a_closing_quotation_mark_repeats_nothing(text):
    assert words(text) == ["kata", "kulit", "gatal", "saja"]


def test_punctuation_parts_equal_words():
    assert words("gatal, gatal. Gatal\n\ngatal") == ["gatal", "gatal", "Gatal", "gatal"]
