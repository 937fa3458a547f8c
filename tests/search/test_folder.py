"""The folder: its format, its privacy, and what happens when things go wrong."""

import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from medkey import Archive, Document, MedkeyError

KILLED = """
import os, sys
import medkey
from medkey.search import changes

unstage = changes._unstage
changes._unstage = lambda *arguments: (unstage(*arguments), os._exit(9))
# More than SQLite's cache holds, so the file itself is half written.
text = "I have gout." + " " * 50_000
names = ["fever", *map(str, range(60))]
medkey.Archive(sys.argv[1]).add(medkey.Document(name, body=text) for name in names)
"""

KILLED_AFTER_REMOVING = """
import os, sys, shutil
import medkey

shutil.rmtree = lambda *_, **__: os._exit(9)
medkey.Archive(sys.argv[1]).remove("sugar")
"""

FORMAT_1 = Path(__file__).with_name("format-1.sql").read_text(encoding="utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def execute(folder, script):
    with closing(sqlite3.connect(folder / "records.sqlite")) as database:
        database.executescript(script)


def assert_refused(folder, message):
    before, archive = contents(folder), Archive(folder)
    with pytest.raises(MedkeyError, match=message):
        archive.search("fever")
    with pytest.raises(MedkeyError, match=message):
        archive.add(["I have gout."])
    assert contents(folder) == before


def test_format_1_opens_without_the_index_of_its_release(folder):
    folder.mkdir()
    execute(folder, FORMAT_1)
    with pytest.warns(UserWarning, match="indexing it again"):
        (hit,) = Archive(folder).search("gout")
    assert (hit.id, hit.source, hit.keyphrases) == ("p1", "forum", ("Bad gout",))
    assert hit.document.text == "Bad gout\n\nIt hurts."
    archive = Archive(folder)
    assert archive.search("darah tinggi")[0].document.body == "Ibu saya hipertensi…"
    assert archive.add(["Ibu saya hipertensi…"]).added == 0
    assert archive.add([Document("p2", body="Edited.")], "forum").barred == 1
    assert archive.add([Document("p2", body="I have eczema.")], "copy").barred == 1
    assert (archive.remove("p1"), len(archive)) == (1, 1)


def test_a_new_archive_has_the_tables_of_format_1(archive, folder, tmp_path):
    def layout(path):
        with closing(sqlite3.connect(path / "records.sqlite")) as database:
            rows = database.execute("SELECT sql FROM sqlite_master ORDER BY name").fetchall()
            return [sql.split() for (sql,) in rows]

    execute(tmp_path, FORMAT_1)
    assert layout(folder) == layout(tmp_path)


def test_threads_wait_while_one_of_them_renews_the_index(archive, folder, found):
    execute(folder, "UPDATE inverted_index SET recipe = 'an earlier release'")
    with pytest.warns(UserWarning, match="indexing it again"), ThreadPoolExecutor(4) as pool:
        assert list(pool.map(found, ["fever"] * 4)) == [["fever"]] * 4


@pytest.mark.parametrize("change", ["body = 'No fever.'", "keyphrases = '[{'", "title = NULL"])
def test_a_damaged_record_is_not_shown(archive, folder, change):
    execute(folder, f"UPDATE records SET {change} WHERE id = 'fever'")
    with pytest.raises(MedkeyError, match="damaged archive"):
        archive.search("fever")


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes")
def test_only_the_owner_can_read_it(folder):
    folder.mkdir(0o755)
    Archive(folder).add(["I have gout."])
    assert not any(path.stat().st_mode & 0o077 for path in (folder, *folder.rglob("*")))


def test_a_missing_archive_is_not_made_by_searching(folder):
    with pytest.raises(MedkeyError, match="there is no archive"):
        Archive(folder).search("")
    assert not folder.exists()


def test_a_folder_that_holds_something_else(folder):
    folder.mkdir()
    (folder / "thesis.txt").write_text("mine")
    assert_refused(folder, "holds something else")
    assert_refused(folder / "thesis.txt", "is a file")
    execute(folder, "CREATE TABLE records (mine)")
    assert_refused(folder, "holds something else")


def test_a_newer_format(archive, folder):
    execute(folder, "PRAGMA user_version = 2")
    assert_refused(folder, "format 2.*upgrade medkey")


@pytest.mark.parametrize("kept", [None, 0, 50, 5000])
def test_damaged_records(archive, folder, kept):
    file = folder / "records.sqlite"
    file.unlink() if kept is None else os.truncate(file, kept)
    assert_refused(folder, "damaged archive")


def test_a_damaged_index_is_refused_and_can_be_rebuilt(archive, folder, found):
    file = next(folder.rglob("*.idx"))
    file.write_bytes(b"\xff" + file.read_bytes()[1:])
    assert_refused(folder, "index of .* is damaged.*--rebuild")
    archive.rebuild()
    assert found("fever") == ["fever"]


def test_a_second_writer_is_refused_while_searches_go_on(archive, folder, found):
    def slowly():
        yield Document("new", body="I have gout.")
        with pytest.raises(MedkeyError, match="being written by another run"):
            Archive(folder).add(["I have asthma."])
        assert (found("fever"), found("gout")) == (["fever"], [])

    archive.add(slowly())
    assert (found("gout"), found("asthma")) == (["new"], [])


def test_an_interrupted_run_changes_nothing(archive, folder):
    def interrupted():
        yield Document("fever", body="I have gout.")
        raise KeyboardInterrupt

    before = contents(folder)
    with pytest.raises(KeyboardInterrupt):
        archive.add(interrupted())
    assert contents(folder) == before


def test_a_run_killed_just_before_its_commit_leaves_the_last_one_whole(archive, folder, found):
    assert subprocess.run([sys.executable, "-c", KILLED, folder]).returncode == 9
    assert b"I have gout" in (folder / "records.sqlite").read_bytes()
    assert (found("fever"), found("gout")) == (["fever"], [])
    archive.remove("panic")
    assert len(list(folder.iterdir())) == 2
    assert not any(b"gout" in data for data in contents(folder).values())


def test_a_removal_killed_after_its_commit_is_finished_by_running_it_again(archive, folder):
    assert subprocess.run([sys.executable, "-c", KILLED_AFTER_REMOVING, folder]).returncode == 9
    assert archive.remove("sugar") == 0
    assert len(list(folder.iterdir())) == 2
    assert not any(b"Metformin" in data for data in contents(folder).values())
