"""``medkey index`` and ``medkey remove``."""

from typing import Annotated

import typer

import medkey
from medkey.cli import options
from medkey.cli.progress import watched
from medkey.cli.reporting import FAILED, report
from medkey.cli.sources import Sources
from medkey.errors import UsageError
from medkey.extractor import Extractor

Folder = Annotated[str, typer.Argument(metavar="DIR", help="A folder made by 'medkey index'.")]
WhichSource = Annotated[
    str | None,
    typer.Option(metavar="FILE|NAME", help="The record's source, if several have its id."),
]


def index(
    to: Annotated[str, typer.Option(metavar="DIR", help="An archive, or a new or empty folder.")],
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE|FOLDER|- ...", help="Whatever 'medkey extract' reads."),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Count the files as this one source, not each as its own."
        ),
    ] = None,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="First make the index anew from the stored records.")
    ] = False,
    readmit: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Store the record with this id, though it was removed."),
    ] = None,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    method: options.Method = "auto",
    language: options.Language = "auto",
    model: options.Model = None,
    jobs: options.Jobs = 1,
) -> None:
    """Add posts or articles to an archive that can be searched."""
    if not files and (readmit or not rebuild):
        raise UsageError("nothing to index; give a file, a folder, or - for piped input")
    archive, sources = medkey.Archive(to), Sources(files or [], text_column, id_column)
    if rebuild:
        archive.rebuild()
        report(f"{len(archive):,} indexed again")
    if not files:
        return
    if readmit:
        archive.readmit(readmit)
    extractor = Extractor(method, language, None, model)
    with watched(extractor.extract_many(sources, jobs), sources) as (results, tally):
        changes = archive.add_results(results, source)
    report(changes)
    if tally.failed:
        raise typer.Exit(FAILED)


def remove(
    folder: Folder,
    ids: Annotated[list[str], typer.Argument(metavar="ID ...", help="As 'medkey search' shows.")],
    source: WhichSource = None,
) -> None:
    """Erase records from an archive, and keep them from being indexed again."""
    report(f"{medkey.Archive(folder).remove(ids, source):,} erased")
