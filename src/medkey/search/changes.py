"""Adding, replacing and erasing an archive's records."""

import os
import shutil
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from medkey.documents import Document
from medkey.errors import UsageError
from medkey.results import Result
from medkey.search import engine
from medkey.search.folder import COLUMNS, Folder
from medkey.search.records import Record, Recorder, storable
from medkey.search.removals import Removals

_STAGE = f"INSERT OR IGNORE INTO staged ({COLUMNS}) VALUES ({', '.join('?' * len(Record._fields))})"
_SOURCES_SHOWN = 3


@dataclass
class Changes:
    """What one run of indexing did.

    Attributes:
        added, replaced, unchanged: Numbers of records.
        repeated: How many ids stand for several texts of one source. All of the texts are stored.
        barred: How many were left out because they had been removed.
        refused: Why extraction refused each record that is stored without keyphrases.
        unreadable: Why each record or file that is not stored could not be read.
    """

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    repeated: int = 0
    barred: int = 0
    refused: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        notes = {
            "stored without keyphrases": len(self.refused),
            "unreadable and not stored": len(self.unreadable),
            "removed earlier and left out": self.barred,
            "with an id that stands for several texts, all stored": self.repeated,
        }
        counts = f"{self.added:,} added, {self.replaced:,} replaced, {self.unchanged:,} unchanged"
        return counts + "".join(f"; {count:,} {note}" for note, count in notes.items() if count)


def add(folder: Folder, results: Iterable[Result], source: str | None) -> Changes:
    """Store Results in one commit. They wait in a table on disk, so memory does not grow."""
    changes = Changes()
    with folder.writing() as (database, index):
        if old := folder.index(database):
            folder.check_index(database, old)
            shutil.copytree(old, index, dirs_exist_ok=True)
        database.execute("CREATE UNIQUE INDEX work.once ON staged (id, source, digest)")
        database.executemany(_STAGE, _records(results, Recorder(source), database, changes))
        _follow_moves(database)
        _reconcile(database, changes)
        (last,) = database.execute("SELECT coalesce(max(number), 0) FROM records").fetchone()
        stale = (number for (number,) in database.execute("SELECT number FROM stale"))
        engine.update(index, stale, _entries(database, last))
        database.execute("DELETE FROM records WHERE number IN stale")
        database.execute(
            "UPDATE OR ROLLBACK records SET source = (SELECT new FROM moves WHERE old = source)"
            " WHERE source IN (SELECT old FROM moves)"
        )
        _unstage(database, last)
    return changes


def rewrite(folder: Folder, without: Sequence[str] = (), source: str | None = None) -> int:
    """Write the records and the index anew, less the records with some ids; return their number.

    Deleting would only hide them. tantivy keeps a deleted record's terms until it happens to merge
    their segment, and SQLite leaves copies of rows in the pages that it has moved them from.
    """
    with folder.writing() as (database, index):
        removals, gone = Removals(database), set[int]()
        for each in without:
            numbers = _numbers(database, each, source)
            if not numbers and not removals.knows(storable(each), _source_names(source)):
                raise _unknown(each, source)
            gone.update(numbers)
        database.execute("CREATE TABLE work.stale (number INTEGER PRIMARY KEY)")
        database.executemany("INSERT INTO stale VALUES (?)", zip(gone))
        erased = "SELECT id, source, digest FROM records WHERE number IN stale"
        for identity in database.execute(erased).fetchall():
            removals.mark(*identity)
        database.execute("INSERT INTO staged SELECT * FROM records WHERE number NOT IN stale")
        engine.update(index, (), _entries(database, 0))
        database.execute("DELETE FROM records")
        _unstage(database, 0)
    return len(gone)


def readmit(folder: Folder, ids: Sequence[str]) -> None:
    """Let some erased ids be indexed again."""
    with folder.amending() as database:
        removals = Removals(database)
        for each in dict.fromkeys(ids):
            if not removals.knows(storable(each)):
                raise UsageError(f"no record with the id {each!r} was removed")
            removals.lift(storable(each))


def numbers_of(database: sqlite3.Connection, identifier: str, source: str | None) -> list[int]:
    """The records with an id, and their copies in other sources.

    `source` is a name or a path, and is needed if the id stands for other texts in several.
    """
    if numbers := _numbers(database, identifier, source):
        return numbers
    raise _unknown(identifier, source)


def _numbers(database: sqlite3.Connection, identifier: str, source: str | None) -> list[int]:
    found = "SELECT number, source, digest FROM records WHERE id = ? ORDER BY number"
    rows, names = database.execute(found, [storable(identifier)]).fetchall(), _source_names(source)
    texts: dict[str, set[str]] = {}
    for _, own, digest in rows:
        if names is None or own in names:
            texts.setdefault(own, set()).add(digest)
    digests = set[str]().union(*texts.values())
    if any(own != digests for own in texts.values()):
        shown = ", ".join(map(repr, sorted(texts)[:_SOURCES_SHOWN]))
        raise UsageError(
            f"{len(texts)} sources have the id {identifier!r}: name the source, such as {shown}"
        )
    return [number for number, _, digest in rows if digest in digests]


def _source_names(source: str | None) -> tuple[str, ...] | None:
    """What a name or a path may be stored as."""
    return None if source is None else (storable(source), storable(os.path.realpath(source)))


def _unknown(identifier: str, source: str | None) -> UsageError:
    return UsageError(f"no record{' of that source' * bool(source)} has the id {identifier!r}")


def _records(
    results: Iterable[Result], recorder: Recorder, database: sqlite3.Connection, changes: Changes
) -> Iterator[Record]:
    removals = Removals(database)
    for result in results:
        if not isinstance(result, Result) or result.document is None:
            raise UsageError("add_results takes what extract_many gives; for texts, use add")
        if result.document.error is not None:
            changes.unreadable.append(result.document.error)
            continue
        if removals.bars(record := recorder(result.document, result)):
            changes.barred += 1
            continue
        if result.error is not None:
            changes.refused.append(result.error)
        yield record


def _follow_moves(database: sqlite3.Connection) -> None:
    """Fill ``moves``: a file that is gone has moved to the source that has most of its records."""
    database.execute("CREATE TABLE work.moves (old TEXT PRIMARY KEY, new TEXT)")
    sizes = Counter(source for (source,) in database.execute("SELECT source FROM records"))
    gone = [name for name in sizes if Path(name).is_absolute() and not os.path.lexists(name)]
    if not gone:
        return
    database.executemany("INSERT INTO moves VALUES (?, NULL)", zip(gone))
    database.execute("CREATE INDEX work.by_text ON staged (digest, id)")
    shared = database.execute(
        "SELECT r.source, s.source FROM records r CROSS JOIN staged s INDEXED BY by_text"
        " USING (digest, id) WHERE r.source IN (SELECT old FROM moves)"
    )
    moves = {old: new for (old, new), count in Counter(shared).items() if 2 * count > sizes[old]}
    database.execute("DELETE FROM moves")
    database.executemany("INSERT INTO moves VALUES (?, ?)", moves.items())


def _reconcile(database: sqlite3.Connection, changes: Changes) -> None:
    """Fill ``stale`` with the records that are replaced, and unstage those that are unchanged."""

    def count(rows: str) -> int:
        return int(database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0])

    changes.repeated = count("(SELECT 1 FROM staged GROUP BY id, source HAVING count(*) > 1)")
    database.execute(
        """CREATE TABLE work.pairs AS
        SELECT r.number AS stored, (
            SELECT s.number FROM staged s
            WHERE (s.id, s.source, s.digest) = (r.id, coalesce(m.new, r.source), r.digest)
            AND (s.language, s.keyphrases) = (r.language, r.keyphrases)
        ) AS same
        FROM records r LEFT JOIN moves m ON m.old = r.source
        WHERE r.id IN (SELECT id FROM staged) AND EXISTS (
            SELECT 1 FROM staged s WHERE (s.id, s.source) = (r.id, coalesce(m.new, r.source))
        )"""
    )
    database.execute(
        "CREATE TABLE work.stale AS SELECT stored AS number FROM pairs WHERE stored NOT IN"
        " (SELECT min(stored) FROM pairs WHERE same NOTNULL GROUP BY same)"
    )
    same = "DELETE FROM staged WHERE number IN (SELECT same FROM pairs)"
    changes.unchanged = database.execute(same).rowcount
    changes.replaced = count("stale")
    changes.added = max(count("staged") - changes.replaced, 0)


def _entries(database: sqlite3.Connection, after: int) -> Iterator[engine.Entry]:
    rows = database.execute("SELECT number, language, title, abstract, body FROM staged")
    for number, language, title, abstract, body in rows:
        yield after + number, language, Document(None, title, abstract, body).text


def _unstage(database: sqlite3.Connection, after: int) -> None:
    # OR ROLLBACK spares the statement a journal of its own, which would be kept in memory.
    database.execute(
        f"INSERT OR ROLLBACK INTO records SELECT number + ?, {COLUMNS} FROM staged", [after]
    )
