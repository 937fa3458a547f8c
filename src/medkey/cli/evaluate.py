"""``medkey evaluate``."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

from medkey.cli import options
from medkey.cli.output import check_output, open_output
from medkey.cli.reporting import FAILED, report
from medkey.cli.sources import Sources
from medkey.errors import UsageError
from medkey.extractor import Extractor
from medkey.methods import METHODS
from medkey.threads import ONE_THREAD
from medkey.writers.terminal import printable

FORMATS = ("table", "json")


def evaluate(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE|FOLDER|-...", help="Records with their authors' keywords."),
    ],
    method: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"One of {', '.join(METHODS)}; may be repeated."),
    ] = None,
    model: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="A folder written by 'medkey train'; may be repeated."),
    ] = None,
    predictions: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help='Another tool\'s JSON Lines of "id" and "keyphrases"; may be repeated.',
        ),
    ] = None,
    format_name: Annotated[
        str, typer.Option("--format", metavar="|".join(FORMATS), help="How to print the scores.")
    ] = "table",
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw the comparison as .png, .svg or .pdf."),
    ] = None,
    jobs: options.Jobs = 1,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of the bootstrap.")] = 0,
) -> None:
    """Score methods, models and predictions against authors' keywords.

    Each --method, --model and --predictions is one system. With none, the default method is scored.
    """
    os.environ.update(ONE_THREAD | dict(os.environ))
    from medkey import evaluation
    from medkey.evaluation.plot import check_plot
    from medkey.evaluation.report import notes
    from medkey.evaluation.systems import Loaded, numbered

    if format_name not in FORMATS:
        raise UsageError(f"unknown format {format_name!r}; choose {' or '.join(FORMATS)}")
    sources = Sources(files)
    if plot is not None:
        check_output(plot, sources)
        check_plot(plot)

    named: list[tuple[str, Loaded]] = [(each.method, each) for each in map(Extractor, method or ())]
    named += [(_model_name(folder), Extractor(model=folder)) for folder in model or ()]
    named += [(printable(str(p)), evaluation.Predictions.read(p)) for p in predictions or ()]
    outcome = evaluation.evaluate(sources, numbered(named) or "auto", jobs=jobs, seed=seed)

    with open_output(None) as stream:
        if format_name == "json":
            stream.write(f"{json.dumps(outcome.to_dict(), indent=1)}\n".encode())
        else:
            stream.write(f"{evaluation.format_tables(outcome)}\n".encode())
    for note in notes(outcome):
        report(note)
    if plot is not None:
        evaluation.save_plot(outcome, plot)
    if outcome.errors:
        raise typer.Exit(FAILED)


def _model_name(folder: Path) -> str:
    """A folder that is called after a method must not pass for that method's bundled model."""
    return printable(str(folder)) + (os.sep if str(folder) in METHODS else "")
