"""``medkey extract`` over many records: what it says, and how it ends, in every format."""

import csv
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from typer.testing import CliRunner

from medkey.cli import app
from medkey.cli.sources import Sources
from medkey.writers import FORMATS

ARGUMENTS = ["extract", "--method", "rake", "--language", "en"]
COMMAND = [sys.executable, "-m", "medkey", *ARGUMENTS]
LINE = b'{"text": "Warfarin raises bleeding risk in atrial fibrillation."}\n'

posix = pytest.mark.skipif(sys.platform != "linux", reason="uses signals and devices")
every_format = pytest.mark.parametrize("name", FORMATS)


@pytest.fixture(autouse=True)
def _beside_an_old_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(os, "environ", os.environ.copy())
    Path("out").write_text("old")


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, [*ARGUMENTS, *arguments], input=stdin)


def started(*arguments, **options):
    return subprocess.Popen(
        [*COMMAND, *arguments], stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0, **options
    )


def feed_until_it_ends(process):
    """The input has no end, so only noticing the trouble ends the run."""
    with suppress(BrokenPipeError):
        while True:
            process.stdin.write(LINE * 50)
    return process.stderr.read().decode(), process.wait()


def nothing_changed():
    return {path.name: path.read_bytes() for path in Path().iterdir()} == {"out": b"old"}


def test_a_table_comes_back_with_its_columns_and_keyphrases():
    Path("a.csv").write_text("no;first;second;score\nq1;Gout flares;Uric acid;-2\nq2;;;=A1\n")
    columns = ["--text-column", "first", "--text-column", "second", "--id-column", "no"]
    done = run("a.csv", *columns, "-o", "b.csv")
    assert (done.exit_code, done.stderr) == (0, "medkey: 1 done, 1 empty, 0 failed\n")
    with Path("b.csv").open(encoding="utf-8-sig") as file:
        assert [row[:5] for row in csv.reader(file, delimiter=";")] == [
            ["no", "first", "second", "score", "keyphrases"],
            ["q1", "Gout flares", "Uric acid", "-2", "Gout flares"],
            ["q2", "", "", "'=A1", ""],
        ]


@pytest.mark.parametrize("source", ["a.jsonl", ".", "-"])
def test_named_columns_reach_every_kind_of_input(source):
    Path("a.jsonl").write_text(line := '{"no": "q1", "said": "Gout flares"}\n')
    done = run(
        source, "--text-column", "said", "--id-column", "no", "--format", "jsonl", stdin=line
    )
    record = json.loads(done.stdout)
    assert (record["id"], record["keyphrases"][0]["text"]) == ("q1", "Gout flares")


@pytest.mark.parametrize(
    ("arguments", "closing"),
    [
        (["--text", "Gout"], ""),
        (["--text", "Gout", "-o", "out"], "medkey: 1 done, 0 empty, 0 failed\n"),
        (["--text", "Gout", "--text", ""], "medkey: 1 done, 1 empty, 0 failed\n"),
    ],
)
def test_the_closing_line_is_left_out_for_one_result_on_the_screen(arguments, closing):
    assert run(*arguments).stderr == closing


def test_a_run_in_which_all_failed_does_not_replace_a_file():
    done = run("misspelt.csv", "-o", "out")
    assert (done.exit_code, nothing_changed()) == (1, True)
    assert done.stderr.endswith("0 done, 0 empty, 1 failed; out was left as it was\n")


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize("source", ["papers", "papers/a.csv"])
def test_an_input_is_not_replaced_through_a_link(link, source):
    Path("papers").mkdir()
    Path("papers/a.csv").write_text("text\nGout\n")
    link(Path("b.csv"), Path("papers/a.csv"))
    done = run(source, "-o", "b.csv")
    assert (done.exit_code, Path("papers/a.csv").read_text()) == (2, "text\nGout\n")
    assert "also an input" in done.stderr


def test_a_new_output_inside_an_input_folder_is_not_read():
    Path("papers").mkdir()
    Path("papers/a.jsonl").write_bytes(LINE * 2)
    assert run("papers", "-o", "papers/z.jsonl").stderr == "medkey: 2 done, 0 empty, 0 failed\n"


def test_the_position_grows_to_the_size():
    Path("papers").mkdir()
    line = LINE.replace(b"\n", b" " * 500 + b"\n")  # a file's first megabyte is read at once
    for file in ("a.jsonl", "papers/b.jsonl"):
        Path(file).write_bytes(line * 3000)
    sources = Sources(["a.jsonl", "papers"])
    positions = [sources.position() for _ in sources]
    assert positions == sorted(positions)
    assert 0 < positions[0] < positions[2999]
    assert sources.position() == sources.size() == 6000 * len(line)


@posix
def test_a_terminal_gets_a_bar_with_the_messages_above_it():
    Path("a.jsonl").write_bytes(LINE + b"[bold]\n" + LINE)
    screen, terminal = os.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen([*COMMAND, "a.jsonl", "-o", "out"], stderr=terminal, env=environment):
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert re.search(rb"\d+%.*1 done", shown)
    assert re.search(rb"\x1b\[2Kmedkey: a.jsonl, line 2: ", shown)  # the bar is wiped first
    assert shown.endswith(b"medkey: 2 done, 0 empty, 1 failed\r\n")


@posix
@every_format
def test_a_closed_pipe_ends_an_endless_run_quietly(name):
    with started("--format", name, stdout=subprocess.PIPE) as process:
        process.stdout.close()
        assert feed_until_it_ends(process) == ("", 141)
    assert nothing_changed()


@posix
@every_format
def test_a_full_disk_is_one_line_and_leaves_the_old_output(name):
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    layout = ["--per-keyphrase"] * (name in ("tsv", "xlsx"))
    with started("--format", name, *layout, "-o", "out", preexec_fn=limit_files) as process:
        assert feed_until_it_ends(process) == ("medkey: cannot write out: file too large\n", 1)
    assert nothing_changed()


@posix
@every_format
def test_a_full_device_is_one_line(name):
    done = run("--text", "Gout", "--format", name, "-o", "/dev/full")
    assert done.stderr == "medkey: cannot write /dev/full: no space left on device\n"


@posix
@every_format
@pytest.mark.parametrize("victim", ["parent", "worker"])
def test_an_interrupt_or_a_killed_worker_leaves_the_old_output(name, victim):
    def allow_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with started("--format", name, "-j", "2", "-o", "out", preexec_fn=allow_interrupts) as process:
        process.stdin.write(LINE * 4000)  # more than a pipe holds, so the run is under way
        worker = int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())
        if victim == "parent":
            process.send_signal(signal.SIGINT)
            assert feed_until_it_ends(process) == ("medkey: interrupted\n", 130)
        else:
            os.kill(worker, signal.SIGKILL)
            message, status = feed_until_it_ends(process)
            assert (message[:29], message.count("\n"), status) == (
                "medkey: a worker process died",
                1,
                1,
            )
    assert nothing_changed()
    assert not Path(f"/proc/{worker}").exists()
