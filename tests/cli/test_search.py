"""``medkey query``, ``index``, ``search`` and ``remove``."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from medkey.cli import app

POSTS = "Ref;Message\np 1;My gout is \x1b[31mback.\np2;Gout or arthritis?\np3;Anak saya demam.\n"
WITHOUT_TANTIVY = """
import sys
sys.modules["tantivy"] = None
from medkey import *
from medkey.cli import main
main()
"""


def run(*arguments, **options):
    return CliRunner().invoke(app, arguments, **options)


@pytest.fixture
def indexed(tmp_path, monkeypatch):
    pytest.importorskip("tantivy", reason="needs the search extra")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    Path("posts.csv").write_text(POSTS)
    done = run("index", "posts.csv", "--to", "a", "--text-column", "message", "--id-column", "ref")
    assert (done.exit_code, done.stderr) == (0, "medkey: 3 added, 0 replaced, 0 unchanged\n")


def test_the_table_obeys_no_control_code(indexed):
    shown = run("search", "a", "gout").stdout
    assert "    My gout is \\x1b[31mback.\n    matched: " in shown
    assert "demam" not in shown


def test_like_and_remove(indexed):
    hit = json.loads(run("search", "a", "--like", "p 1", "--format", "jsonl").stdout)
    assert (hit["rank"], hit["id"], hit["snippet"]) == (1, "p2", "Gout or arthritis?")
    assert run("remove", "a", "p2").stderr == "medkey: 1 erased\n"
    done = run("search", "a", "--like", "p 1")
    assert (done.exit_code, done.stdout, done.stderr) == (0, "", "medkey: no hits\n")
    assert run("index", "--rebuild", "--to", "a").stderr == "medkey: 2 indexed again\n"


def test_a_trec_run_goes_on_past_a_broken_question(indexed):
    lines = ['{"_id": "q1", "text": "gout"}', "{broken", '{"id": 2, "text": "fever"}']
    Path("questions.jsonl").write_text("\n".join(lines))
    done = run("search", "a", "--queries", "questions.jsonl", "--format", "trec", "-o", "run")
    assert done.exit_code == 1
    assert "line 2" in done.stderr
    rows = [line.split(" ") for line in Path("run").read_text().splitlines()]
    assert {(row[0], row[2]) for row in rows} == {("q1", "p%201"), ("q1", "p2"), ("2", "p3")}
    assert [(row[1], row[3], row[5:]) for row in rows] == [("Q0", n, ["medkey"]) for n in "121"]


def test_a_trec_run_does_not_mix_two_questions_with_one_id(indexed):
    Path("questions.csv").write_text("id,text\nq1,fever\nq1,gout\n")
    done = run("search", "a", "--queries", "questions.csv", "--format", "trec")
    assert (done.exit_code, done.stdout.count("\n")) == (1, 1)
    assert "an earlier question has this id" in done.stderr


def test_a_removed_record_returns_only_when_asked_for(indexed):
    again = ["index", "posts.csv", "--to", "a", "--text-column", "message", "--id-column", "ref"]
    run("remove", "a", "p2")
    assert "2 unchanged; 1 removed earlier and left out" in run(*again).stderr
    assert "1 added" in run(*again, "--readmit", "p2").stderr


def test_piped_texts_do_not_replace_each_other(indexed):
    for text in ("I have asthma.", "I have eczema."):
        assert "1 added" in run("index", "-", "--to", "a", input=text).stderr


def test_a_missing_file_is_reported(indexed):
    done = run("index", "gone.csv", "--to", "a")
    assert done.exit_code == 1
    assert "1 unreadable and not stored" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["search", "a"], "give one of"),
        (["search", "a", "gout", "--like", "p2"], "give one of"),
        (["search", "a", "gout", "--format", "xml"], "unknown format"),
        (["search", "a", "gout", "-o", "a/records.sqlite"], "inside the archive"),
        (["search", "b", "gout"], "there is no archive at b"),
        (["search", "why does my secret rash itch", "a"], "folder comes first"),
        (["index", "--to", "a"], "nothing to index"),
        (["index", "posts.csv", "--to", "."], "holds something else"),
    ],
)
def test_wrong_calls(indexed, arguments, message):
    done = run(*arguments)
    assert done.exit_code == 2
    assert message in done.stderr
    assert "secret" not in done.stderr


def test_only_archives_need_the_extra(tmp_path):
    def plain(*arguments):
        command = [sys.executable, "-c", WITHOUT_TANTIVY, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert '"gout"[MeSH Terms]' in plain("query", "What causes gout?").stdout
    done = plain("search", "a", "gout")
    assert done.returncode == 2
    assert 'pip install ".[search]"' in done.stderr
