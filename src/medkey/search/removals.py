"""The marks that keep erased records from coming back with their source's next run.

A mark is made of hashes, so it spells out no id, file name or text.
"""

import hashlib
import sqlite3
from collections.abc import Iterable

from medkey.search.records import Record


class Removals:
    """The table ``removals`` of an archive that is being written."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._any = database.execute("SELECT 1 FROM removals").fetchone() is not None

    def mark(self, identifier: str, source: str, digest: str) -> None:
        """Bar an id from a source, and that id with one text from every source."""
        rows = [(_hash(identifier), each) for each in _marks(identifier, source, digest)]
        self._database.executemany("INSERT OR IGNORE INTO removals VALUES (?, ?)", rows)
        self._any = True

    def bars(self, record: Record) -> bool:
        """Whether a record was erased. If so, its new source or its edited text is marked too."""
        if not self._any:
            return False
        identity = record.id, record.source, record.digest
        if barred := not self._of(record.id).isdisjoint(_marks(*identity)):
            self.mark(*identity)
        return barred

    def knows(self, identifier: str, sources: Iterable[str] | None = None) -> bool:
        """Whether an id was erased from one of some sources, or from any."""
        marks = self._of(identifier)
        if sources is None:
            return bool(marks)
        return any(_hash(identifier, "source", source) in marks for source in sources)

    def lift(self, identifier: str) -> None:
        """Let an id be indexed again, from any source."""
        self._database.execute("DELETE FROM removals WHERE id = ?", [_hash(identifier)])

    def _of(self, identifier: str) -> set[str]:
        rows = self._database.execute("SELECT mark FROM removals WHERE id = ?", [_hash(identifier)])
        return {mark for (mark,) in rows}


def _marks(identifier: str, source: str, digest: str) -> tuple[str, str]:
    return _hash(identifier, "source", source), _hash(identifier, "digest", digest)


def _hash(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()
