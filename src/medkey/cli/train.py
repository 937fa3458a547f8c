"""``medkey train``."""

from typing import Annotated

import typer

from medkey.cli import options
from medkey.cli.reporting import FAILED, report
from medkey.cli.sources import Sources
from medkey.methods import DEFAULT


def train(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE|FOLDER|-...", help="Records with their authors' keywords."),
    ],
    to: Annotated[str, typer.Option(metavar="DIR", help="The folder for the model.")],
    method: Annotated[
        str, typer.Option(metavar="NAME", help="One of article, hybrid, kpminer, kea.")
    ] = DEFAULT,
    seed: Annotated[
        int, typer.Option(metavar="N", help="The same records and seed give the same model.")
    ] = 0,
    glossary: options.Glossary = None,
) -> None:
    """Adapt a method to your own articles.

    The records need no keywords for kpminer, or for hybrid with --glossary.
    """
    from medkey.evaluation.report import counted
    from medkey.training import runner
    from medkey.training.progress import shown_progress

    with shown_progress() as progress:
        records = runner.train(
            Sources(files), method, to=to, seed=seed, glossary=glossary, progress=progress
        )
    for line in (*records.errors, *(f"Left out {kind}." for kind in records.left_out())):
        report(line)
    report(f"Trained {method} on {counted(records.used, 'record')}; use it with --model {to}")
    if records.unreadable:
        raise typer.Exit(FAILED)
