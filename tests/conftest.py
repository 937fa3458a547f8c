import os
import random
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import settings

from medkey.readers.records import from_record

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and the independent scorer, which lies beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the real data in ../shared")
    return folder


@pytest.fixture(autouse=True)
def user_cache(tmp_path_factory, monkeypatch):
    """Where long runs keep their steps, in place of the user's own cache."""
    folder = tmp_path_factory.getbasetemp() / f"cache-{os.urandom(6).hex()}"
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: folder)
    return folder


@contextmanager
def _serving(*arguments, setup=""):
    """A real server's address. It must end cleanly on Ctrl-C, having logged nothing."""
    start = f"{setup}\nimport runpy; runpy.run_module('medkey', run_name='__main__')"
    command = [sys.executable, *(["-c", start] if setup else ["-m", "medkey"])]
    command += ["serve", "--port", "0", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    try:
        yield re.search(r"http\S+", process.stdout.readline())[0]
        if sys.platform != "win32":  # where Ctrl-C cannot be sent to one process
            process.send_signal(signal.SIGINT)
            assert (process.communicate(timeout=30)[0], process.returncode) == ("", 0)
    finally:
        process.terminate()


@pytest.fixture(scope="session")
def serving():
    """Runs `medkey serve` on a free port, for the length of a `with` block."""
    return _serving


@pytest.fixture(scope="session")
def forum():
    """Makes records of Indonesian posts, each with one complaint among everyday words."""
    complaints = ["nyeri dada", "batuk kering", "sakit kepala", "sesak napas", "demam tinggi"]
    everyday = (
        "saya sudah sejak kemarin pagi malam sering kadang setelah makan tidur kerja ibu adik"
        " rumah kantor minggu hari ini itu dan tapi juga sangat masih belum apakah dok"
    )

    def records(count, seed=0):
        draw, made = random.Random(seed), []
        for number in range(count):
            before, after = (draw.sample(everyday.split(), draw.randint(5, 8)) for _ in range(2))
            tokens = [*before, *draw.choice(complaints).split(), *after]
            span = [len(before), len(before) + 2]
            tags = ["X"] * len(before) + ["NOUN"] * 2 + ["X"] * len(after)
            labels = {"spans": [span], "entities": [[*span, "SYMPTOM"]], "tags": tags}
            made.append({"id": str(number), "tokens": tokens} | labels)
        return made

    return records


@pytest.fixture(scope="session")
def posts(forum):
    """Makes those posts as Documents."""
    return lambda count, seed=0: [from_record(each, each["id"]) for each in forum(count, seed)]


@pytest.fixture(scope="session")
def material(posts):
    """All that the paper's taggers can be given, so that they need no bundled model."""
    pytest.importorskip("gensim", reason="needs gensim, of the train extra")
    texts = {"unlabelled": posts(60, 1), "pos": posts(10, 2), "entities": posts(10, 3)}
    return texts | {"dictionary": ["nyeri dada"]}
