"""``medkey trends``."""

from typing import Annotated

import typer

from medkey.cli import options
from medkey.cli.output import check_output, named_file, open_output
from medkey.cli.progress import watched
from medkey.cli.reporting import FAILED, report
from medkey.cli.sources import Sources
from medkey.errors import MedkeyError
from medkey.extractor import Extractor


def trends(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE|FOLDER|- ...", help="Whatever 'medkey extract' reads."),
    ],
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Group by a column, or by year. Dates go by year."),
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", help="The most phrases in each list.")] = 10,
    types: options.Types = None,
    vocabulary: options.Vocabulary = None,
    only_vocabulary: options.OnlyVocabulary = False,
    exclude: options.Exclude = None,
    text_column: options.TextColumn = None,
    method: options.Method = "auto",
    language: options.Language = "auto",
    model: options.Model = None,
    jobs: options.Jobs = 1,
    format_name: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="table|csv|tsv|xlsx|png|svg|pdf",
            help=options.FORMAT_HELP,
        ),
    ] = None,
    output: options.Output = None,
) -> None:
    """List the most frequent and most distinctive keyphrases of a collection."""
    from medkey.trends import find_trends
    from medkey.trends.output import writer_for

    sources = Sources(files, text_column)
    output = named_file(output)
    write = writer_for(format_name, output)
    unwanted = options.excluded(exclude)
    if output is not None:
        check_output(output, sources, vocabulary, *unwanted)
    extractor = Extractor(
        method,
        language,
        None,
        model,
        type=types,
        vocabulary=vocabulary,
        only_vocabulary=only_vocabulary,
        exclude=unwanted,
    )
    with open_output(output) as stream:
        with watched(extractor.extract_many(sources, jobs), sources, stream) as (results, tally):
            found = find_trends(results, by, top)
        if tally.failed == tally.total > 0:
            raise MedkeyError(f"{tally}; nothing was written")
        write(found, stream)
    report(tally)
    if tally.failed:
        raise typer.Exit(FAILED)
