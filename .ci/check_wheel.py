"""Check a plain install of the wheel. Run by its Python, with the wheel and a text file."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import medkey
from medkey.methods import RANKERS, TAGGERS

LARGEST_WHEEL = 60_000_000

wheel, example = map(Path, sys.argv[1:])
package = Path(medkey.__file__).parent
size = wheel.stat().st_size
print(f"{wheel.name}: {size / 1e6:.1f} MB")
assert size < LARGEST_WHEEL, "the wheel is too large"
assert package.is_relative_to(sys.prefix), "medkey was not imported from the wheel"
assert (package / "py.typed").is_file(), "the wheel has no py.typed"
assert find_spec("torch") is None, "a plain install brought PyTorch"

command = [Path(sys.executable).with_name("medkey"), "extract", "--format", "jsonl"]
post = ["--text", "Dok, ibu saya punya darah tinggi. Apa obatnya?"]
trials = [(method, [example], "fibrillation") for method in (*RANKERS, "auto")]
trials += [(method, post, "darah tinggi") for method in (*TAGGERS, "auto")]
for method, source, topic in trials:
    record = json.loads(subprocess.check_output([*command, *source, "--method", method]))
    phrases = [phrase["text"] for phrase in record["keyphrases"]]
    print(f"{method}: {'; '.join(phrases[:5])}")
    assert any(topic in phrase for phrase in phrases), f"{method} missed the topic"
