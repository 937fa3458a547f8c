"""A batch's progress bar."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import BinaryIO

from medkey.cli.output import check_listener
from medkey.cli.reporting import report
from medkey.cli.sources import Sources
from medkey.results import Result
from medkey.writers.tally import Tally

_PAUSE = 0.1
"""Seconds between moves of the progress bar."""


@contextmanager
def progress_bar(sources: Sources, tally: Tally, wanted: bool) -> Iterator[Callable[[], None]]:
    """A function that moves the bar. There is one only if standard error is a terminal."""
    if not wanted or sys.stderr is None or not sys.stderr.isatty():
        yield lambda: None
        return
    from rich import console, progress

    with progress.Progress(
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.description}"),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=5,
    ) as bar:
        task = bar.add_task(str(tally), total=sources.size())
        yield lambda: bar.update(task, completed=sources.position(), description=str(tally))


def watched(
    results: Iterable[Result], tally: Tally, stream: BinaryIO, move_bar: Callable[[], None]
) -> Iterator[Result]:
    """Count Results on their way to a writer, and report the failed ones."""
    due = 0.0
    for result in results:
        tally.add(result)
        if result.error is not None:
            report(result.error)
        if monotonic() >= due:
            due = monotonic() + _PAUSE
            move_bar()
            check_listener(stream)
        yield result
