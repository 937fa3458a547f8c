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
from medkey.search.records import Record, Recorder, real_file, storable

_STAGE = f"INSERT OR IGNORE INTO staged ({COLUMNS}) VALUES ({', '.join('?' * len(Record._fields))})"
_SOURCES_SHOWN = 3


@dataclass
class Changes:
    """What one run of indexing did.

    Attributes:
        added, replaced, unchanged: Numbers of records.
        repeated: How many ids stand for several texts of one source. All of the texts are stored.
        refused: Why extraction refused each record that is stored without keyphrases.
        unreadable: Why each record or file that is not stored could not be read.
    """

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    repeated: int = 0
    refused: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        notes = {
            "stored without keyphrases": len(self.refused),
            "unreadable and not stored": len(self.unreadable),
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
        database.executemany(_STAGE, _records(results, Recorder(source), changes))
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
        gone = {number for each in without for number in numbers_of(database, each, source)}
        database.execute("CREATE TABLE work.stale (number INTEGER PRIMARY KEY)")
        database.executemany("INSERT INTO stale VALUES (?)", zip(gone))
        database.execute("INSERT INTO staged SELECT * FROM records WHERE number NOT IN stale")
        engine.update(index, (), _entries(database, 0))
        database.execute("DELETE FROM records")
        _unstage(database, 0)
    return len(gone)


def numbers_of(database: sqlite3.Connection, identifier: str, source: str | None) -> list[int]:
    """The records with an id. `source` is a name or a path, and is needed if several have it."""
    found = "SELECT number, source FROM records WHERE id = ? ORDER BY number"
    rows = database.execute(found, [storable(identifier)]).fetchall()
    if source is not None:
        names = (storable(source), storable(real_file(source) or os.path.realpath(source)))
        rows = [row for row in rows if row[1] in names]
    if not rows:
        raise UsageError(f"no record{' of that source' * bool(source)} has the id {identifier!r}")
    if len(sources := sorted({row[1] for row in rows})) > 1:
        shown = ", ".join(map(repr, sources[:_SOURCES_SHOWN]))
        raise UsageError(
            f"{len(sources)} sources have the id {identifier!r}: name the source, such as {shown}"
        )
    return [number for number, _ in rows]


def _records(results: Iterable[Result], record: Recorder, changes: Changes) -> Iterator[Record]:
    for result in results:
        if not isinstance(result, Result) or result.document is None:
            raise UsageError("add_results takes what extract_many gives; for texts, use add")
        if result.document.error is not None:
            changes.unreadable.append(result.document.error)
            continue
        if result.error is not None:
            changes.refused.append(result.error)
        yield record(result.document, result)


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
