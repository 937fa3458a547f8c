"""Showing the stages of a long job on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial

import rich.console
import rich.progress

from medkey.errors import UsageError
from medkey.training.trained import Progress, quiet


def checked_progress(progress: Progress | None) -> Progress:
    """A caller's Progress, or one that shows nothing."""
    if not (progress is None or callable(progress)):
        raise UsageError("progress must be a function of (stage, done, total), or None")
    return progress or quiet


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A Progress that draws bars on a terminal, and elsewhere names each stage once."""
    console = rich.console.Console(stderr=True)
    if not console.is_terminal:
        announce = cache(partial(console.out, highlight=False))
        yield lambda stage, done, total: announce(f"{stage}...")
        return
    columns = (
        rich.progress.TextColumn("{task.description}", markup=False),  # a stage may name a folder
        rich.progress.BarColumn(),
        rich.progress.MofNCompleteColumn(),
        rich.progress.TimeRemainingColumn(),
    )
    with rich.progress.Progress(*columns, console=console) as bars:
        task = cache(bars.add_task)

        def show(stage: str, done: int, total: int) -> None:
            if not done:  # a stage comes again for each fold
                bars.reset(task(stage, total=None))
            bars.update(task(stage, total=None), completed=done, total=total or None)

        yield show
