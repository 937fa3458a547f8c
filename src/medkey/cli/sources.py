"""The files, folders and standard input that a command is pointed at."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from medkey import readers
from medkey.documents import Document
from medkey.errors import UsageError

STANDARD = "-"


class Sources:
    """A command's inputs. Folders are listed at once, so that its output is never among them."""

    def __init__(self, arguments: Sequence[str]) -> None:
        if "" in arguments:
            raise UsageError("a file's name is empty")
        for number, argument in enumerate(arguments, 1):
            if readers.is_prose(argument):
                raise UsageError(f"input {number} is no file or folder; give a text with --text")
        if STANDARD in arguments and sys.stdin is None:
            raise UsageError("standard input is closed")
        self._paths = [None if argument == STANDARD else Path(argument) for argument in arguments]
        self._folders = {
            path: readers.supported_files(path)
            for path in self._paths
            if path and readers.is_folder(path)
        }

    def __iter__(self) -> Iterator[Document]:
        """Every document in order. A file that fails gives one with `error` set."""
        names = Counter(path.name for path in self._paths if path)
        for path in self._paths:
            if path is None:
                name, label = "standard input", "stdin"
                documents = readers.read_stream(sys.stdin.buffer, name, label)
            elif path in self._folders:
                name = label = str(path)
                documents = readers.read_files(path, self._folders[path])
            else:
                name = str(path)
                label = path.name if names[path.name] == 1 else name
                documents = readers.read_file(path, label)
            yield from readers.keep_going(documents, name, label)

    def includes(self, file: Path) -> bool:
        """Whether `file` is an input, under this or any other name."""
        if not file.is_file():
            return False
        wanted = file.stat()
        for path in self._paths:
            for source in [None] if path is None else self._folders.get(path, [path]):
                with suppress(OSError):
                    status = os.fstat(sys.stdin.fileno()) if source is None else source.stat()
                    if os.path.samestat(status, wanted):
                        return True
        return False
