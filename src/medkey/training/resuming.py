"""Where a long run keeps its finished steps, so that it goes on after an interruption."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from os import PathLike, fspath
from pathlib import Path
from tempfile import TemporaryFile

import platformdirs

from medkey import storage
from medkey.errors import UsageError
from medkey.evaluation.report import counted
from medkey.training.trained import Progress

_STEP = re.compile(r"[a-z]+-[0-9a-f]{20}")


@contextmanager
def work_folder(
    chosen: str | PathLike[str] | None, run: object, progress: Progress
) -> Iterator[Path]:
    """A folder for a Workspace. One that medkey chose is removed when the block ends well.

    Args:
        chosen: The user's folder, which is kept. Otherwise it is a private one in the user's cache.
        run: Whatever tells this run from others by its repr, so that each has a folder of its own.
    """
    if chosen is None:
        name = blake2b(repr(run).encode(), digest_size=8).hexdigest()
        folder = platformdirs.user_cache_path("medkey") / f"work-{name}"
    elif isinstance(chosen, str | PathLike) and fspath(chosen):
        folder = Path(chosen).absolute()
    else:
        raise UsageError("work must be the path of a folder")
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError:
        raise UsageError(f"{folder} cannot be written: name another folder with --work") from None
    if finished := sum((step / storage.CARD).is_file() for step in _steps(folder)):
        progress(f"Reusing what fits of {counted(finished, 'finished step')} in {folder}", 1, 1)
    else:
        progress(f"Keeping finished steps in {folder}", 1, 1)
    try:
        yield folder
        if chosen is None:
            for step in _steps(folder):
                with suppress(OSError):
                    storage.remove_model(step)
    finally:
        if chosen is None:
            with suppress(OSError):
                folder.rmdir()


def _steps(folder: Path) -> list[Path]:
    return [
        path
        for path in folder.glob("*")
        if _STEP.fullmatch(path.name) and path.is_dir() and not path.is_symlink()
    ]
