"""What a plain install promises: every method works with no extra and no network."""

import subprocess
import sys

import pytest

from medkey.methods import METHODS, languages

PLAIN_USE = """
import sys

for extra in ("torch", "onnx", "matplotlib", "gensim", "pycrfsuite"):
    sys.modules[extra] = None  # importing it now fails


def refuse_network(event, arguments):
    if event.startswith("socket."):
        raise SystemExit(f"medkey used {event}")


sys.addaudithook(refuse_network)
from medkey.cli import main

main()
"""
TEXTS = {"en": "Measles vaccine prevents outbreaks.", "id": "Dok, ibu saya kena demam berdarah."}


@pytest.mark.parametrize("method", METHODS)
def test_a_method_needs_no_extra_and_no_network(method, tmp_path):
    arguments = ["extract", "--method", method, "--text", TEXTS[languages(method)[0]]]
    done = subprocess.run(
        [sys.executable, "-c", PLAIN_USE, *arguments], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "Measles" in done.stdout or "demam berdarah" in done.stdout
