"""medkey in pandas, scikit-learn, spaCy and Spark. Each needs the extra of its name."""

from collections.abc import Iterator
from contextlib import contextmanager

from medkey.arguments import missing_extra
from medkey.results import Result

UNPLACED = "this document"
"""The origin of a Document whose position in some batch would tell the user nothing."""


def problem(result: Result) -> str | None:
    """The error of such a Document, as `Extractor.extract` words it for a string."""
    return result.error and result.error.removeprefix(f"{UNPLACED}: ")


@contextmanager
def needs(purpose: str, extra: str, library: str) -> Iterator[None]:
    """Around a library's imports, which fail if it is missing or too old."""
    try:
        yield
    except ImportError as error:
        raise missing_extra(purpose, extra, library) from error
