import io
import json
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import medkey
from medkey import Document, Keyphrase, MedkeyError, Result, UsageError
from medkey.writers import FORMATS, writer_for
from medkey.writers.jsonl import write_jsonl
from medkey.writers.table import write_table

AWKWARD = "\x1b[31m\x9b\u202e\u2028\ud800 {0} [bold]\n"


def written(write, *results):
    stream = io.BytesIO()
    write(results, stream)
    return stream.getvalue().decode()


def result_of(text):
    return Result(
        (Keyphrase(text, 0.5, ((0, 1),)),), "en", "article", text, None, Document(body=text)
    )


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
    gout = result_of("gout")
    assert written(writer_for(None, None), gout) == written(write_table, gout)
    assert written(writer_for(None, Path("x.JSONL")), gout) == written(write_jsonl, gout)
    assert written(writer_for("Table", Path("x.jsonl")), gout) == written(write_table, gout)
    with pytest.raises(UsageError, match=r"extension \.doc; use .*\.csv"):
        writer_for(None, Path("x.doc"))


def test_a_combining_accent_does_not_shift_the_columns():
    tables = [written(write_table, result_of(f"Sj{o}gren syndrome")) for o in ("ö", "o\u0308")]
    assert tables[0].splitlines()[1:] == tables[1].splitlines()[1:]


class Terminal(io.BytesIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("name", [name for name in FORMATS if not FORMATS[name].binary])
@given(text=st.text())
@example(text=f"\ufeff{AWKWARD}\r\x1b]0;title\x07\u2066")
def test_no_format_sends_a_terminal_a_code(name, text):
    terminal = Terminal()
    writer_for(name, None)([result_of(f"gout{text}")], terminal)
    shown = terminal.getvalue().decode()
    assert "gout" in shown
    assert shown.replace("\n", "").replace("\t", "").isprintable()


def test_a_workbook_is_not_sent_to_a_terminal():
    terminal = Terminal()
    with pytest.raises(UsageError, match=r"-o FILE\.xlsx"):
        writer_for("xlsx", None)([result_of("gout")], terminal)
    assert not terminal.getvalue()


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("results", [[], [Result((), "en", "article")], result_of(AWKWARD)])
def test_write_takes_none_one_or_many_results(name, results, tmp_path):
    medkey.write(results, tmp_path / "out", format=name)
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


@pytest.mark.parametrize("name", FORMATS)
def test_a_failing_source_leaves_the_old_file_and_its_own_error(name, tmp_path):
    def results():
        yield result_of("gout")
        (tmp_path / "absent").read_text()

    (tmp_path / "out").write_text("old")
    with pytest.raises(FileNotFoundError):
        medkey.write(results(), tmp_path / "out", format=name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_write_does_not_replace_what_it_reads(tmp_path):
    source, link = tmp_path / "a, b.jsonl", tmp_path / "link.jsonl"
    source.write_text('{"abstract": "Gout flares."}')
    link.symlink_to(source)
    with pytest.raises(UsageError, match="also an input"):
        medkey.write(medkey.extract_many(medkey.read(source), method="article"), link)
    assert source.read_text() == '{"abstract": "Gout flares."}'


@pytest.mark.parametrize(
    ("results", "path", "message"),
    [
        (["gout"], "a.csv", "takes Results, not str"),
        (None, "a.csv", "takes Results, not NoneType"),
        ("a.csv", [], "then a path"),
        ([], "absent/a.csv", "no folder"),
    ],
)
def test_a_wrong_call_of_write(results, path, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(MedkeyError, match=message):
        medkey.write(results, path)
    assert not list(tmp_path.iterdir())
