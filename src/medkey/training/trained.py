"""What every method's training gives back, and how it says how far it is."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from medkey import intake
from medkey.documents import Document

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the steps done, and their total (0 while it is unknown)."""


@dataclass(frozen=True)
class Trained:
    """A model that is not saved yet.

    Attributes:
        parameters, data: As `storage.save_model` takes them.
        summary: What the model holds, in Markdown, for its card. It quotes no text.
        helped: For a bundled model that was trained on, whether that helped on records held back.
    """

    parameters: Mapping[str, object]
    data: Mapping[str, NDArray[Any] | bytes]
    summary: str
    helped: bool | None = None


def quiet(stage: str, done: int, total: int) -> None:
    """A Progress that shows nothing."""


def in_batches(
    documents: Sequence[Document], stage: str, progress: Progress
) -> Iterator[list[Document]]:
    """The documents in batches that fit a candidate table, reported as one stage."""
    progress(stage, 0, len(documents))
    for start, batch in intake.batches(iter(documents)):
        yield batch
        progress(stage, start + len(batch), len(documents))


def named(name: str, progress: Progress) -> Progress:
    """A Progress that puts a name before each stage's."""
    return lambda stage, done, total: progress(f"{name}: {stage}", done, total)
