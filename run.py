"""Set medkey up in .venv, if need be, and run it. This needs only Python 3.11 or newer.

python run.py extract examples/abstract.txt    any medkey command
python run.py test                             the tests; further arguments go to pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

REQUIREMENTS = {
    "medkey": ["--editable", "."],
    # The release of PyTorch that medkey is developed with; the train extra allows a range.
    "pytest": [
        "--editable",
        ".[pandas,plot,search,server,sklearn,spacy,spark,test,train]",
        "torch==2.13.0",
    ],
}


def set_up(program: str) -> None:
    """Install what a program needs, unless that was done here for this pyproject.toml."""
    stamp = ENVIRONMENT / f"{program}.installed"
    wanted = ascii((ROOT, REQUIREMENTS[program])).encode() + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Setting up {ENVIRONMENT}; later runs skip this.", file=sys.stderr)
    if not (PYTHON.exists() and any(PYTHON.parent.glob("pip*"))):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    # Standard input and output belong to the command that follows.
    if subprocess.call(
        [*pip, *REQUIREMENTS[program]], cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr
    ):
        sys.exit(
            "pip could not install medkey: see its message above, and then run this again. If a"
            " library has no release for this Python yet, delete .venv and use an older one."
        )
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> None:
    """Hand over to pytest or to medkey, with its exit status."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("medkey needs Python 3.11 or newer")
    program, options = "medkey", ["-P"]
    if arguments[:1] == ["test"]:
        program, arguments = "pytest", arguments[1:]
        options += ["-X", "utf8"]  # the tests' own files are UTF-8 on every system
        os.chdir(ROOT)
    set_up(program)
    command = [str(PYTHON), *options, "-m", program, *arguments]
    if os.name == "nt":  # where execv would return to the prompt at once
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
