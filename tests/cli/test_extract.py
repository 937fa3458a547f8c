import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import medkey
from medkey.cli import app

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
COMMAND = [sys.executable, "-m", "medkey", "extract"]
LINE = b'{"text": "Warfarin raises bleeding risk in atrial fibrillation."}\n'

posix = pytest.mark.skipif(sys.platform != "linux", reason="uses signals and devices")


@pytest.fixture(autouse=True)
def _among_the_examples(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, ["extract", *arguments], input=stdin)


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_the_table_of_an_abstract():
    done = run("abstract.txt", "--top", "5")
    assert (done.exit_code, done.stderr) == (0, "")
    lines = done.stdout.splitlines()
    assert (lines[0], len(lines)) == ("abstract.txt", 7)
    assert lines[1].split() == ["keyphrase", "score", "count", "type", "concept"]
    assert "fibrillation" in done.stdout


def test_explain_adds_columns():
    header = run("abstract.txt", "--method", "hybrid", "--explain").stdout.splitlines()[1]
    assert len(header.split()) > 5


def test_the_command_gives_what_the_library_gives():
    Path(".terms").write_text("recurrent stroke\n")
    flags = ["--method", "hybrid", "--alpha", "0.1", "--cutoff", "30", "--glossary", ".terms"]
    settings = {"alpha": 0.1, "cutoff": 30, "glossary": Path(".terms")}
    expected = medkey.extract_many(medkey.read("."), method="hybrid", settings=settings)
    done = run(".", *flags, "--format", "jsonl", "--jobs", "2")
    assert records(done.stdout) == [result.to_dict() for result in expected]


@pytest.mark.parametrize(
    ("arguments", "stdin", "ids"),
    [
        ([], b"Gout flares.", ["stdin"]),
        (["-"], LINE * 2, ["stdin, line 1", "stdin, line 2"]),
        (["--text", "Gout", "--text", "", "--method", "article"], b"unread", [None, None]),
        (["abstract.txt", "-", "-o", "-"], b"", ["abstract.txt", "stdin"]),
    ],
)
def test_standard_input_and_typed_text(arguments, stdin, ids):
    done = run(*arguments, "--format", "jsonl", stdin=stdin)
    assert (done.exit_code, [record["id"] for record in records(done.stdout)]) == (0, ids)


def test_files_of_one_name_are_told_apart():
    Path("b").mkdir()
    other = shutil.copy("abstract.txt", "b")
    done = run("abstract.txt", other, "--format", "jsonl")
    assert [record["id"] for record in records(done.stdout)] == ["abstract.txt", other]


def test_failures_get_a_line_and_a_place_while_the_rest_are_written():
    Path("a.jsonl").write_bytes(LINE + b"secret\n" + LINE)
    done = run("gone\x1b.txt", "a.jsonl", "-o", "out.jsonl")
    assert (done.exit_code, done.stdout) == (1, "")
    assert done.stderr.splitlines() == [
        r"medkey: gone\x1b.txt: no such file or directory",
        "medkey: a.jsonl, line 2: not valid JSON (Expecting value at column 1)",
        "medkey: 2 done, 0 empty, 2 failed",
    ]
    written = records(Path("out.jsonl").read_text())
    assert ["error" in record for record in written] == [True, False, True, False]


def test_a_text_in_place_of_a_file_is_not_repeated():
    done = run("abstract.txt", "She has HIV and takes warfarin.")
    assert (done.exit_code, done.stdout) == (2, "")
    assert done.stderr == "medkey: input 2 is no file or folder; give a text with --text\n"


def test_a_guessed_encoding_is_mentioned():
    done = run("--method", "article", stdin="Sjögren’s syndrome".encode("cp1252"))
    assert done.exit_code == 0
    assert done.stderr == "medkey: standard input: not UTF-8, so read as Windows-1252\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--top", "0"], "top must be"),
        (["--jobs", "0"], "jobs must be"),
        (["--top", "many"], "--top"),
        (["--method", "textrank"], "textrank"),
        (["--language", "fr"], "unknown language"),
        (["--model", "absent"], "absent"),
        (["--alpha", "0.5"], "alpha"),
        (["--format", "yaml"], "unknown format"),
        (["-o", "out.xls"], "extension .xls"),
        (["--per-keyphrase"], "csv, tsv, xlsx, not table"),
        (["--text-column", ""], "by its name"),
        (["-o", "absent/out.jsonl"], "no folder absent"),
        (["-o", "."], "is a folder"),
        (["-o", "./abstract.txt"], "also an input"),
        ([".", "-o", "articles.jsonl"], "also an input"),
        (["--glossary", "articles.jsonl", "-o", "articles.jsonl"], "also an input"),
    ],
)
def test_a_wrong_call_exits_with_2_and_changes_nothing(arguments, message):
    done = run("abstract.txt", *arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
    assert contents(Path()) == contents(EXAMPLES)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_bug_is_one_line_without_the_text(monkeypatch):
    def fail(result):
        raise ValueError("secret")

    monkeypatch.setattr(medkey.Result, "to_dict", fail)
    done = run("abstract.txt", "-o", "articles.jsonl")
    assert done.exit_code == 1
    assert done.stderr.startswith("medkey: unexpected ValueError at ")
    assert "secret" not in done.stderr
    assert contents(Path()) == contents(EXAMPLES)


def test_version():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"medkey {medkey.__version__}\n"


def test_help_imports_nothing_heavy():
    code = (
        "import sys, medkey.cli\n"
        "medkey.cli.app(['extract', '--help'], standalone_mode=False)\n"
        "heavy = {'numpy', 'onnxruntime', 'rich', 'lxml', 'pydantic', 'multiprocessing'}\n"
        "print(heavy & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert done.stdout.splitlines()[-1] == b"set()"


@posix
def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "abstract.txt"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@posix
def test_a_full_disk_is_one_line():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*COMMAND, "abstract.txt"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1
    assert done.stderr == b"medkey: cannot write the output: no space left on device\n"


@posix
@pytest.mark.parametrize(
    ("number", "message"), [(signal.SIGINT, b"medkey: interrupted\n"), (signal.SIGTERM, b"")]
)
def test_a_stopped_run_leaves_the_old_output_whole(number, message):
    with subprocess.Popen(
        [*COMMAND, "--jobs", "2", "-o", "articles.jsonl"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(LINE * 4000)  # more than a pipe holds, so the run is under way
        process.stdin.flush()
        process.send_signal(number)
        assert (process.stderr.read(), process.wait()) == (message, 128 + number)
    assert contents(Path()) == contents(EXAMPLES)


def test_own_terms_types_and_exclusions():
    Path("terms.csv").write_text("id,name\nZ1,Gout\nZ2,Asthma\nZ3,Aspirin\n")
    Path("unwanted").write_text("asthma\n")
    text = ("--text", "Aspirin may worsen gout, asthma and migraine.", "--method", "article")
    own = ("--vocabulary", "terms.csv", "--only-vocabulary")
    done = run(*text, *own, "--type", "disease", "--exclude", "unwanted")
    assert [line.split()[-3:] for line in done.stdout.splitlines()[1:]] == [
        ["disease", "Z1", "Gout"]
    ]
    assert run(*text, *own, "-o", "terms.csv").exit_code == 2
