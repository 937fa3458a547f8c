"""Files and folders as streams of Documents."""

import os
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from medkey import faults
from medkey.documents import Document
from medkey.errors import InputError, MedkeyError, UsageError
from medkey.readers import formats, streams
from medkey.readers.columns import USUAL, Columns

__all__ = ["Columns", "read"]

_HIDDEN = (".", "~$", "__MACOSX")
"""How the names of hidden files, Office's lock files and macOS's copies begin."""

_PAGES = (".html", ".htm")
"""A browser saves such a page's scripts and frames in a folder beside it."""

_NAMES_SHOWN = 3
_SENTENCE_WORDS = 4


def read(
    path: str | os.PathLike[str],
    *,
    text_column: str | Iterable[str] | None = None,
    id_column: str | None = None,
) -> Iterator[Document]:
    """The documents of a file, or of the supported files under a folder, lazily.

    A broken record, or a broken file within a folder, gives a Document with `error` set, and
    reading goes on.

    Args:
        text_column: The column or columns of a table, or fields of a JSON record, that hold the
            text. No other column is then read as text. Other formats ignore it.
        id_column: Likewise, the column of identifiers.

    Raises:
        InputError: While iterating, if the file is missing, unreadable, damaged or unsupported.
    """
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"read takes the path of one file or folder, not {type(path).__name__}")
    if not os.fspath(path):
        raise UsageError("the path is empty")
    if isinstance(path, str) and is_prose(path):
        raise UsageError("read takes a path, and no file has this name; pass a text to extract")
    return _read_path(Path(path), Columns.of(text_column, id_column))


def read_file(path: Path, label: str, columns: Columns = USUAL) -> Iterator[Document]:
    """The documents of one file. Those with no id of their own are named after `label`."""
    with streams.explained(str(path)), path.open("rb") as stream:
        yield from read_stream(stream, str(path), label, columns)


def read_stream(
    stream: BinaryIO, name: str, label: str, columns: Columns = USUAL
) -> Iterator[Document]:
    """The documents of an open file or pipe, which messages call `name`."""
    try:
        with streams.explained(name):
            head, content = streams.unpack(stream)
            document = None
            for document in formats.reader_for(name, head, columns)(content, name):
                if document.id is None:
                    identifier = (document.origin or name).replace(name, label, 1)
                    document = replace(document, id=identifier)
                yield document
            if document is None:
                warnings.warn(f"{name}: there are no records in it", stacklevel=2)
    except (MedkeyError, Warning):
        raise
    except Exception as fault:  # one odd file must not end a run over thousands
        raise InputError(f"{name}: reading failed: {faults.describe(fault)}") from None


def read_files(folder: Path, files: list[Path], columns: Columns = USUAL) -> Iterator[Document]:
    """The documents of `files`, which `supported_files` found under `folder`."""
    if not files:
        raise InputError(f"{folder}: the folder has no {formats.SUPPORTED} files")
    for file in files:
        label = file.relative_to(folder).as_posix()
        yield from keep_going(read_file(file, label, columns), str(file), label)


def supported_files(folder: Path) -> list[Path]:
    """The files to read under `folder`, sorted, less hidden ones. A warning names the others.

    A subfolder that cannot be listed is among them, so that reading it reports the cause.
    """
    found: list[Path] = []
    others: list[Path] = []
    failures: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=failures.append):
        pages = {name.rpartition(".")[0] + "_files" for name in names if name.endswith(_PAGES)}
        folders[:] = [
            name for name in folders if not name.startswith(_HIDDEN) and name not in pages
        ]
        others += filter(os.path.islink, (Path(parent, name) for name in folders))
        for name in names:
            if not name.startswith(_HIDDEN):
                (found if formats.is_supported(name) else others).append(Path(parent, name))
    if others:
        shown = [path.relative_to(folder).as_posix() for path in sorted(others)[:_NAMES_SHOWN]]
        more = f" and {len(others) - len(shown):,} more" if len(others) > len(shown) else ""
        warnings.warn(
            f"{folder}: passed over what is not a supported file: {', '.join(shown)}{more}",
            stacklevel=2,
        )
    return sorted(found + [Path(failure.filename) for failure in failures])


def keep_going(documents: Iterator[Document], name: str, label: str) -> Iterator[Document]:
    """`documents`, ending with a Document that stands for the failure if their file fails."""
    try:
        yield from documents
    except InputError as error:
        yield Document(id=label, origin=name, error=str(error))


def is_folder(path: Path) -> bool:
    """Unlike `Path.is_dir`, false for a path that is too long or forbidden; opening explains."""
    return os.path.isdir(path)  # noqa: PTH112


def is_prose(name: str) -> bool:
    """Whether `name` is a text given where a path belongs, which no message may repeat."""
    return (
        len(name.split(maxsplit=_SENTENCE_WORDS)) >= _SENTENCE_WORDS
        and not formats.is_supported(name)
        and not any(map(os.path.lexists, Path(name).parts[:1]))
    )


def _read_path(path: Path, columns: Columns) -> Iterator[Document]:
    if is_folder(path):
        yield from read_files(path, supported_files(path), columns)
    else:
        yield from read_file(path, path.name, columns)
