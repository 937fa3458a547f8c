"""Results as the bytes of an output format. Every writer streams."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO, NamedTuple

from medkey.errors import UsageError
from medkey.results import Result
from medkey.writers.jsonl import write_jsonl
from medkey.writers.table import write_table

Writer = Callable[[Iterable[Result], BinaryIO], None]


class Format(NamedTuple):
    """A kind of output, and the extensions that ask for it."""

    write: Writer
    extensions: tuple[str, ...]


FORMATS = {
    "table": Format(write_table, ("", ".txt")),
    "jsonl": Format(write_jsonl, (".jsonl", ".ndjson")),
}


def writer_for(name: str | None, path: Path | None) -> Writer:
    """The writer of the format called `name`, else the one that `path`'s extension asks for."""
    choices = " or ".join(FORMATS)
    if name is not None:
        if name.lower() not in FORMATS:
            raise UsageError(f"unknown format {name!r}; choose {choices}")
        return FORMATS[name.lower()].write
    extension = "" if path is None else path.suffix.lower()
    for kind in FORMATS.values():
        if extension in kind.extensions:
            return kind.write
    raise UsageError(f"no format has the extension {extension}; use .jsonl, or --format {choices}")
