"""The file that results go to."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from medkey.errors import MedkeyError, UsageError
from medkey.results import Result

ALSO_AN_INPUT = "{} is also an input; write the results to another file"


def check_path(path: Path) -> None:
    """Refuse, before any work is done, a path that cannot be a file."""
    if path.is_dir():
        raise UsageError(f"{path} is a folder; give the name of a file to write")
    if not path.parent.is_dir():
        raise UsageError(f"cannot write {path}: there is no folder {path.parent}")


@contextmanager
def open_file(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete."""
    from medkey.storage import atomic_file

    opened = False
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            with path.open("wb") as stream:
                opened = True
                yield stream
        else:
            with atomic_file(path) as temporary, temporary.open("wb") as stream:
                opened = True
                yield stream
    except OSError as error:
        if isinstance(error, BrokenPipeError) or not error.strerror or (opened and error.filename):
            raise  # no fault of this file
        raise MedkeyError(f"cannot write {path}: {error.strerror.lower()}") from None


def not_read_from(path: Path, results: Iterable[Result]) -> Iterator[Result]:
    """`results`, as long as no document's origin is in `path`."""

    @lru_cache(maxsize=8)
    def is_path(name: str) -> bool:
        return os.path.isfile(name) and path.samefile(name)  # noqa: PTH113

    for result in results:
        if result.document and any(map(is_path, result.document.possible_files())):
            raise UsageError(ALSO_AN_INPUT.format(path))
        yield result
