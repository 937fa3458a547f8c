"""An archive's folder: a SQLite database of records, and the index that the database names.

A writer builds a new index beside the old one, and one commit of the database switches to it. So
the database's lock and journal are the only ones, and a killed writer has changed nothing.
"""

import os
import shutil
import sqlite3
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from medkey.errors import InputError, MedkeyError, UsageError
from medkey.search import engine
from medkey.search.records import Record

FORMAT = 1
DATABASE = "records.sqlite"
COLUMNS = ", ".join(Record._fields)

_APPLICATION = int.from_bytes(b"mdky")
_INDEX, _WORK = ".index-", ".work-"
_PATIENCE = 60
"""Seconds that a reader waits for a commit, and a commit for the readers."""
_PROBLEMS = {
    sqlite3.SQLITE_BUSY: "is being written by another run: try again when that has ended",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened: permission denied",
    sqlite3.SQLITE_READONLY: "cannot be written: it is read-only",
    sqlite3.SQLITE_FULL: "cannot be written: the disk is full",
    sqlite3.SQLITE_IOERR: "cannot be used: the disk failed or is full",
}

_TABLE = f"(number INTEGER PRIMARY KEY, {', '.join(f'{name} TEXT' for name in Record._fields)})"
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {FORMAT}",
    f"CREATE TABLE records {_TABLE}",
    "CREATE INDEX by_id ON records (id, source)",
    "CREATE TABLE inverted_index (folder TEXT, checksum INTEGER, recipe TEXT)",
    "CREATE TABLE removals (id TEXT, mark TEXT, PRIMARY KEY (id, mark)) WITHOUT ROWID",
)


class Folder:
    """The files of one archive."""

    def __init__(self, path: Path) -> None:
        self.name, self.path = str(path), path.absolute()

    def create(self) -> None:
        """Start an empty archive that only its owner can read, unless there is one."""
        file = self.path / DATABASE
        with self._explained():
            if not file.exists():
                if self.path.exists():
                    self._refuse_other_content()
                self.path.mkdir(0o700, parents=True, exist_ok=True)
                self.path.chmod(0o700)
                with suppress(FileExistsError):
                    file.touch(0o600, exist_ok=False)
            with closing(self._connect()) as database:
                self._lock(database)
                if not _pragma(database, "schema_version"):
                    self._refuse_other_content()
                    for statement in _SCHEMA:
                        database.execute(statement)
                    database.commit()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """The database, which no writer changes until the block ends."""
        with self._explained(), closing(self._connect()) as database:
            database.execute("BEGIN")
            self._check_format(database)
            yield database

    @contextmanager
    def amending(self) -> Iterator[sqlite3.Connection]:
        """The database, for the one writer. Its changes take effect if the block ends well."""
        with self._explained(), closing(self._connect()) as database:
            self._lock(database)
            self._check_format(database)
            if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise self._damaged()
            yield database
            database.commit()

    @contextmanager
    def writing(self) -> Iterator[tuple[sqlite3.Connection, Path]]:
        """The database, with an empty table ``work.staged``, and an empty folder for its index.

        Both take effect if the block ends well.
        """
        with self.amending() as database:
            found = [*self.path.glob(f"{_INDEX}*"), *self.path.glob(f"{_WORK}*")]
            self._delete_unused(database, found)  # what a killed writer left
            work, index = (self.path / (kind + os.urandom(6).hex()) for kind in (_WORK, _INDEX))
            try:
                work.mkdir(0o700)
                index.mkdir(0o700)
                database.execute("ATTACH ? AS work", [os.fsencode(work / "staged.sqlite")])
                database.execute("PRAGMA work.journal_mode = OFF")
                database.execute(f"CREATE TABLE work.staged {_TABLE}")
                yield database, index
                state = index.name, engine.checksum(index), engine.recipe()
                database.execute("DELETE FROM inverted_index")
                database.execute("INSERT INTO inverted_index VALUES (?, ?, ?)", state)
                database.commit()
            finally:
                database.rollback()
                with suppress(sqlite3.OperationalError):  # it was never attached
                    database.execute("DETACH work")
                self._delete_unused(database, [*found, work, index])
            # If another program has switched to a write-ahead log, that keeps the old pages.
            if database.execute("PRAGMA main.wal_checkpoint(TRUNCATE)").fetchone()[0]:
                message = f"another program has {DATABASE} open, which keeps old text: close it"
                warnings.warn(message, stacklevel=2)

    def index(self, database: sqlite3.Connection) -> Path | None:
        """The folder of the index; none before the first commit."""
        row = database.execute("SELECT folder FROM inverted_index").fetchone()
        return self.path / Path(row[0]).name if row else None

    def is_outdated(self, database: sqlite3.Connection) -> bool:
        """Whether other releases of medkey or its libraries made the index."""
        others = "SELECT 1 FROM inverted_index WHERE recipe != ?"
        return database.execute(others, [engine.recipe()]).fetchone() is not None

    def check_index(self, database: sqlite3.Connection, index: Path) -> None:
        """Refuse an index that is not as it was written."""
        (written,) = database.execute("SELECT checksum FROM inverted_index").fetchone()
        if not index.is_dir() or engine.checksum(index) != written:
            raise InputError(
                f"the index of {self.name} is damaged: make it anew from the stored records with"
                f" medkey index --rebuild --to {self.name}"
            )

    def _connect(self) -> sqlite3.Connection:
        file = self.path / DATABASE
        if not file.exists():
            if self.path.exists():
                self._refuse_other_content()
            raise self._missing()
        database = sqlite3.connect(file, timeout=_PATIENCE, isolation_level=None)
        # Deleted text is overwritten, and no text goes to the system's temporary folder.
        database.executescript("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")
        return database

    def _lock(self, database: sqlite3.Connection) -> None:
        """Become the one writer, or fail at once. Readers go on."""
        database.execute("PRAGMA busy_timeout = 0")
        database.execute("BEGIN IMMEDIATE")
        database.execute(f"PRAGMA busy_timeout = {_PATIENCE * 1000}")

    def _check_format(self, database: sqlite3.Connection) -> None:
        if not _pragma(database, "schema_version"):
            self._refuse_other_content()
            raise self._missing()
        if _pragma(database, "application_id") != _APPLICATION:
            raise self._other()
        if (version := _pragma(database, "user_version")) > FORMAT:
            raise InputError(
                f"{self.name} is an archive of format {version}, and this medkey reads up to"
                f" format {FORMAT}: upgrade medkey"
            )

    def _refuse_other_content(self) -> None:
        """For a path that has no records: it must be an empty folder."""
        if not self.path.is_dir():
            raise UsageError(f"{self.name} is a file, and an archive is a folder")
        if {path.name for path in self.path.iterdir()} - {DATABASE, f"{DATABASE}-journal"}:
            raise self._other()

    def _delete_unused(self, database: sqlite3.Connection, folders: Iterable[Path]) -> None:
        for folder in set(folders) - {self.index(database)}:
            shutil.rmtree(folder, ignore_errors=True)
            if folder.exists():  # Windows keeps what a reader has open
                warnings.warn(f"{folder} could not be deleted; the next run tries", stacklevel=2)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """SQLite's own messages may quote a record."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            problem = _PROBLEMS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            raise MedkeyError(f"{self.name} {problem}") if problem else self._damaged() from None
        except shutil.Error:
            raise MedkeyError(f"cannot write to {self.name}; is the disk full?") from None
        except OSError as error:
            if not str(error.filename).startswith(str(self.path)):
                raise
            raise MedkeyError(f"{self.name}: {str(error.strerror).lower()}") from None

    def _missing(self) -> MedkeyError:
        return UsageError(f"there is no archive at {self.name}: make one with medkey index")

    def _other(self) -> MedkeyError:
        if any(self.path.glob(f"{_INDEX}*")):
            return self._damaged()
        return UsageError(
            f"{self.name} holds something else: name an archive, or for a new one an empty folder"
        )

    def _damaged(self) -> MedkeyError:
        return InputError(
            f"{self.name} is a damaged archive ({DATABASE} cannot be read): restore it from a"
            " backup, or index its sources into a new folder"
        )


def _pragma(database: sqlite3.Connection, name: str) -> int:
    return int(database.execute(f"PRAGMA {name}").fetchone()[0])
