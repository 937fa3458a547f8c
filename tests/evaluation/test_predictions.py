import gzip

import numpy as np
import pytest

from medkey import InputError, UsageError
from medkey.evaluation import Predictions


def test_strings_objects_numeric_ids_and_failures_are_read(tmp_path):
    lines = [
        '{"id": 7, "keyphrases": ["Ulcers", {"text": "leg", "score": 0.2}, "ulcer"]}',
        '{"id": "empty", "keyphrases": []}',
        '{"id": "failed", "keyphrases": [], "error": "too long"}',
    ]
    path = tmp_path / "tool.out.gz"
    path.write_bytes(gzip.compress("\n".join(lines).encode()))
    predictions = Predictions.read(path)
    assert predictions.match_keys("7") == ["ulcer", "leg"]
    assert predictions.match_keys("empty") == []
    assert "failed" not in predictions


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no predictions; write each line as"),
        ('{"id": "a", "keyphrases": []}\n' * 2, "line 2: an earlier line has this id"),
        ('{"id": "a", "keyphrases": []}\n["syphilis"', "line 2: not valid JSON.*mend or remove"),
        ("id,keyphrases\na,syphilis", "line 1: not valid JSON.*write each line as"),
        ('{"id": "a", "keyphrases": "syphilis, gout, itch"}', "one string with commas"),
        ('{"keyphrases": ["syphilis"]}', 'line 1: a prediction needs "id" and "keyphrases"'),
        ('{"id": "a", "phrases": ["syphilis"]}', 'needs "id" and "keyphrases"'),
        ('{"id": "a", "keyphrases": [["syphilis", "lues"]]}', "must be a list of strings"),
    ],
)
def test_a_bad_file_is_explained_without_quoting_it(tmp_path, content, message):
    path = tmp_path / "tool.jsonl"
    path.write_text(content)
    with pytest.raises(InputError, match=message) as raised:
        Predictions.read(path)
    assert "syphilis" not in str(raised.value)


@pytest.mark.parametrize("phrases", ["gout", None, [("gout", "itch")], [3]])
def test_phrases_must_be_a_list_of_strings(phrases):
    with pytest.raises(UsageError, match="a list of strings"):
        Predictions({"a": phrases})


def test_a_path_in_place_of_a_mapping_points_to_read():
    with pytest.raises(UsageError, match=r"Predictions\.read"):
        Predictions("tool.jsonl")


def test_phrases_may_come_with_their_scores(tmp_path):
    path = tmp_path / "tool.jsonl"
    path.write_text('{"ID": "a", "text": ["tokens"], "keywords": [["gout", 0.1], [4, "ulcers"]]}')
    in_memory = Predictions({"a": [("gout", np.float32(0.1)), (4, "ulcers")]})
    assert Predictions.read(path).match_keys("a") == in_memory.match_keys("a") == ["gout", "ulcer"]
