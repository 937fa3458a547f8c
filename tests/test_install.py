"""What a plain install promises: every method works with no extra and no network."""

import subprocess
import sys

import pytest

from medkey.methods import RANKERS

PLAIN_USE = """
import sys

for extra in ("torch", "onnx", "matplotlib"):
    sys.modules[extra] = None  # importing it now fails


def refuse_network(event, arguments):
    if event.startswith("socket."):
        raise SystemExit(f"medkey used {event}")


sys.addaudithook(refuse_network)
from medkey.cli import main

main()
"""


@pytest.mark.parametrize("method", RANKERS)
def test_a_method_needs_no_extra_and_no_network(method, tmp_path):
    arguments = ["extract", "--method", method, "--text", "Measles vaccine prevents outbreaks."]
    done = subprocess.run(
        [sys.executable, "-c", PLAIN_USE, *arguments], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "Measles" in done.stdout
