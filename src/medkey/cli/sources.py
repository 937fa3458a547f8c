"""The files, folders and standard input that a command is pointed at."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from medkey import readers
from medkey.documents import Document
from medkey.errors import UsageError
from medkey.readers import streams

STANDARD = "-"


class Sources:
    """A command's inputs. Folders are listed at once, so that its output is never among them."""

    def __init__(
        self,
        arguments: Sequence[str],
        text_column: Sequence[str] | None = None,
        id_column: str | None = None,
    ) -> None:
        if "" in arguments:
            raise UsageError("a file's name is empty")
        for number, argument in enumerate(arguments, 1):
            if readers.is_prose(argument):
                raise UsageError(f"input {number} is no file or folder; give a text with --text")
        if STANDARD in arguments and sys.stdin is None:
            raise UsageError("standard input is closed")
        self._columns = readers.Columns.of(text_column, id_column)
        self._passed = 0
        self._stream: BinaryIO | None = None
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
                documents = readers.read_stream(sys.stdin.buffer, name, label, self._columns)
            elif path in self._folders:
                name = label = str(path)
                documents = self._read_folder(path)
            else:
                name = str(path)
                label = path.name if names[path.name] == 1 else name
                documents = self._read_file(path, label)
            yield from readers.keep_going(documents, name, label)

    def includes(self, file: Path) -> bool:
        """Whether `file` is an input, under this or any other name."""
        if not file.is_file():
            return False
        wanted = file.stat()
        for source in self._files():
            with suppress(OSError):
                status = os.fstat(sys.stdin.fileno()) if source is None else source.stat()
                if os.path.samestat(status, wanted):
                    return True
        return False

    def is_typed(self) -> bool:
        """Whether a text is typed at the terminal, where a progress bar would garble it."""
        return None in self._paths and sys.stdin.isatty()

    def size(self) -> int | None:
        """How many bytes there are to read, if that can be known."""
        return None if None in self._paths else sum(map(_size, self._files())) or None

    def position(self) -> int:
        """How many of those have been read."""
        with suppress(OSError, ValueError):  # a pipe; a closed file
            return self._passed + (self._stream.tell() if self._stream else 0)
        return self._passed

    def _files(self) -> Iterator[Path | None]:
        for path in self._paths:
            yield from [None] if path is None else self._folders.get(path, [path])

    def _read_file(self, path: Path, label: str) -> Iterator[Document]:
        try:
            with streams.explained(str(path)), path.open("rb") as self._stream:
                yield from readers.read_stream(self._stream, str(path), label, self._columns)
        finally:
            self._passed += _size(path)

    def _read_folder(self, folder: Path) -> Iterator[Document]:
        if not self._folders[folder]:
            yield from readers.read_files(folder, [])  # which says what is missing
        for file in self._folders[folder]:
            yield from readers.read_files(folder, [file], self._columns)
            self._passed += _size(file)


def _size(file: Path | None) -> int:
    with suppress(OSError):
        return file.stat().st_size if file else 0
    return 0
