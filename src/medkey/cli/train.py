"""``medkey train``."""

from typing import Annotated

import typer

from medkey.cli import options
from medkey.cli.reporting import FAILED, report
from medkey.cli.sources import Sources
from medkey.methods import AUTO, LANGUAGES, TRAINABLE

_METHODS = ", ".join(TRAINABLE)


def train(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE|FOLDER|-...", help="Records with keyphrases or spans."),
    ],
    to: Annotated[str, typer.Option(metavar="DIR", help="The folder for the model.")],
    method: Annotated[
        str,
        typer.Option(metavar="NAME", help=f"One of {_METHODS}; auto is article or post."),
    ] = AUTO,
    language: options.Language = AUTO,
    seed: Annotated[
        int, typer.Option(metavar="N", help="The same records and seed give the same model.")
    ] = 0,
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
    """Train a method on your own articles or posts.

    The records need no keywords for kpminer, or for hybrid with --glossary. The paper's taggers are
    crf and the LSTMs; if their training is interrupted, the same command goes on with it.
    """
    from medkey.evaluation.report import counted
    from medkey.training import runner
    from medkey.training.progress import shown_progress

    with shown_progress() as progress:
        records = runner.train(
            Sources(files, text_column, id_column),
            method,
            to=to,
            work=work,
            progress=progress,
            language=language,
            seed=seed,
            glossary=glossary,
            labels=labels,
            without=without,
            unlabelled=unlabelled,
            dictionary=dictionary,
            pos=pos,
            entities=entities,
        )
    for line in (*records.errors, *records.notes()):
        report(line)
    used = counted(records.used, f"{LANGUAGES[records.language]} record")
    report(f"Trained {records.method} on {used}; use it with --model {to}")
    if records.unreadable:
        raise typer.Exit(FAILED)
