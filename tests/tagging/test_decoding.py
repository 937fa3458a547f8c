from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey.tagging import decoding, phrases
from medkey.tagging.passages import passages_of
from medkey.text.abbreviations import find_definitions
from medkey.text.tokens import tokenize


def labelled(text, labels):
    tokens = tokenize([text], "id")
    scores = np.eye(3)[["OIB".index(label) for label in labels]]
    start, end, *_ = decoding.from_labels(scores, next(passages_of(tokens)))
    return [tokens.phrase(a, b) for a, b in zip(start, end, strict=True)]


def chosen(text, *spans, threshold=0.3):
    start, end, belief = map(np.array, zip(*spans, strict=True))
    proposals = decoding.Proposals(start, end, belief, belief)
    tokens = tokenize([text])
    return phrases.choose(tokens, proposals, threshold, find_definitions(tokens))[0]


@given(st.lists(st.integers(1, 5), min_size=1, max_size=4), st.integers(0, 99))
def test_viterbi_finds_the_best_sequence_of_each_passage(sizes, seed):
    passages = next(passages_of(tokenize(["sakit " + "a b c d"[: 2 * n - 2] for n in sizes], "en")))
    chance = np.random.default_rng(seed)
    emissions, transitions = chance.normal(size=(len(passages), 3)), chance.normal(size=(3, 3))
    found = decoding.viterbi(emissions, transitions, passages).argmax(axis=1)
    for at in passages.slices:

        def score(path, own=emissions[at]):
            return own[range(len(path)), path].sum() + sum(transitions[p] for p in pairwise(path))

        assert tuple(found[at]) == max(product(range(3), repeat=at.stop - at.start), key=score)


def test_two_labels_cannot_separate_neighbours_and_bio_can():
    assert labelled("saya mual sakit kepala", "OIII") == ["mual sakit kepala"]
    assert labelled("saya mual sakit kepala", "OBBI") == ["mual", "sakit kepala"]


def test_labels_neither_cross_punctuation_nor_cut_a_compound():
    assert labelled("sakit kepala...mual", "III") == ["sakit kepala", "mual"]
    assert labelled("kena COVID-19 lagi", "OBOO") == ["COVID-19"]
    assert labelled("kena COVID-19 lagi", "OOBO") == []


def test_the_more_believed_of_two_overlapping_spans_wins():
    found = chosen(
        "sharp chest pain and nausea", (0, 3, 0.4), (1, 3, 0.6), (4, 5, 0.7), (0, 1, 0.1)
    )
    assert [(phrase.text, phrase.score) for phrase in found] == [
        ("nausea", 0.7),
        ("chest pain", 0.6),
    ]


def test_the_best_span_is_shown_even_below_the_threshold():
    assert [p.text for p in chosen("rash or fever", (0, 1, 0.1), (2, 3, 0.2))] == ["fever"]


def test_a_phrase_has_every_occurrence_but_none_across_punctuation():
    (phrase,) = chosen("Kidney stones, a kidney stone; my kidney. Stones", (0, 2, 0.9))
    assert phrase.spans == ((0, 13), (17, 29))


def test_a_phrase_that_occurs_only_inside_another_is_dropped():
    text = "Chronic kidney disease. Is chronic kidney disease bad?"
    assert [p.text for p in chosen(text, (0, 3, 0.5), (5, 7, 0.9))] == ["Chronic kidney disease"]


def test_an_abbreviation_brings_its_long_form():
    (phrase,) = chosen("I have multiple myeloma (MM). Does MM relapse?", (6, 7, 0.9))
    assert (phrase.text, phrase.abbreviation, len(phrase.spans)) == ("multiple myeloma", "MM", 3)


def test_no_phrase_crosses_a_bullet_an_arrow_or_an_emoji():
    for gap in ("\n- ", "-> ", "😭- ", "{- ", " /\n", " - ", " / "):
        text, whole = f"mual{gap}pusing", gap in (" - ", " / ")
        assert labelled(text, "BI") == ([text] if whole else ["mual", "pusing"])
        passages = next(passages_of(tokenize([text], "id")))
        assert passages.room[0] == 1 + whole


def test_a_span_that_is_faint_or_ends_inside_a_compound_is_not_proposed():
    passages = next(passages_of(tokenize(["long COVID-19"])))
    rows = np.array([[0, 2, 0.9, 0, 0], [0, 3, 0.5, 0, 0], [1, 3, 0.01, 0, 0]])
    proposals = decoding.from_spans(rows, passages, decoding.Scoring(), 0.03)
    assert np.array(proposals).tolist() == [[0], [3], [0.5], [0.5]]


def test_a_share_puts_the_focus_first_or_an_entity():
    rows = np.array([[0, 1, 0.9, 0.1, 0], [1, 2, 0.6, 0.5, 0], [2, 3, 0.7, 0, 1]])
    assert decoding.Scoring().applied(rows).score == pytest.approx(rows[:, 2])
    assert decoding.Scoring(focus_share=0.7, slope=0.8, shift=1).applied(rows).score.argmax() == 1
    assert decoding.Scoring(entity_share=0.3).applied(rows).belief.argmax() == 2


@given(st.integers(2, 9), st.integers(0, 7))
def test_the_spans_of_a_phrase_never_overlap_and_hold_the_marked_one(words, at):
    at %= words - 1
    (phrase,) = chosen("pain " * words, (at, at + 2, 0.9))
    assert (5 * at, 5 * at + 9) in phrase.spans
    assert all(a[1] < b[0] for a, b in pairwise(phrase.spans))


def test_a_runaway_span_or_token_is_no_phrase():
    assert chosen("chest pain " * 50, (0, 100, 0.9)) == chosen("a" * 999, (0, 1, 0.9)) == ()


def test_courtesies_alone_are_no_phrase():
    text = "Good morning dear doctor, morning sickness, DR, kind regards"
    found = chosen(text, (0, 2, 0.9), (2, 4, 0.9), (4, 6, 0.8), (6, 7, 0.7), (7, 9, 0.9))
    assert [phrase.text for phrase in found] == ["morning sickness", "DR"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Regards John", False),
        ("Kind regards,\nMary J. Smith", False),
        ("Thank you very much. Anna", False),
        ("Thanks to Ozempic", True),
        ("Thanks. Is it Lupus", True),
        ("Thanks. Lupus?", True),
        ("Thanks. HIV", True),
        ("With regards to my rash", True),
    ],
)
def test_a_signature_is_no_phrase(text, shown):
    tokens = tokenize([text])
    first = tokens.parted[:-1].nonzero()[0][-1]
    assert bool(chosen(text, (first, len(tokens), 0.9))) == shown


def test_stop_words_and_numbers_alone_are_no_phrase():
    assert chosen("thank you 20", (0, 2, 0.9), (2, 3, 0.9)) == ()
    assert [p.text for p in chosen("29M, F41, B12", (0, 1, 0.9), (1, 2, 0.9), (2, 3, 0.9))] == [
        "B12"
    ]


def test_a_term_that_recurs_with_other_neighbours_goes_before_its_variants():
    text = "Uric acid test today. Is high uric acid bad?"
    found = chosen(text, (0, 3, 0.6), (0, 2, 0.05), (5, 8, 0.5))
    assert (found[0].text, len(found[0].spans)) == ("Uric acid", 2)
    sides = chosen("left knee pain, right knee pain", (0, 3, 0.6), (1, 3, 0.1), (3, 6, 0.5))
    assert [phrase.text for phrase in sides] == ["left knee pain", "right knee pain"]


def test_the_discount_starts_at_the_fourth_token():
    rows = np.array([[0, end, 1.0, 0, 0] for end in (3, 4, 5)])
    assert decoding.Scoring(discount=0.5).applied(rows).belief.tolist() == [1, 0.5, 0.25]
