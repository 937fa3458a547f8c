"""A batch on its way: its count, its failures and its progress bar."""

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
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
def watched(
    results: Generator[Result, None, None],
    sources: Sources,
    stream: BinaryIO | None = None,
    has_bar: bool = True,
) -> Iterator[tuple[Iterator[Result], Tally]]:
    """The Results of `sources` and their running count. The failed ones are reported.

    Args:
        stream: Where the output goes. The batch stops if that is a pipe and gets closed.
    """
    tally = Tally()

    def counted(move_bar: Callable[[], None]) -> Iterator[Result]:
        due = 0.0
        for result in results:
            tally.add(result)
            if result.error is not None:
                report(result.error)
            if monotonic() >= due:
                due = monotonic() + _PAUSE
                move_bar()
                if stream is not None:
                    check_listener(stream)
            yield result

    with closing(results), _bar(sources, tally, has_bar and not sources.is_typed()) as move_bar:
        yield counted(move_bar), tally


@contextmanager
def _bar(sources: Sources, tally: Tally, wanted: bool) -> Iterator[Callable[[], None]]:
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
