"""The folder: its format, its privacy, and what happens when things go wrong."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from medkey import Archive, Document, MedkeyError

KILLED = """
import os, sys
import medkey
from medkey.search import changes

unstage = changes._unstage
changes._unstage = lambda *arguments: (unstage(*arguments), os._exit(9))
medkey.Archive(sys.argv[1]).add([medkey.Document("fever", body="I have gout. " * 20)])
"""

FORMAT_1 = """
PRAGMA application_id = 1835297657; PRAGMA user_version = 1;
CREATE TABLE records (number INTEGER PRIMARY KEY, source TEXT, id TEXT, digest TEXT, title TEXT,
    abstract TEXT, body TEXT, language TEXT, keyphrases TEXT);
CREATE INDEX by_id ON records (id, source);
CREATE TABLE inverted_index (folder TEXT, checksum INTEGER, recipe TEXT);
INSERT INTO inverted_index VALUES ('.index-0', 0, 'an earlier release');
INSERT INTO records VALUES (7, 'forum', 'p1', '0', 'Bad gout', '', 'It hurts.', 'en',
    '[{"text": "Bad gout", "score": 0.9, "spans": [[0, 8]], "abbreviation": null, "type": "disease",
    "concept": {"id": "D006073", "name": "Gout", "url": null}, "negated": false}]');
"""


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
    assert (found("fever"), found("gout")) == (["fever"], [])
    archive.remove("panic")
    assert len(list(folder.iterdir())) == 2
    assert not any(b"gout" in data for data in contents(folder).values())
