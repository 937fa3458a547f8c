"""The set-up script, in a project whose environment has stand-ins for pip, pytest and medkey."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

STAND_INS = {
    "pip": "print('pip', *sys.argv[1:], sys.stdin.read()); sys.exit('OFFLINE' in os.environ)",
    "pytest": "print('pytest', *sys.argv[1:], os.path.basename(os.getcwd()))",
    "medkey": "print('medkey', *sys.argv[1:], sys.stdin.read()); sys.exit(3)",
}


@pytest.fixture
def project(tmp_path):
    project = tmp_path / "my project"
    venv.create(project / ".venv", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": str(project / ".venv")})
    Path(paths["scripts"], "pip").touch()
    for name, code in STAND_INS.items():
        Path(paths["purelib"], f"{name}.py").write_text(f"import os, sys; {code}")
    shutil.copy(Path(__file__).resolve().parents[1] / "run.py", project)
    (project / "pyproject.toml").write_text("# one")
    return project


def run(project, *arguments, **variables):
    return subprocess.run(
        [sys.executable, project / "run.py", *arguments],
        cwd=project.parent,
        env=os.environ | variables,
        input="gout",
        capture_output=True,
        text=True,
    )


def test_medkey_gets_the_arguments_the_streams_and_the_exit_status(project):
    done = run(project, "extract", "-")
    assert (done.returncode, done.stdout) == (3, "medkey extract - gout\n")
    assert "pip install" in done.stderr
    assert "torch" not in done.stderr


def test_it_installs_again_only_when_the_project_changes(project):
    run(project, "extract")
    assert run(project, "extract").stderr == ""
    (project / "pyproject.toml").write_text("# two")
    assert "pip install" in run(project, "extract").stderr


def test_the_tests_get_their_extras_and_run_in_the_project(project):
    run(project, "extract")
    done = run(project, "test", "-q")
    assert ",test,train] torch==" in done.stderr
    assert (done.returncode, done.stdout) == (0, "pytest -q my project\n")


def test_a_failed_install_is_reported_and_tried_again(project):
    done = run(project, "extract", OFFLINE="1")
    assert (done.returncode, done.stdout) == (1, "")
    assert "could not install" in done.stderr
    assert "pip install" in run(project, "extract").stderr
