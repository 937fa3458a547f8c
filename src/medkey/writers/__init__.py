"""Results as the bytes of an output format. No writer's memory grows with their number."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from medkey.errors import UsageError
from medkey.results import Result
from medkey.writers import files
from medkey.writers.terminal import Screen

__all__ = ["FORMATS", "Writer", "write", "writer_for"]

Writer = Callable[[Iterable[Result], BinaryIO], None]


class Format(NamedTuple):
    """A kind of output.

    Attributes:
        module: The module of this package that has ``write_<name>(results, stream)``.
        has_rows: Whether that function also takes a `rows.Layout`.
    """

    module: str
    extensions: tuple[str, ...]
    media: str
    has_rows: bool = False
    binary: bool = False


FORMATS = {
    "table": Format("table", ("", ".txt"), "text/plain"),
    "jsonl": Format("jsonl", (".jsonl", ".ndjson"), "application/x-ndjson"),
    "csv": Format("delimited", (".csv",), "text/csv", has_rows=True),
    "tsv": Format("delimited", (".tsv", ".tab"), "text/tab-separated-values", has_rows=True),
    "xlsx": Format(
        "xlsx",
        (".xlsx",),
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        has_rows=True,
        binary=True,
    ),
    "ris": Format("ris", (".ris",), "application/x-research-info-systems"),
    "bibtex": Format("bibtex", (".bib", ".bibtex"), "application/x-bibtex"),
    "html": Format("html", (".html", ".htm"), "text/html"),
}


def write(
    results: Result | Iterable[Result],
    path: str | PathLike[str],
    *,
    format: str | None = None,
    per_keyphrase: bool = False,
) -> None:
    """Write Results to a file, which replaces `path` only once it is complete.

    Args:
        format: "table", "jsonl", "csv", "tsv", "xlsx", "ris", "bibtex" or "html". By default, what
            the extension of `path` says.
        per_keyphrase: For CSV, TSV and XLSX, a row for each keyphrase and not for each document.

    Raises:
        UsageError: An argument is wrong, or the documents were read from `path`.
        MedkeyError: The file cannot be written.
    """
    if not isinstance(path, str | PathLike):
        raise UsageError(f"write takes the results and then a path, not {type(path).__name__}")
    file = Path(path)
    files.check_path(file)
    writer = writer_for(format, file, per_keyphrase)
    given = checked(results, "write")
    with files.open_file(file) as stream:
        writer(files.not_read_from(file, given) if file.exists() else given, stream)


def writer_for(name: str | None, path: Path | None, per_keyphrase: bool = False) -> Writer:
    """The writer of the format called `name`, else the one that `path`'s extension asks for."""
    name = format_name(name, path, FORMATS)
    kind = FORMATS[name]
    if per_keyphrase and not kind.has_rows:
        tabular = ", ".join(other for other in FORMATS if FORMATS[other].has_rows)
        raise UsageError(f"a row per keyphrase needs one of the formats {tabular}, not {name}")
    writer = getattr(import_module(f"{__name__}.{kind.module}"), f"write_{name}")
    if per_keyphrase:
        from medkey.writers import rows

        writer = partial(writer, layout=rows.per_keyphrase)
    return lambda results, stream: writer(results, shown_safely(stream, name, kind))


def shown_safely(stream: BinaryIO, name: str, kind: Format) -> BinaryIO:
    """`stream`; or, if it is a terminal, one that obeys nothing that is written to it."""
    if not stream.isatty():
        return stream
    if kind.binary:
        raise UsageError(f"{name} cannot be shown in a terminal; give -o FILE.{name}")
    return cast("BinaryIO", Screen(stream))


def format_name(name: str | None, path: Path | None, formats: Mapping[str, Format]) -> str:
    """The one of `formats` that is called `name`, else the one that `path`'s extension asks for."""
    if name is not None:
        if (name := str(name).lower()) not in formats:
            raise UsageError(f"unknown format {name!r}; choose {', '.join(formats)}")
        return name
    extension = "" if path is None else path.suffix.lower()
    for known, kind in formats.items():
        if extension in kind.extensions:
            return known
    usual = ", ".join(kind.extensions[0] for kind in formats.values() if kind.extensions[0])
    raise UsageError(f"no format has the extension {extension}; use {usual}, or name the format")


def checked(results: object, caller: str) -> Iterator[Result]:
    """One Result or many, as a stream."""
    many = isinstance(results, Iterable) and not isinstance(results, Result | str)
    for result in cast("Iterable[object]", results) if many else [results]:
        if not isinstance(result, Result):
            raise UsageError(f"{caller} takes Results, not {type(result).__name__}; extract first")
        yield result
