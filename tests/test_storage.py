"""Saving and opening model folders, and atomic files."""

import json
import os
import shutil
import stat
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from medkey import extract
from medkey.errors import ModelError, UsageError
from medkey.storage import CARD, FORMAT, MANIFEST, atomic_file, open_model, save_model

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")

FORMAT_1 = Path(__file__).with_name("format-1")
EXPECTED = json.loads((FORMAT_1 / "expected.json").read_bytes())


def save(folder, version):
    data = {"table1": np.arange(3) + version, "network": b"net%d" % version, "same": np.ones(2)}
    save_model(folder, "kea", {"version": version}, data, f"card {version}")


def version_of(folder):
    """The version that a folder holds, all its data being of that one."""
    model = open_model(folder)
    version = model.parameters["version"]
    assert model.method == "kea"
    assert model.array("table1").tolist() == [version, version + 1, version + 2]
    assert model.path("network").read_bytes() == b"net%d" % version
    assert model.array("same").tolist() == [1, 1]
    return version


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def folder(tmp_path):
    save(tmp_path / "models" / "mine", 1)
    return tmp_path / "models" / "mine"


@pytest.mark.parametrize("method", EXPECTED)
def test_a_model_of_format_1_finds_what_it_found_when_it_was_made(method):
    """A change of a hash, a feature or a file fails here; see ``format-1/make.py``."""
    expected = EXPECTED[method]
    found = extract(expected["text"], model=FORMAT_1 / method, top=3)
    assert expected["scores"]
    assert {each.text: each.score for each in found} == pytest.approx(expected["scores"], abs=0.005)


def test_a_users_model_is_not_mapped_so_that_windows_can_replace_it(folder):
    array = open_model(folder).array("table1")
    with open_model(folder).path("table1").open("r+b") as file:
        file.seek(-array.nbytes, os.SEEK_END)
        file.write(bytes(array.nbytes))
    assert array.tolist() == [1, 2, 3]


def test_a_saved_model_opens_with_its_card(folder):
    assert version_of(folder) == 1
    assert (folder / CARD).read_text() == "card 1"


def test_saving_again_leaves_only_the_new_model_and_the_users_files(folder, tmp_path):
    (folder / "notes.txt").write_bytes(b"mine")
    save(folder, 2)
    save(tmp_path / "fresh", 2)
    assert contents(folder) == contents(tmp_path / "fresh") | {"notes.txt": b"mine"}


@pytest.mark.parametrize("step", [(Path, "write_bytes"), (os, "fsync"), (Path, "replace")])
@pytest.mark.parametrize("had_model", [True, False])
def test_a_save_killed_at_any_step_leaves_a_whole_model_and_can_be_repeated(
    tmp_path, monkeypatch, step, had_model
):
    folder, original, copies = tmp_path / "model", getattr(*step), []
    if had_model:
        save(folder, 1)

    def copy_first(*arguments):
        copies.append(shutil.copytree(folder, tmp_path / str(len(copies))))
        return original(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(*step, copy_first)
        save(folder, 2)
    assert len(copies) >= 5
    if had_model:
        assert [version_of(copy) for copy in copies[:-1]] == [1] * (len(copies) - 1)
        assert version_of(copies[-1]) in (1, 2)
    for copy in copies:
        save(copy, 2)
        assert contents(copy) == contents(folder)


@pytest.mark.parametrize("failing", range(5))
def test_a_failed_write_leaves_the_old_model_and_its_card(folder, monkeypatch, failing):
    before, calls, write = contents(folder), count(), Path.write_bytes

    def fill_disk(path, content):
        write(path, content[:2])
        if next(calls) == failing:
            raise OSError("disk full")
        write(path, content)

    monkeypatch.setattr(Path, "write_bytes", fill_disk)
    with pytest.raises(OSError, match="disk full"):
        save(folder, 2)
    assert version_of(folder) == 1
    assert before.items() <= contents(folder).items()
    assert not list(folder.glob(".*"))


@pytest.mark.parametrize(
    "manifest", [b"", b"[]", b"{}", b"\xff\xfe\0", b'{"format": "1"}', b"[" * 100_000], ids=len
)
def test_a_damaged_manifest_is_reported(folder, manifest):
    (folder / MANIFEST).write_bytes(manifest)
    with pytest.raises(ModelError, match="damaged"):
        open_model(folder)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": FORMAT + 1}, "upgrade medkey"),
        ({"files": {"x": "../x-00000000.npy"}}, "damaged"),
    ],
)
def test_a_manifest_that_cannot_be_followed_is_reported(folder, change, message):
    manifest = json.loads((folder / MANIFEST).read_bytes())
    (folder / MANIFEST).write_text(json.dumps(manifest | change))
    with pytest.raises(ModelError, match=message):
        open_model(folder)


@pytest.mark.parametrize(
    ("harm", "message"), [(Path.unlink, "is missing"), (lambda p: p.write_bytes(b"x"), "changed")]
)
def test_a_damaged_data_file_is_reported_and_saving_again_mends_it(folder, harm, message):
    harm(open_model(folder).path("table1"))
    with pytest.raises(ModelError, match=message):
        open_model(folder)
    save(folder, 1)
    assert version_of(folder) == 1


@pytest.mark.parametrize(
    ("name", "message"),
    [(".", "has no model.json"), ("nowhere", "not a folder"), ("x" * 300, "cannot be read|not a")],
    ids=["empty", "missing", "unnameable"],
)
def test_a_place_without_a_model_is_reported(tmp_path, name, message):
    with pytest.raises(ModelError, match=message):
        open_model(tmp_path / name)


@pytest.mark.parametrize(
    "files",
    [
        {CARD: b"My project"},
        {"scan-20240131.npy": b"an array of the user's"},
        {MANIFEST: b'{\n "format": "layers-model"\n}', CARD: b"Another tool's model"},
    ],
)
def test_a_foreign_folder_is_never_touched(tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    with pytest.raises(UsageError, match="holds something else"):
        save(tmp_path, 1)
    assert contents(tmp_path) == files


@pytest.mark.parametrize(("place", "message"), [("", "is a file"), ("below", "cannot be written")])
def test_a_file_is_no_place_for_a_model(tmp_path, place, message):
    (tmp_path / "file").write_bytes(b"mine")
    with pytest.raises(UsageError, match=message):
        save(tmp_path / "file" / place, 1)
    assert contents(tmp_path) == {"file": b"mine"}


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@posix
def test_a_models_files_have_the_permissions_of_any_new_file(folder, tmp_path):
    (tmp_path / "plain").touch()
    assert set(map(mode, folder.iterdir())) == {mode(tmp_path / "plain")}


@posix
def test_a_private_file_is_replaced_by_a_private_one_through_its_link(tmp_path):
    target, link = tmp_path / "private", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    with atomic_file(link) as temporary:
        assert mode(temporary) == 0o600
        temporary.write_text("new")
    assert (mode(target), target.read_text(), link.is_symlink()) == (0o600, "new", True)
