"""The manual: its examples run, its links resolve, and its reference is whole.

A page's blocks run in order, in a copy of examples/. In a `console` block a command follows "$ ",
and is followed by its output if that is shown. A `python` block is a script, and a `pycon` block a
doctest. Shown output may skip with "...", and its spacing and decimal numbers are not compared.
An `sh` block installs or rebuilds, and is not run; nor is a block that opens with NOT_RUN
and a reason.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command
from typer.testing import CliRunner

from medkey import methods, readers, writers
from medkey.cli import app

ROOT = Path(__file__).resolve().parents[1]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
COMMANDS = get_command(app).commands
NOT_RUN = "# Not run by the tests: "
SHOWN_ADDRESS = "localhost:8000"
QUIET_SPARK = {
    "SPARK_LOCAL_IP": "127.0.0.1",
    "PYSPARK_PYTHON": sys.executable,
    "PYSPARK_SUBMIT_ARGS": "--master local[1] --conf spark.ui.enabled=false"
    " --driver-java-options '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC' pyspark-shell",
}


def each(pages):
    return pytest.mark.parametrize(
        "page", pages, ids=lambda page: page.relative_to(ROOT).as_posix()
    )


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def blocks(page):
    return [(token.info, token.content) for token in tokens(page) if token.type == "fence"]


def links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    return [link for child in inline if (link := child.attrGet("href") or child.attrGet("src"))]


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    found = tokens(page)
    titles = (found[at + 1].content for at, one in enumerate(found) if one.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def reference(name):
    return (ROOT / "docs/reference" / f"{name}.md").read_text("utf-8")


def missing(names, text):
    """The names that no piece of code in the text has."""
    words = set(re.findall(r"[\w./-]+", " ".join(re.findall("`([^`\n]+)`", text))))
    return sorted(set(names) - words - {word.rpartition(".")[2] for word in words})


def shows(shown, output):
    shown, output = (re.sub(r"\d+\.\d+", "0.0", text) for text in (shown, output))
    shown = re.sub(r"\s*\.\.\.\s*", "...", shown)  # so that it may stand for nothing
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    return doctest.OutputChecker().check_output(shown, output, flags)


def run(program, *arguments):
    done = subprocess.run([program, *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def needs(program):
    if not shutil.which(program):
        pytest.skip(f"the rest of the page needs {program}")


def run_console(block, serving):
    before, *steps = re.split(r"^\$ ", block, flags=re.MULTILINE)
    assert not before, "a console block starts with '$ '"
    with ExitStack() as servers:
        address = output = None
        for line, _, shown in (step.partition("\n") for step in steps):
            match shlex.split(line):
                case ["medkey", "serve", *arguments]:
                    address = servers.enter_context(serving(*arguments))
                case ["medkey", *arguments]:
                    done = CliRunner().invoke(app, arguments)
                    assert done.exit_code == 0, f"{line}\n{done.output}"
                    output = done.output
                case ["curl", url, *arguments] if address and url.startswith(SHOWN_ADDRESS):
                    needs("curl")
                    url = url.replace(SHOWN_ADDRESS, address)
                    output = run("curl", "--fail", "--noproxy", "*", url, *arguments)
                case _:
                    pytest.fail(f"the tests cannot run {line}")
            assert not shown or shows(shown, output), f"{line}\n{output}"


@each([page for page in MANUAL if blocks(page)])
def test_the_examples_run(page, serving, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for name, value in (QUIET_SPARK | {"PYTHONUTF8": "1"}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(os, "environ", os.environ.copy())  # which the command changes
    for kind, block in blocks(page):
        if block.startswith(NOT_RUN):
            continue
        if kind == "console":
            run_console(block, serving)
        elif kind in ("python", "pycon"):
            if "pyspark" in block:
                needs("java")
            Path("example").write_text(block, "utf-8")
            run(sys.executable, *(["-m", "doctest"] if kind == "pycon" else []), "example")
        else:
            assert kind in ("sh", "json", "text")
            assert not re.search(r"^(\$ )?medkey ", block, re.MULTILINE), "it would not be run"


def test_shown_output_is_compared_but_for_its_scores():
    assert shows("gout  0.51  2\n...\n", "gout 0.637 2\nfever 0.2 1\n")
    assert not shows("gout  0.51  2\n...\n", "gout 0.51 3\n")


@each([*MANUAL, ROOT / "CHANGELOG.md", ROOT / "examples/README.md"])
def test_the_links_resolve(page):
    for link in links(page):
        if not link.startswith("https://"):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    assert set(MANUAL[1:]) <= {ROOT / link for link in links(MANUAL[0])}


def test_the_pages_that_other_files_name_exist():
    patterns = ("NOTICE", "src/**/*.md", "src/**/*.py", "benchmarks/*.py")
    files = [file for pattern in patterns for file in ROOT.glob(pattern)]
    text = "\n".join(file.read_text("utf-8") for file in files)
    named = set(re.findall(r"docs/[\w/]+\.md", text))
    assert named
    assert not [name for name in named if not (ROOT / name).exists()]


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_has_every_option(name):
    sections = dict(re.findall(r"^## (.+)\n((?:(?!## ).*\n)*)", reference("command"), re.MULTILINE))
    text = sections["Shared options"] + sections[name] + sections["train"] * (name == "evaluate")
    options = [opt for one in COMMANDS[name].params for opt in one.opts if opt.startswith("-")]
    assert not missing(options, text)
    assert not set(re.findall(r"--[a-z-]{2,}\b", sections[name])) - set(options)


@pytest.mark.parametrize("module", ["medkey", "medkey.evaluation", "medkey.training.experiments"])
def test_the_reference_has_every_public_name(module):
    assert not missing(import_module(module).__all__, reference("python"))


def test_the_reference_has_every_format():
    read = " ".join(kind.extensions for kind in readers.formats.FORMATS if kind.reader)
    assert not missing(read.split(), reference("input"))
    assert not missing(writers.FORMATS, reference("output"))


def test_the_overview_has_every_method():
    assert not missing(methods.METHODS, (ROOT / "docs/methods/overview.md").read_text("utf-8"))
