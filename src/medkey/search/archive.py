"""The Python interface to an archive."""

import os
import sqlite3
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from numbers import Integral
from pathlib import Path

from medkey import readers
from medkey.arguments import check_extra, whole_number
from medkey.documents import Document
from medkey.errors import UsageError
from medkey.extractor import Extractor
from medkey.methods import AUTO
from medkey.results import Result
from medkey.search import changes, engine
from medkey.search.changes import Changes
from medkey.search.folder import COLUMNS, Folder
from medkey.search.hits import Hit
from medkey.search.question import Question, like, understand
from medkey.search.records import Record
from medkey.search.weights import Settings, weigh

Source = str | os.PathLike[str] | None


class Archive:
    """A folder of posts or articles that can be searched. The first `add` makes it.

    Each call sees the last commit, and nothing needs closing. Any number of threads and processes
    may search while one writes.

    Raises:
        MedkeyError: From any method, if the folder is missing, damaged, of a newer format or not
            an archive, or if another writer has it.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        check_extra("an archive", "search", "tantivy")
        if not isinstance(path, str | os.PathLike) or not os.fspath(path):
            raise UsageError("an Archive takes the path of its folder")
        if isinstance(path, str) and readers.is_prose(path):
            raise UsageError("the archive's folder comes first, and no folder has this name")
        self._folder = Folder(Path(path))
        self._engine: engine.Engine | None = None
        self._renewing = threading.Lock()

    def __repr__(self) -> str:
        return f"Archive({self._folder.name!r})"

    def __reduce__(self) -> tuple[type["Archive"], tuple[Path]]:
        return type(self), (self._folder.path,)

    def __len__(self) -> int:
        with self._folder.reading() as database:
            return int(database.execute("SELECT count(*) FROM records").fetchone()[0])

    def add(
        self,
        items: Iterable[str | Document | None],
        source: Source = None,
        *,
        extractor: Extractor | None = None,
        jobs: int = 1,
    ) -> Changes:
        """Store texts with their keyphrases, in place of those with the same id and source.

        All are committed at once, or none. A warning counts those that failed.

        Args:
            items: Texts or Documents, such as ``medkey.read(path)``.
            source: A name for where they come from; by default, the path of each one's file.
        """
        with closing((extractor or Extractor()).extract_many(items, jobs)) as results:
            done = self.add_results(results, source)
        if failed := done.unreadable + done.refused:
            warnings.warn(f"{done}; the first problem: {failed[0]}", stacklevel=2)
        return done

    def add_results(self, results: Iterable[Result], source: Source = None) -> Changes:
        """`add`, for what `extract_many` has given already. It warns of nothing."""
        self._folder.create()
        self._renew()
        self._engine = None
        return changes.add(self._folder, results, _name(source))

    def remove(self, ids: str | int | Iterable[str | int], source: Source = None) -> int:
        """Erase records from every file of the folder, and return how many there were.

        This rewrites the archive, so name all the ids at once. If one is unknown, or belongs to
        several sources and `source` is not given, nothing is erased. From then on `add` leaves
        these records out.
        """
        self._engine = None
        return changes.rewrite(self._folder, _ids(ids), _name(source))

    def readmit(self, ids: str | int | Iterable[str | int]) -> None:
        """Let `add` store the records with these ids again, after `remove`."""
        changes.readmit(self._folder, _ids(ids))

    def rebuild(self) -> None:
        """Make the index anew from the stored records."""
        self.remove([])

    def search(self, question: str, top: int = 10, language: str = AUTO) -> list[Hit]:
        """The records that suit a question best, best first."""
        return self.rank(understand(question, language), top)

    def like(self, id: str | int, top: int = 10, source: Source = None) -> list[Hit]:
        """The records that are most like the one with this id, which is not among them."""
        top = whole_number("top", top)
        with self._searching() as (database, index):
            own = changes.numbers_of(database, str(id), _name(source))
            record = _record(database, own[0])
            question = like(record.document.text, record.language, record.phrases())
            return _hits(database, index, question, top, Settings(), own)

    def rank(self, question: Question, top: int, settings: Settings = Settings()) -> list[Hit]:  # noqa: B008
        """`search`, for a question that was read already, and with any settings."""
        top = whole_number("top", top)
        with self._searching() as (database, index):
            return _hits(database, index, question, top, settings, [])

    def _renew(self) -> None:
        with self._renewing:  # other threads wait, where they would be second writers
            with self._folder.reading() as database:
                outdated = self._folder.is_outdated(database)
            if outdated:
                message = f"{self._folder.name} was indexed by another release; indexing it again"
                warnings.warn(message, stacklevel=2)
                self.rebuild()

    @contextmanager
    def _searching(self) -> Iterator[tuple[sqlite3.Connection, engine.Engine | None]]:
        """The records and their index, of one commit."""
        folder, opened = self._folder, self._engine
        with folder.reading() as database:
            if not folder.is_outdated(database):
                index = folder.index(database)
                if index and (opened is None or opened.folder != index):
                    folder.check_index(database, index)
                    self._engine = opened = engine.Engine(index)
                yield database, opened if index else None
                return
        self._renew()
        with self._searching() as renewed:
            yield renewed


def _hits(
    database: sqlite3.Connection,
    index: engine.Engine | None,
    question: Question,
    top: int,
    settings: Settings,
    unwanted: list[int],
) -> list[Hit]:
    if index is None:
        return []
    weights = weigh(question, index.respell, settings)
    best = [hit for hit in index.best(weights, top + len(unwanted)) if hit[0] not in unwanted]
    return [Hit(_record(database, number), score, weights.terms) for number, score in best[:top]]


def _record(database: sqlite3.Connection, number: int) -> Record:
    row = database.execute(f"SELECT {COLUMNS} FROM records WHERE number = ?", [number]).fetchone()
    if row is None or not (record := Record(*row)).is_whole():
        raise sqlite3.DatabaseError  # which the folder explains as damage
    return record


def _ids(ids: object) -> list[str]:
    """Bytes would be taken for the ids that their codes are."""
    listed = list(ids) if isinstance(ids, Iterable) and not isinstance(ids, str | bytes) else [ids]
    for each in listed:
        if isinstance(each, bool) or not isinstance(each, str | Integral):
            raise UsageError(f"an id must be a str or an int, not {type(each).__name__}")
    return list(map(str, listed))


def _name(source: Source) -> str | None:
    if not isinstance(source, str | os.PathLike | None):
        raise UsageError(f"source must be a name or a path, not {type(source).__name__}")
    return None if source is None else os.fspath(source)
