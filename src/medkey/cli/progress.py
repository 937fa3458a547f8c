"""A batch's progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from medkey.cli.sources import Sources
from medkey.writers.tally import Tally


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
