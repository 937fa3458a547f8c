"""Where a command's results go."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from medkey.cli.sources import Sources
from medkey.errors import MedkeyError, UsageError


def check_output(path: Path, inputs: Sources) -> None:
    """Refuse, before any work is done, a path that results must not or cannot go to."""
    if path.is_dir():
        raise UsageError(f"{path} is a folder; give the name of a file to write")
    if not path.parent.is_dir():
        raise UsageError(f"cannot write {path}: there is no folder {path.parent}")
    if inputs.includes(path):
        raise UsageError(f"{path} is also an input; write the results to another file")


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that takes the place of `path` only once it is complete."""
    if path is None:
        if sys.stdout is None:
            raise UsageError("standard output is closed")
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    from medkey.storage import atomic_file

    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            with path.open("wb") as stream:
                yield stream
        else:
            with atomic_file(path.resolve()) as temporary, temporary.open("wb") as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise MedkeyError(f"cannot write {path}: {str(error.strerror).lower()}") from None
