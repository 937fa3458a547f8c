import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import medkey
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
        (b'{"title": {"en": "secret"}}', '"title" must be a string'),
        (b'{"id": true, "title": "secret"}', '"id" must be'),
        (b'{"title": "secret", "keyphrases": [1]}', '"keyphrases" must be'),
        (b'{"remark": "secret"}', "the fields are 'remark'; name the text's with --text-column"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_broken_line_is_named_and_reading_goes_on(line, problem):
    first, broken, last = read(GOOD + b"\n" + line + b"\n" + GOOD)
    assert first == last == Document(id="ok", title="Gout")
    assert broken.error.startswith("a.jsonl, line 3: ")
    assert problem in broken.error
    assert "secret" not in broken.error


@pytest.mark.filterwarnings("ignore::UnicodeWarning")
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


POSTS = [{"id": 1, "judul": "A", "isi": "B"}, {"id": 2, "judul": "C", "isi": "D"}]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "value",
    [
        POSTS,
        {"count": 2, "data": POSTS},
        {"title": "My export", "description": "Posts", "posts": POSTS},
        {"result": {"list": POSTS}},
        {str(post["id"]): {"judul": post["judul"], "isi": post["isi"]} for post in POSTS},
    ],
)
def test_json_that_holds_records(save, value, indent):
    found = list(medkey.read(save("a.json", json.dumps(value, indent=indent).encode())))
    assert found == [Document("1", "A", body="B"), Document("2", "C", body="D")]
    assert found[1].origin.endswith("a.json, record 2")


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("own", [{"question": "B"}, {"title": "B"}])
def test_one_object_is_a_record_and_its_answers_are_not(save, own, indent):
    record = own | {"answers": [{"text": "Rest."}], "created_utc": 1614816000}
    (found,) = medkey.read(save("a.json", json.dumps(record, indent=indent).encode()))
    assert (found.text, found.year, found.fields) == ("B", 2021, tuple(record.items()))


def test_broken_json(save):
    bad, good = medkey.read(save("a.json", b'[{"id": 1, "text": 5}, {"text": "Gout"}]'))
    assert bad.error.endswith('a.json, record 1: "text" must be a string')
    assert (bad.fields, good.body) == ((("id", 1), ("text", 5)), "Gout")
    with pytest.raises(InputError, match=r"a\.json, line 2: not valid JSON"):
        list(medkey.read(save("a.json", b'[\n{"text" "Gout"}]')))


def test_a_first_line_that_is_cut_short_costs_no_other(save):
    bad, good = medkey.read(save("a.jsonl", b'{"id": 1,\n' + GOOD))
    assert (bad.error is None, good.title) == (False, "Gout")


def test_named_fields(save):
    path = save("a.jsonl", b'{"no": 7, "a": "A", "b": "B", "text": "C"}\n{"no": 8, "b": "B"}')
    found = medkey.read(path, text_column=["a", "b"], id_column="no")
    assert list(found) == [Document("7", body="A\n\nB"), Document("8", body="B")]


def test_a_text_is_kept_as_it_is_unless_it_is_laid_out_in_html():
    text = " Hb <8 &amp; <b>low</b>\r\n"
    lines = [{"text": text}, {"text": f"<p>{text}</p>"}, {"abstract": "CO<sub>2</sub>"}]
    found = read("\n".join(map(json.dumps, lines)).encode())
    assert [each.text for each in found] == [text, "Hb <8 & low", "CO2"]


def test_a_table_as_pandas_writes_it(read):
    found = read("a.json", '{"title": {"0": "A", "1": "B"}, "abstract": {"0": "x", "1": null}}')
    assert [(each.title, each.abstract) for each in found] == [("A", "x"), ("B", "")]


def test_bytes_that_are_not_utf8_cost_their_own_record():
    first, second = read('{"text": "Ménière"}\n{"text": "gout"}'.encode("cp1252"))
    assert "line 1: not UTF-8" in first.error
    assert second.body == "gout"
