import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from medkey.cli import app

RECORDS = "".join(
    json.dumps({"title": f"Gout of joint{n}", "keyphrases": ["gout"]}) + "\n" for n in range(10)
)


@pytest.fixture(autouse=True)
def _beside_the_records(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.jsonl").write_text(RECORDS)


def run(line, **options):
    return CliRunner().invoke(app, line.split(), **options)


def test_train_and_then_extract():
    done = run("train a.jsonl --method kea --to model")
    assert (done.exit_code, done.stdout) == (0, "")
    assert done.stderr.splitlines() == [
        "Reading...",
        "Counting document frequencies...",
        "Describing candidates...",
        "medkey: Trained kea on 10 English records; use it with --model model",
    ]
    found = run("extract --text lupus --model model --format jsonl").stdout
    assert json.loads(found)["method"] == "kea"


def test_a_terminal_gets_bars():
    terminal = {"TTY_COMPATIBLE": "1", "FORCE_COLOR": "1", "TERM": "xterm"}
    done = run("train a.jsonl --method kpminer --to model", env=terminal)
    assert (done.exit_code, done.stdout) == (0, "")
    assert "10/10" in done.stderr


def test_a_glossary_stands_in_for_keywords():
    Path("terms.txt").write_text("lupus nephritis\n")
    bare = '{"title": "Gout"}\n' * 10
    assert run("train - --method hybrid --to model --glossary terms.txt", input=bare).exit_code == 0
    found = run("extract --model model", input="Fever in lupus nephritis").stdout
    assert "lupus nephritis" in found
    assert "Fever" not in found


def test_broken_records_are_reported_and_the_model_is_still_written():
    Path("b.jsonl").write_text('{"title": "Private words\n{"title": "No keywords"}\n')
    done = run("train a.jsonl b.jsonl --method hybrid --to model")
    assert done.exit_code == 1
    assert "b.jsonl, line 1" in done.stderr
    assert "Left out 1 record without keywords." in done.stderr
    assert "Private" not in done.stderr
    assert Path("model/model.json").is_file()


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("a.jsonl --method rake", 2, "nothing to learn"),
        ("a.jsonl --method yake", 2, "choose one of"),
        ("a.jsonl --method kea --without pos", 2, "kea has no option 'without'"),
        ("a.jsonl --method kea --work kept", 2, "no work to keep"),
        ("none.jsonl --method kea", 1, "none.jsonl: no such file"),
    ],
)
def test_a_failure_is_one_line(line, status, message):
    done = run(f"train {line} --to model")
    assert done.exit_code == status
    assert message in done.stderr.splitlines()[-1]
