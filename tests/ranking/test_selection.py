import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from medkey.ranking.candidates import barriers, gather
from medkey.ranking.entries import Ranking
from medkey.ranking.selection import findings
from medkey.text.tokens import tokenize


def table_of(texts):
    tokens = tokenize(texts)
    content = ~tokens.stop
    return gather(tokens, tokens.form, content, content, barriers(tokens, tokens.stop))


def phrases(table):
    runs = zip(table.first, table.first + table.length, strict=True)
    return [table.tokens.phrase(start, end) for start, end in runs]


def chosen(text, scores, top=None, distinct=True):
    table = table_of([text])
    values = np.array([scores.get(phrase, np.nan) for phrase in phrases(table)])
    ranking = Ranking(table, values, partner=np.arange(len(table)) if distinct else None)
    return [phrase.text for phrase in findings(ranking, top, False).keyphrases[0]]


@given(st.lists(st.lists(st.sampled_from(["gout", "pain", "knee", "the", "."])), min_size=1))
def test_the_table_counts_what_a_plain_loop_counts(texts):
    table = table_of([" ".join(words) for words in texts])
    expected = {}
    for number, words in enumerate(texts):
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                if not {"the", "."} & set(words[start:end]):
                    key = (number, " ".join(words[start:end]))
                    expected[key] = expected.get(key, 0) + 1
    rows = zip(table.document.tolist(), phrases(table), strict=True)
    assert dict(zip(rows, table.count.tolist(), strict=True)) == expected


def test_equal_scores_go_by_position_and_then_length():
    scores = dict.fromkeys(["knee", "knee pain", "pain", "gout"], 1.0) | {"fever": 0.0}
    found = chosen("fever, knee pain, gout", scores, distinct=False)
    assert found == ["knee pain", "knee", "pain", "gout", "fever"]


def test_a_fragment_stays_only_if_it_also_occurs_elsewhere():
    scores = {"knee pain": 0.9, "pain": 0.5, "knee": 0.4}
    assert chosen("knee pain, and then pain", scores) == ["knee pain", "pain"]


def test_a_phrase_that_straddles_a_better_one_goes():
    assert chosen("knee pain score", {"knee pain": 0.9, "pain score": 0.5}) == ["knee pain"]


def test_a_whole_that_is_nearly_as_good_replaces_its_part():
    scores = {"transparotid": 0.5, "transparotid approach": 0.45, "gout": 0.1}
    assert chosen("transparotid approach, gout", scores) == ["transparotid approach", "gout"]
    assert chosen("transparotid approach, gout", scores, top=1) == ["transparotid approach"]


def test_a_whole_that_is_far_worse_than_its_part_goes():
    assert chosen("warfarin use", {"warfarin": 0.8, "warfarin use": 0.1}) == ["warfarin"]


def test_a_whole_and_its_part_are_both_listed_only_if_the_part_also_stands_alone():
    both = {"diabetes": 0.5, "gestational diabetes": 0.3}
    assert chosen("gestational diabetes, and diabetes", both) == list(both)
    assert chosen("gestational diabetes", both) == ["diabetes"]


def test_the_rest_of_a_whole_that_gave_way_is_no_entry():
    scores = {"coronary arteries": 0.6, "coronary arteries narrow": 0.2, "narrow": 0.1}
    assert chosen("coronary arteries narrow", scores) == ["coronary arteries"]


def test_words_with_one_stem_take_one_place():
    assert chosen("depression, depressive", {"depression": 0.9, "depressive": 0.5}) == [
        "depression"
    ]


def test_the_list_refills_past_many_fragments():
    text = "alpha beta gamma delta kappa omega, gout"
    scores = dict.fromkeys(phrases(table_of([text])), 0.5) | {text[:-6]: 0.9, "gout": 0.01}
    assert chosen(text, scores, top=2) == [text[:-6], "gout"]
