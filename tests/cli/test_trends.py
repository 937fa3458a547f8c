"""``medkey trends``."""

import csv
import os
from pathlib import Path

import pytest
from typer.testing import CliRunner

from medkey.cli import app

POSTS = """Posted;Message
2021-03-04;I have had a migraine for a week. Is ibuprofen safe for migraine?
2021-07-09;My migraine is back, but there is no fever. What helps?
2022-01-15;My son has a fever and a rash. Is it measles?
;Can metformin cause diarrhea?
"""


@pytest.fixture(autouse=True)
def _beside_the_posts(tmp_path, monkeypatch):
    (tmp_path / "posts.csv").write_text(POSTS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())


def run(*arguments):
    options = ["--text-column", "message", "--method", "article"]
    return CliRunner().invoke(app, ["trends", *arguments, *options])


def rows(*arguments):
    assert run("posts.csv", "-o", "trends.csv", *arguments).exit_code == 0
    with Path("trends.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_a_table_by_year_and_the_closing_line():
    done = run("posts.csv", "--by", "posted", "--top", "1")
    assert (done.exit_code, done.stderr) == (0, "medkey: 4 done, 0 empty, 0 failed\n")
    lines = done.stdout.splitlines()
    titles = [line for line in lines if line[:1].strip()]
    assert titles == [
        "All documents (4)",
        *("posted: 2021 (2)", "posted: 2022 (1)", "posted: (empty) (1)"),
    ]
    assert lines[2].split()[:3] == ["migraine", "2", "50.0%"]


def test_a_csv_has_a_row_for_each_phrase():
    first = rows()[0]
    assert (first["group"], first["list"], first["keyphrase"]) == ("(all)", "frequent", "migraine")


def test_a_denied_symptom_is_counted_apart():
    [fever] = [row for row in rows() if (row["list"], row["keyphrase"]) == ("denied", "fever")]
    assert (fever["documents"], fever["denied"], fever["concept_id"]) == ("1", "1", "D005334")


def test_one_type_less_what_is_excluded():
    drugs = rows("--type", "drug", "--exclude", "ibuprofen")
    assert {row["keyphrase"] for row in drugs} == {"metformin"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--by", "site"), "the columns are Posted, Message"),
        (("-o", "posts.csv"), "is also an input"),
        (("-o", "trends.doc"), "no format has the extension .doc"),
        (("--top", "0"), "top must be a whole number"),
    ],
)
def test_a_wrong_call_changes_nothing(arguments, message):
    done = run("posts.csv", *arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
    assert [path.read_text() for path in Path().iterdir()] == [POSTS]


def test_a_failed_file_is_reported_and_the_rest_counted():
    done = run("posts.csv", "missing.csv")
    assert done.exit_code == 1
    assert done.stdout.startswith("All documents (4)")
    assert done.stderr.endswith("4 done, 0 empty, 1 failed\n")


def test_an_earlier_output_outlives_a_run_that_reads_nothing():
    Path("trends.csv").write_text("earlier")
    assert run("missing.csv", "-o", "trends.csv").exit_code == 1
    assert Path("trends.csv").read_text() == "earlier"
