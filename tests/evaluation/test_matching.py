import pytest

from medkey.evaluation.matching import distinct_keys, match_key, present_keys


@pytest.mark.parametrize(
    ("phrase", "key"),
    [
        ("Alzheimer's Diseases", "alzheim diseas"),
        ("  T-cell\nreceptors ", "t cell receptor"),
        ("atrial ﬁbrillation", "atrial fibril"),
        ("IL_6", "il 6"),
        ("β-blockers", "β blocker"),
        ("(–)", ""),
    ],
)
def test_key_is_lower_case_stems_without_punctuation(phrase, key):
    assert match_key(phrase) == key


def test_distinct_keys_keep_the_first_of_each_form():
    assert distinct_keys(["Ulcers", "?", "skin", "ulcer"]) == ["ulcer", "skin"]


def test_present_keys_match_whole_words_in_order():
    keys = ["leg ulcer", "ulcer leg", "leg", "eg", "heal"]
    assert present_keys(keys, "Leg ulcers healed.") == {"leg ulcer", "leg", "heal"}
