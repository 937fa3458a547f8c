"""What was erased stays erased."""

import sqlite3
from contextlib import closing

import pytest

import medkey
from medkey import Archive, Document, UsageError

ROWS = "id,text\n1,I have gout.\n2,I have asthma.\n"


@pytest.fixture
def add(folder):
    """Writes and indexes a file, and gives the numbers added and left out."""

    def run(name, text):
        (folder.parent / name).write_text(text)
        changes = Archive(folder).add(medkey.read(folder.parent / name))
        return changes.added, changes.barred

    return run


def test_an_erased_record_does_not_return_as_it_is_edited_or_copied(add, folder):
    add("posts.csv", ROWS)
    Archive(folder).remove(1)
    assert add("posts.csv", ROWS) == (0, 1)
    assert add("posts.csv", ROWS.replace("gout", "bad gout")) == (0, 1)
    assert add("copy.csv", ROWS) == (1, 1)
    assert add("copy.csv", ROWS.replace("gout", "worse gout")) == (0, 1)
    Archive(folder).rebuild()
    assert add("posts.csv", ROWS) == (0, 1)
    assert Archive(folder).search("gout") == []


def test_other_peoples_records_are_not_barred(add, folder):
    add("posts.csv", ROWS)
    Archive(folder).remove(1)
    assert add("other.csv", "id,text\n1,I have eczema.\n7,I have gout.\n") == (2, 0)


def test_a_row_without_an_id_does_not_return(add, folder):
    add("posts.csv", "text\nI have gout.\nI have asthma.\n")
    Archive(folder).remove(Archive(folder).search("gout")[0].id)
    assert add("later.csv", "text\nI have eczema.\nI have gout.\n") == (1, 1)


@pytest.mark.parametrize("source", [None, "posts.csv"])
def test_copies_go_with_a_record(add, folder, source):
    add("posts.csv", ROWS)
    add("copy.csv", ROWS)
    assert Archive(folder).like(1) == []
    assert Archive(folder).remove(1, source and folder.parent / source) == 2


def test_the_name_of_a_patients_file_is_erased_too(add, folder):
    add("zorblax.txt", "I have gout.")
    Archive(folder).remove("zorblax.txt")
    assert b"zorblax" not in (folder / "records.sqlite").read_bytes()


def test_a_removal_can_be_repeated_and_taken_back(add, folder):
    add("posts.csv", ROWS)
    archive = Archive(folder)
    assert (archive.remove(1), archive.remove([1, 2])) == (1, 1)
    with pytest.raises(UsageError, match="no record of that source"):
        archive.remove(1, "elsewhere")
    with pytest.raises(UsageError, match="'3' was removed"):
        archive.readmit([2, 3])
    archive.readmit(1)
    assert add("posts.csv", ROWS) == (1, 1)


def test_bytes_are_not_taken_for_ids(archive):
    archive.add([Document("49", body="I have gout.")])
    with pytest.raises(UsageError, match="not bytes"):
        archive.remove(b"1")


def test_a_viewers_write_ahead_log_keeps_no_text(archive, folder):
    with closing(sqlite3.connect(folder / "records.sqlite")) as viewer:
        viewer.executescript("PRAGMA journal_mode = WAL; SELECT count(*) FROM records")
        archive.add([Document("new", body="Zorblax has gout.")])
        archive.remove(["new", "sugar"])
        stored = b"".join(path.read_bytes() for path in folder.glob("records.*"))
    assert b"Zorblax" not in stored
    assert b"Metformin" not in stored
