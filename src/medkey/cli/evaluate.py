"""``medkey evaluate``."""

import json
import os
from pathlib import Path
from typing import Annotated, Any

import typer

from medkey.cli import options
from medkey.cli.output import check_output, open_output
from medkey.cli.reporting import FAILED, report
from medkey.cli.sources import Sources
from medkey.errors import UsageError
from medkey.extractor import Extractor
from medkey.methods import AUTO, METHODS
from medkey.writers.terminal import printable

FORMATS = ("table", "json")


def evaluate(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE|FOLDER|-...", help="Records with keyphrases or spans."),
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
    language: options.Language = AUTO,
    jobs: options.Jobs = 1,
    seed: Annotated[
        int, typer.Option(metavar="N", help="The seed of the bootstrap, or of splits and training.")
    ] = 0,
    folds: Annotated[
        int | None,
        typer.Option(metavar="K", help="Cross-validate: train and test each method on K folds."),
    ] = None,
    ablate: Annotated[
        bool, typer.Option("--ablate", help="Train a tagger (lstm) without each feature in turn.")
    ] = False,
    seeds: Annotated[
        int | None, typer.Option(metavar="N", help="For --ablate: how many splits; 5 by default.")
    ] = None,
    glossary: options.Glossary = None,
    labels: options.Labels = None,
    without: options.Without = None,
    unlabelled: options.Unlabelled = None,
    dictionary: options.Dictionary = None,
    pos: options.Pos = None,
    entities: options.Entities = None,
    work: options.Work = None,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
) -> None:
    """Score methods, models and predictions against keyphrases that people chose.

    Each --method, --model and --predictions is one system. With none, the default method is scored.

    --folds and --ablate train on the records too, and take the options of 'medkey train'. If they
    are interrupted, the same command goes on.
    """
    if format_name not in FORMATS:
        raise UsageError(f"unknown format {format_name!r}; choose {' or '.join(FORMATS)}")
    if seeds is not None and not ablate:
        raise UsageError("--seeds is for --ablate")
    sources = Sources(files, text_column, id_column)
    common: dict[str, Any] = {"language": language, "jobs": jobs, "seed": seed}
    training = options.given(
        glossary=glossary,
        labels=labels,
        without=without,
        unlabelled=unlabelled,
        dictionary=dictionary,
        pos=pos,
        entities=entities,
        work=work,
    )
    if folds is None and not ablate:
        if training:
            raise UsageError(f"--{next(iter(training))} is for training: add --folds or --ablate")
        _score(sources, method or [], model or [], predictions or [], plot, format_name, common)
        return
    if stray := options.given(model=model, predictions=predictions, plot=plot):
        raise UsageError(f"--{next(iter(stray))} does not go with --folds or --ablate")
    if ablate and (folds is not None or len(method or ()) > 1):
        raise UsageError("--ablate takes one method, and --seeds in place of --folds")
    _experiment(
        sources, method or [], folds, format_name, common | training | options.given(seeds=seeds)
    )


def _score(
    sources: Sources,
    methods: list[str],
    models: list[Path],
    predictions: list[Path],
    plot: Path | None,
    format_name: str,
    arguments: dict[str, Any],
) -> None:
    from medkey import evaluation
    from medkey.evaluation.plot import check_plot
    from medkey.evaluation.report import notes
    from medkey.evaluation.systems import Loaded, numbered

    if plot is not None:
        check_output(plot, sources)
        check_plot(plot)
    language = arguments["language"]
    named: list[tuple[str, Loaded]] = [(name, Extractor(name, language)) for name in methods]
    named += [(_model_name(each), Extractor(language=language, model=each)) for each in models]
    named += [(printable(str(p)), evaluation.Predictions.read(p)) for p in predictions]
    outcome = evaluation.evaluate(sources, numbered(named) or AUTO, **arguments)
    _show(format_name, outcome.to_dict(), evaluation.format_tables(outcome), notes(outcome))
    if plot is not None:
        evaluation.save_plot(outcome, plot)
    if outcome.errors:
        raise typer.Exit(FAILED)


def _experiment(
    sources: Sources,
    methods: list[str],
    folds: int | None,
    format_name: str,
    arguments: dict[str, Any],
) -> None:
    from medkey.training import experiments
    from medkey.training.experiments.report import notes
    from medkey.training.progress import shown_progress

    with shown_progress() as progress:
        arguments = arguments | {"progress": progress}
        if folds is None:
            outcome = experiments.ablate(sources, methods[0] if methods else "lstm", **arguments)
        else:
            outcome = experiments.cross_validate(sources, methods or AUTO, folds, **arguments)
    _show(format_name, outcome.to_dict(), experiments.format_experiment(outcome), notes(outcome))
    if outcome.records.unreadable or any(outcome.failed.values()):
        raise typer.Exit(FAILED)


def _show(format_name: str, figures: dict[str, Any], tables: str, notes: list[str]) -> None:
    text = json.dumps(figures, indent=1) if format_name == "json" else tables
    with open_output(None) as stream:
        stream.write(f"{text}\n".encode())
    for note in notes:
        report(note)


def _model_name(folder: Path) -> str:
    """A folder that is called after a method must not pass for that method's bundled model."""
    return printable(str(folder)) + (os.sep if str(folder) in METHODS else "")
