"""The ``medkey`` command.

Every command's module is imported on each run, so each imports its heavy parts inside its function.
"""

import gc
import os
import signal
import sys
from typing import Annotated

import typer

import medkey
from medkey.cli.evaluate import evaluate
from medkey.cli.extract import extract
from medkey.cli.index import index, remove
from medkey.cli.query import query
from medkey.cli.reporting import ReportingGroup
from medkey.cli.search import search
from medkey.cli.serve import serve
from medkey.cli.train import train
from medkey.cli.trends import trends
from medkey.threads import ONE_THREAD

_YOUNG_OBJECTS = 50_000
"""More than a batch makes. They form no cycles, so searching them for garbage is time lost."""

app = typer.Typer(
    name="medkey",
    cls=ReportingGroup,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    pretty_exceptions_show_locals=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

app.command()(extract)
app.command()(serve)
app.command()(trends)
app.command()(query)
app.command()(index)
app.command()(search)
app.command()(remove)
app.command()(train)
app.command()(evaluate)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"medkey {medkey.__version__}")
        raise typer.Exit


@app.callback()
def _medkey(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find the keyphrases of medical text, offline."""
    os.environ.update(ONE_THREAD | dict(os.environ))


def main() -> None:
    """Run the command. Being terminated unwinds it, so no temporary file or worker is left."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.unraisablehook = lambda _: None  # an archive cut short would complain again as it goes
    gc.set_threshold(_YOUNG_OBJECTS)
    app(prog_name="medkey")
