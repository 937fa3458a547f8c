"""Where a command's results go."""

import select
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from medkey.cli.sources import STANDARD, Sources
from medkey.errors import UsageError
from medkey.writers import files


def named_file(output: Path | None) -> Path | None:
    """The value of --output, or None where it stands for standard output."""
    return None if str(output) in (STANDARD, "/dev/stdout") else output


def check_output(path: Path, inputs: Sources, *others: object) -> None:
    """Refuse, before any work is done, a path that results must not or cannot go to.

    Args:
        others: The values of options; those that are paths are inputs too.
    """
    files.check_path(path)
    listed = Sources([str(other.absolute()) for other in others if isinstance(other, Path)])
    if inputs.includes(path) or listed.includes(path):
        raise UsageError(files.ALSO_AN_INPUT.format(path))


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that takes the place of `path` only once it is complete."""
    if path is not None:
        with files.open_file(path) as stream:
            yield stream
    elif sys.stdout is None:
        raise UsageError("standard output is closed")
    else:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()


def check_listener(stream: BinaryIO) -> None:
    """Fail if `stream` is a closed pipe. A format that writes last would notice only then."""
    if sys.platform != "win32":
        poll = select.poll()
        with suppress(OSError):  # a buffer has no descriptor
            poll.register(stream, select.POLLERR)
        if any(event & select.POLLERR for _, event in poll.poll(0)):
            raise BrokenPipeError
