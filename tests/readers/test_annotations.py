import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

TOKENS = ["Dok", ",", "nyeri", "dada", "saya"]


@pytest.fixture(scope="session")
def record(read):
    return lambda **fields: read("a.jsonl", json.dumps(fields))[0]


def sliced(document, spans):
    return [(document.text[start:end], *rest) for start, end, *rest in spans]


@pytest.mark.parametrize("text", [{}, {"text": "Dok,  nyeri dada\nsaya", "title": "Tanya dada"}])
def test_offsets_count_tokens(record, text):
    document = record(
        tokens=TOKENS,
        spans=[[2, 4]],
        entities=[[2, 4, "SYMPTOM"]],
        sentences=[[0, 2, "IGNORE"]],
        tags=["NN", "Z", "NN", "NN", "PRP"],
        **text,
    )
    assert document.keyphrases == ("nyeri dada",)
    assert sliced(document, document.entities) == [("nyeri dada", "symptom")]
    assert document.sentences[0][2] == "ignore"
    assert sliced(document, document.tags)[3:] == [("dada", "NN"), ("saya", "PRP")]
    assert document.tags[3][0] == document.text.rindex("dada")


@pytest.mark.parametrize(
    "entity",
    [[8, 12, "Disease"], [8, 12, "Disease", "D1"], {"start": 8, "end": 12, "type": "disease"}],
)
def test_offsets_count_code_points_of_the_unchanged_text(record, entity):
    document = record(title="Help", text="😭 <br>a gout", entities=[entity], spans=[[8, 12]])
    assert sliced(document, document.entities) == [("gout", "disease")]
    assert document.keyphrases == ("gout",)


@pytest.mark.parametrize(
    "labels",
    [
        {"spans": [[0, 99]]},
        {"spans": [[2, 2]]},
        {"spans": [[-1, 2]]},
        {"entities": {"hashtags": []}},
        {"entities": ["secret"]},
        {"tokens": ["other"]},
        {"tokens": ["secret"], "tags": ["a", "b"]},
    ],
)
def test_bad_labels_leave_the_text_readable(record, labels):
    document = record(text="secret", **labels)
    assert (document.error, document.body, document.spans) == (None, "secret", ())
    assert document.label_error.startswith("a.jsonl, line 1: ")
    assert "secret" not in document.label_error


def test_a_forums_tags_and_token_count_are_no_labels(record):
    document = record(text="Gout", tags=["joints"], tokens=1)
    assert (document.tags, document.label_error) == ((), None)


@given(st.lists(st.text(min_size=1), min_size=1, max_size=6))
def test_tags_slice_their_tokens(record, tokens):
    document = record(tokens=tokens, tags=["X"] * len(tokens))
    assert sliced(document, document.tags) == [(token, "X") for token in tokens]
