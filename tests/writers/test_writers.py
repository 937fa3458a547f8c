import io
import json
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from medkey import Keyphrase, Result, UsageError
from medkey.writers import write_jsonl, write_table, writer_for

AWKWARD = "\x1b[31m\x9b\u202e\u2028\ud800 {0} [bold]\n"


def written(write, *results):
    stream = io.BytesIO()
    write(results, stream)
    return stream.getvalue().decode()


def result_of(text):
    return Result((Keyphrase(text, 0.5, ((0, 1),)),), "en", "article", text)


def test_the_table():
    phrases = (
        Keyphrase("atrial fibrillation", 0.9, ((0, 19), (30, 32)), "AF", (("idf", 2.5),)),
        Keyphrase("stroke", 0.25, ((40, 46),)),
    )
    results = [
        Result(phrases, "en", "article", "a.txt"),
        Result((), "en", "article", "b.txt", "broken"),
        Result((), "en", "article", "c.txt"),
    ]
    assert written(write_table, *results).splitlines() == [
        "a.txt",
        "  keyphrase                 score  count  idf",
        "  atrial fibrillation (AF)  0.900      2  2.5",
        "  stroke                    0.250      1    -",
        "",
        "c.txt",
        "  (no keyphrases)",
    ]


@given(st.text())
@example(AWKWARD)
def test_the_table_shows_only_printable_characters(text):
    lines = written(write_table, result_of(text)).split("\n")
    assert len(lines) == 4
    assert all(line.isprintable() for line in lines)


@given(st.text())
@example(AWKWARD)
def test_json_lines_give_any_text_back_on_one_line(text):
    (line,) = written(write_jsonl, result_of(text)).splitlines()
    assert json.loads(line) == result_of(text).to_dict()


def test_a_named_format_wins_over_the_extension():
    assert writer_for(None, None) is write_table
    assert writer_for(None, Path("x.JSONL")) is write_jsonl
    assert writer_for("table", Path("x.jsonl")) is write_table
    with pytest.raises(UsageError, match=r"extension \.csv"):
        writer_for(None, Path("x.csv"))


def test_a_combining_accent_does_not_shift_the_columns():
    tables = [written(write_table, result_of(f"Sj{o}gren syndrome")) for o in ("ö", "o\u0308")]
    assert tables[0].splitlines()[1:] == tables[1].splitlines()[1:]
