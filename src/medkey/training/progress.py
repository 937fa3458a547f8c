"""Showing the stages of a long job on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import rich.console
import rich.progress

from medkey.training.trained import Progress


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A Progress that draws bars on a terminal, and elsewhere names each stage once."""
    console = rich.console.Console(stderr=True)
    if not console.is_terminal:
        announce = cache(console.out)
        yield lambda stage, done, total: announce(f"{stage}...")
        return
    columns = (*rich.progress.Progress.get_default_columns(), rich.progress.MofNCompleteColumn())
    with rich.progress.Progress(*columns, console=console) as bars:
        task = cache(bars.add_task)
        yield lambda stage, done, total: bars.update(
            task(stage, total=None), completed=done, total=total or None
        )
