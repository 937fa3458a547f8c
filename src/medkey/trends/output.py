"""The formats that Trends are written in."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from medkey import writers
from medkey.errors import UsageError
from medkey.trends import tables
from medkey.trends.results import Trends
from medkey.writers import figures, files
from medkey.writers.delimited import write_rows

_DELIMITERS = {"csv": ",", "tsv": "\t"}
FORMATS = {name: writers.FORMATS[name] for name in ("table", *_DELIMITERS, "xlsx")} | {
    extension[1:]: writers.Format("figures", (extension,), media="", binary=True)
    for extension in figures.EXTENSIONS
}


def write(trends: Trends, path: str | PathLike[str], name: str | None) -> None:
    """See `Trends.write`."""
    if not isinstance(path, str | PathLike):
        raise UsageError(f"write takes a path, not {type(path).__name__}")
    file = Path(path)
    files.check_path(file)
    writer = writer_for(name, file)
    with files.open_file(file) as stream:
        writer(trends, stream)


def writer_for(name: str | None, path: Path | None) -> Callable[[Trends, BinaryIO], None]:
    """The writer of the format called `name`, else the one that `path`'s extension asks for."""
    name = writers.format_name(name, path, FORMATS)
    if FORMATS[name].module == "figures":
        figures.figure_class()  # fail before the work

    def write_trends(trends: Trends, stream: BinaryIO) -> None:
        stream = writers.shown_safely(stream, name, FORMATS[name])
        if name in _DELIMITERS:
            write_rows(tables.as_rows(trends), stream, _DELIMITERS[name])
        elif name == "xlsx":
            from medkey.writers.xlsx import write_book

            write_book(tables.as_rows(trends), stream)
        elif name == "table":
            stream.write(tables.as_text(trends).encode())
        else:
            from medkey.trends import plot

            plot.save(trends, stream, name)

    return write_trends
