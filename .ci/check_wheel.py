"""Check a plain install of the wheel: run this with its Python, and a new folder for the output.

The commands get no network, an ASCII locale and an empty home, and may leave nothing but their
output. With a second folder, that of an earlier check, the keyphrases must be the same in both.
"""

import json
import os
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import medkey
from medkey.methods import AUTO, METHODS, languages
from medkey.writers import FORMATS

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = Path(medkey.__file__).parent
TEXTS = {
    "en": ([ROOT / "examples/abstract.txt"], "fibrillation"),
    "id": (["--text", "Dok, ibu saya punya darah tinggi. Apa obatnya?"], "darah tinggi"),
}
COLLECTIONS = [ROOT / "examples/articles.jsonl", ROOT / "examples/posts.jsonl"]
TOLERANCE = 0.002  # of a score; another build of a library may add floats in another order

OFFLINE = """
import os, sys

def refuse(event, arguments):
    if event.startswith("socket."):
        os.write(2, f"medkey used {event}".encode())
        os._exit(1)

sys.addaudithook(refuse)
"""
STRICT = {
    "LC_ALL": "C",
    "PYTHONCOERCECLOCALE": "0",
    "PYTHONUTF8": "0",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONWARNDEFAULTENCODING": "1",
    "PYTHONWARNINGS": "error::EncodingWarning",
}


def files(folder: Path) -> dict[Path, int]:
    """The time of each file's last change, by its path within the folder."""
    found = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.stat().st_mtime_ns for path in found if path.is_file()}


def check_contents() -> None:
    assert PACKAGE.is_relative_to(sys.prefix), "medkey was not imported from the wheel"
    assert find_spec("torch") is None, "a plain install brought PyTorch"
    odd = files(PACKAGE).keys() ^ files(ROOT / "src/medkey").keys()
    assert not odd, f"the wheel and the source differ in {sorted(odd)}"


def check_commands(output: Path, scratch: Path) -> None:
    """`scratch` is the working folder, and holds the temporary files."""
    (scratch / "sitecustomize.py").write_text(OFFLINE, "utf-8")
    home = Path.home()
    variables = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    variables |= STRICT | dict.fromkeys(("HOME", "USERPROFILE"), str(home))
    variables |= dict.fromkeys(("PYTHONPATH", "TMPDIR"), str(scratch))
    watched = (home, scratch, Path(sys.prefix))
    before = list(map(files, watched))

    def run(*arguments: str | Path) -> bytes:
        command = [Path(sysconfig.get_path("scripts"), "medkey"), *arguments]
        done = subprocess.run(command, cwd=scratch, env=variables, capture_output=True)
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return done.stdout

    for method in (*METHODS, AUTO):
        for language in languages(method) or TEXTS:
            source, topic = TEXTS[language]
            path = output / f"{method}-{language}.jsonl"
            run("extract", *source, "--method", method, "-o", path)
            assert any(topic in text for text, _ in phrases(path)), f"{method} missed the topic"
    for name, kind in FORMATS.items():
        path = output / f"all{kind.extensions[-1]}"
        run("extract", *COLLECTIONS, "--jobs", "2", "--format", name, "-o", path)
    assert b"Whole lists" in run("evaluate", COLLECTIONS[0])
    assert b"Gout" in run("query", "What causes gout?").title()
    assert run("trends", COLLECTIONS[1])
    for folder, old in zip(watched, before, strict=True):
        assert files(folder) == old, f"medkey wrote in {folder}"


def check_agreement(output: Path, earlier: Path) -> None:
    for path in output.glob("*.jsonl"):
        pairs = zip(phrases(path), phrases(earlier / path.name), strict=True)
        same = all(a == b and abs(x - y) <= TOLERANCE for (a, x), (b, y) in pairs)
        assert same, f"{path.name} depends on the versions of the libraries"


def phrases(path: Path) -> list[tuple[str, float]]:
    records = map(json.loads, path.read_bytes().splitlines())
    return [(each["text"], each["score"]) for record in records for each in record["keyphrases"]]


if __name__ == "__main__":
    output, *earlier = (Path(name).absolute() for name in sys.argv[1:])
    output.mkdir()
    check_contents()
    with TemporaryDirectory() as folder:
        check_commands(output, Path(folder))
    for other in earlier:
        check_agreement(output, other)
