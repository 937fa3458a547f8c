"""``medkey extract``."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from medkey import writers
from medkey.cli import options
from medkey.cli.output import check_output, open_output
from medkey.cli.reporting import FAILED, report
from medkey.cli.sources import STANDARD, Sources
from medkey.documents import Document
from medkey.errors import UsageError
from medkey.extractor import Extractor
from medkey.readers.formats import SUPPORTED
from medkey.results import Result
from medkey.threads import ONE_THREAD


def extract(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE|FOLDER|- ...",
            help=f"{SUPPORTED}, gzipped or not. By default, standard input.",
            show_default=False,
        ),
    ] = None,
    text: Annotated[
        list[str] | None,
        typer.Option("--text", metavar="TEXT", help="A text itself; may be repeated."),
    ] = None,
    method: options.Method = "auto",
    language: options.Language = "auto",
    top: Annotated[
        int | None,
        typer.Option(metavar="N", help="The most keyphrases for one document; usually 10."),
    ] = None,
    model: options.Model = None,
    jobs: options.Jobs = 1,
    format_name: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="|".join(writers.FORMATS),
            help="By default, what the extension of --output says, or else a table.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write the results to this file."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the parts of each score.")
    ] = False,
    alpha: options.Alpha = None,
    cutoff: options.Cutoff = None,
    glossary: options.Glossary = None,
) -> None:
    """Find the keyphrases of texts, files and folders."""
    if not files and not text:
        if sys.stdin is None or sys.stdin.isatty():
            raise UsageError("nothing to read; give a file, a folder, --text, or piped input")
        files = [STANDARD]
    sources = Sources(files or [])
    output = None if str(output) in (STANDARD, "/dev/stdout") else output
    write = writers.writer_for(format_name, output)
    if output is not None:
        check_output(output, sources)
        if glossary is not None:
            check_output(output, Sources([str(glossary)]))

    os.environ.update(ONE_THREAD | dict(os.environ))
    settings = options.given(alpha=alpha, cutoff=cutoff, glossary=glossary)
    extractor = Extractor(method, language, top, model, explain=explain, settings=settings)
    typed = (Document(body=body, origin="--text") for body in text or ())
    failures = _Failures()
    with (
        closing(extractor.extract_many(chain(typed, sources), jobs)) as results,
        open_output(output) as stream,
    ):
        write(failures.watch(results, stream), stream)
    if failures.seen:
        raise typer.Exit(FAILED)


class _Failures:
    """Reports failed Results as they pass on their way to a writer."""

    seen = False

    def watch(self, results: Iterable[Result], stream: BinaryIO) -> Iterator[Result]:
        on_screen = stream.isatty()
        for result in results:
            if result.error is not None:
                self.seen = True
                report(result.error)
            yield result
            if on_screen:
                stream.flush()
