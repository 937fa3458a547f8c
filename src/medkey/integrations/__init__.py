"""medkey in pandas, scikit-learn, spaCy and Spark. Each module needs the extra of its name."""

from collections.abc import Iterator
from contextlib import contextmanager

from medkey.errors import UsageError


class MissingExtraError(UsageError, ImportError):
    """A library that an integration needs is not installed, or is too old."""


@contextmanager
def needs(library: str, extra: str) -> Iterator[None]:
    """Around a library's imports, to say how to get it."""
    try:
        yield
    except ImportError as error:
        raise MissingExtraError(
            f'this needs {library}: in a clone of medkey, run pip install ".[{extra}]"'
        ) from error
