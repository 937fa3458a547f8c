import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import medkey
from medkey.cli import app

RECORDS = [
    {"id": "a", "title": "Leg ulcers heal under compression", "keyphrases": ["leg ulcer", "age"]},
    {"id": "b", "title": "Allopurinol prevents gout", "keyphrases": ["gout", "allopurinol"]},
]


def write(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))


def run(arguments):
    return CliRunner().invoke(app, ["evaluate", *arguments.split()])


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("gold.jsonl", RECORDS)
    write("good.jsonl", RECORDS)
    write("poor.jsonl", [{"id": "a", "keyphrases": ["leg ulcers"]}, {"id": "b", "keyphrases": []}])


def test_table_has_scores_and_differences():
    result = run("gold.jsonl --predictions good.jsonl --predictions poor.jsonl")
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert "5 good.jsonl 2.000 ± 0.000 0.400 ± 0.000 1.000 ± 0.000 0.571 ± 0.000" in lines
    assert "poor.jsonl 0.500 ± 0.707 0.100 ± 0.141 0.250 ± 0.354 0.143 ± 0.202" in lines
    assert "5 good.jsonl - poor.jsonl +0.429 [+0.286, +0.571] * +0.286 [+0.000, +0.571]" in lines
    assert "fewer than 30 documents" in result.stderr


def test_a_broken_record_is_named_and_the_rest_are_scored():
    Path("more.jsonl").write_text('{"title": "syphilis\n{"title": "No keywords"}\n')
    result = run("gold.jsonl more.jsonl --predictions good.jsonl --format json --seed 3")
    found = json.loads(result.stdout)
    assert result.exit_code == 1
    assert (found["unreadable"], found["without_keywords"], found["seed"]) == (1, 1, 3)
    assert found["systems"][0]["scores"]["all.R@5"] == {"mean": 1, "sd": 0, "low": 1, "high": 1}
    assert "more.jsonl, line 1" in result.stderr
    assert "syphilis" not in result.output


def test_a_method_scores_as_its_own_output_does():
    arguments = "extract gold.jsonl --method hybrid --top 30 --format jsonl -o own.jsonl"
    assert CliRunner().invoke(app, arguments.split()).exit_code == 0
    result = run("gold.jsonl --method hybrid --predictions own.jsonl --format json")
    method, predicted = json.loads(result.stdout)["systems"]
    assert (result.exit_code, method["name"]) == (0, "hybrid")
    at_k = [name for name in method["scores"] if "@" in name]
    assert [method["scores"][n] for n in at_k] == [predicted["scores"][n] for n in at_k]
    assert method["scores"]["all.keys@15"]["mean"] > 0


def test_a_model_is_told_apart_from_the_method_that_it_is_called_after():
    medkey.train(["gold.jsonl"] * 5, "kea", to="kea")
    result = run("gold.jsonl --model kea --method kea --format json")
    assert [each["name"] for each in json.loads(result.stdout)["systems"]] == [
        "kea",
        f"kea{os.sep}",
    ]


def test_keywords_that_no_text_has_get_a_hint():
    write("absent.jsonl", [{"title": "Allopurinol prevents gout", "keywords": ["uric acid"]}])
    assert "No keyword occurs" in run("absent.jsonl --method rake").stderr


def test_records_without_text_are_counted():
    write("bare.jsonl", [{"title": "", "abstract": None, "keyphrases": ["gout"]}])
    result = run("gold.jsonl bare.jsonl --method rake --format json")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["documents"]["all"], found["without_text"]) == (0, 3, 1)
    assert "zero on 1 record without text" in result.stderr


def test_plot_is_written():
    pytest.importorskip("matplotlib")
    assert run("gold.jsonl --predictions good.jsonl --plot p.png").exit_code == 0
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")


def test_without_matplotlib_nothing_is_read(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    result = run("missing.jsonl --predictions missing.jsonl --plot p.png")
    assert result.exit_code == 2
    assert 'pip install ".[plot]"' in result.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("gold.jsonl --method yake", 2, "unknown method 'yake'"),
        ("gold.jsonl --model nowhere", 2, "nowhere is not a folder"),
        ("gold.jsonl --language fr", 2, "unknown language 'fr'"),
        ("gold.jsonl --seeds 3", 2, "--seeds is for --ablate"),
        ("gold.jsonl --without pos", 2, "--without is for training: add --folds"),
        ("gold.jsonl --folds 1", 2, "folds must be a whole number of at least 2"),
        ("gold.jsonl --folds 2 --model m", 2, "--model does not go with"),
        ("gold.jsonl --folds 2 --ablate", 2, "--seeds in place of --folds"),
        ("gold.jsonl --ablate --method post", 2, "post has no features to leave out"),
        ("gold.jsonl --format csv", 2, "choose table or json"),
        ("gold.jsonl --plot p.bmp", 2, ".png, .svg, .pdf"),
        ("gold.jsonl --plot nowhere/p.png", 2, "no folder nowhere"),
        ("gold.jsonl --predictions missing.jsonl", 1, "missing.jsonl: no such file"),
        ("missing.jsonl --predictions good.jsonl", 1, "missing.jsonl: no such file"),
    ],
)
def test_a_mistake_gets_one_line(arguments, status, message):
    result = run(arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


def test_other_commands_do_not_load_the_evaluator():
    code = "import sys, medkey.cli; sys.exit('medkey.evaluation' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_posts_with_spans_show_whole_lists():
    write("posts.jsonl", [{"id": "a", "text": "my leg ulcers itch", "spans": [[3, 13]]}])
    lines = run("posts.jsonl --predictions good.jsonl --predictions poor.jsonl").stdout.splitlines()
    assert lines[0] == "Whole lists (1 document)"
    assert lines[3].split()[:4] == ["good.jsonl", "0.500", "1.000", "0.667"]
    assert not any("Top" in line for line in lines)


def test_folds_give_a_table_and_json(forum):
    write("posts.jsonl", forum(30))
    table = run("posts.jsonl --folds 3 --method rake --method kea")
    assert (table.exit_code, "rake - kea" in table.stdout) == (0, True)
    assert table.stdout.startswith("3 folds of 30 records")
    assert "Fold 3 of 3..." in table.stderr
    found = json.loads(run("posts.jsonl --folds 3 --method rake --format json").stdout)
    assert len(found["systems"]["rake"]["set.F1"]["values"]) == 3
