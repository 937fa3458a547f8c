import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medkey import Document, InputError
from medkey.readers import jsonl

GOOD = b'{"id": "ok", "title": "Gout"}\n'


def read(data):
    return list(jsonl.read_jsonl(io.BytesIO(data), "a.jsonl"))


@pytest.mark.parametrize(
    "record",
    [
        {"id": "7", "title": "T", "body": "B", "keyphrases": ["a", "b c"]},
        {"_id": 7, "Title": "T", "TEXT": "B", "Keywords": "a; b c;"},
        {"ID": 7.0, "title": "T", "abstract": None, "body": "", "text": "B", "keywords": "a;b c"},
        {"id": 7, "title ": "T", "text": "B", "keyphrases": [{"text": "a"}, {"text": "b c"}]},
        {"id": 7, "title": "T", "abstract": float("nan"), "body": "B", "keywords": ["a", "b c"]},
    ],
)
def test_fields_under_their_usual_names(record):
    expected = Document(id="7", title="T", body="B", keyphrases=("a", "b c"))
    assert read(json.dumps(record).encode()) == [expected]


@given(
    st.lists(st.text(), max_size=4),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]),
    st.sampled_from(["\n", "\r\n", "\r", "\n \n"]),
    st.booleans(),
)
def test_every_way_of_saving_gives_the_same_texts(texts, encoding, newline, escape):
    lines = newline.join(json.dumps({"text": text}, ensure_ascii=escape) for text in texts)
    assert [document.body for document in read(lines.encode(encoding))] == texts


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (b'{"title": "secret', "not valid JSON"),
        (b'["secret"]', "not a JSON object"),
        (b'{"title": ["secret"]}', '"title" must be a string'),
        (b'{"id": true, "title": "secret"}', '"id" must be'),
        (b'{"title": "secret", "keyphrases": [1]}', '"keyphrases" must be'),
        (b'{"summary": "secret"}', "none of the fields title, abstract, body, text"),
        (b'{"title": "secret \xe9"}', "not UTF-8"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_broken_line_is_named_and_reading_goes_on(line, problem):
    first, broken, last = read(GOOD + b"\n" + line + b"\n" + GOOD)
    assert first == last == Document(id="ok", title="Gout")
    assert broken.error.startswith("a.jsonl, line 3: ")
    assert problem in broken.error
    assert "secret" not in broken.error


@given(st.binary().map(lambda data: data.replace(b"\r", b"").replace(b"\n", b"")))
def test_no_line_takes_its_neighbours_with_it(line):
    documents = read(GOOD + line + b"\n" + GOOD)
    assert documents[0] == documents[-1] == Document(id="ok", title="Gout")


def test_an_over_long_line_is_skipped_and_an_endless_one_ends_the_file(monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_LINE", 50)
    broken, good = read(b"x" * 120 + b"\n" + GOOD)
    assert "longer than the limit" in broken.error
    assert good.origin == "a.jsonl, line 2"
    with pytest.raises(InputError, match="no end in sight"):
        read(b"x" * 1000)


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_gets_one_message(indent):
    with pytest.raises(InputError, match="not JSON Lines"):
        read(json.dumps([{"title": "Gout"}], indent=indent).encode())
