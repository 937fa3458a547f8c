"""``medkey extract``."""

import sys
from itertools import chain
from typing import Annotated

import typer

from medkey import writers
from medkey.cli import options
from medkey.cli.output import check_output, named_file, open_output
from medkey.cli.progress import watched
from medkey.cli.reporting import FAILED, report
from medkey.cli.sources import STANDARD, Sources
from medkey.documents import Document
from medkey.errors import MedkeyError, UsageError
from medkey.extractor import Extractor
from medkey.readers.formats import SUPPORTED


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
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    method: options.Method = "auto",
    language: options.Language = "auto",
    top: Annotated[
        int | None,
        typer.Option(metavar="N", help="The most keyphrases for one document; usually 10."),
    ] = None,
    types: options.Types = None,
    vocabulary: options.Vocabulary = None,
    only_vocabulary: options.OnlyVocabulary = False,
    exclude: options.Exclude = None,
    model: options.Model = None,
    jobs: options.Jobs = 1,
    format_name: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="|".join(writers.FORMATS),
            help=options.FORMAT_HELP,
        ),
    ] = None,
    output: options.Output = None,
    per_keyphrase: Annotated[
        bool,
        typer.Option("--per-keyphrase", help="For CSV, TSV and XLSX: a row for each keyphrase."),
    ] = False,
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
    sources = Sources(files or [], text_column, id_column)
    output = named_file(output)
    write = writers.writer_for(format_name, output, per_keyphrase)
    unwanted = options.excluded(exclude)
    if output is not None:
        check_output(output, sources, glossary, vocabulary, *unwanted)

    settings = options.given(alpha=alpha, cutoff=cutoff, glossary=glossary)
    extractor = Extractor(
        method,
        language,
        top,
        model,
        explain=explain,
        settings=settings,
        type=types,
        vocabulary=vocabulary,
        only_vocabulary=only_vocabulary,
        exclude=unwanted,
    )
    typed = (Document(body=body, origin="--text") for body in text or ())
    found = extractor.extract_many(chain(typed, sources), jobs)
    with (
        open_output(output) as stream,
        watched(found, sources, stream, bool(files) and not stream.isatty()) as (results, tally),
    ):
        write(results, stream)
        if output is not None and output.is_file() and tally.failed == tally.total > 0:
            raise MedkeyError(f"{tally}; {output} was left as it was")
    if tally.total != 1 or output is not None:
        report(tally)
    if tally.failed:
        raise typer.Exit(FAILED)
