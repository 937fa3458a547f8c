"""Which of a record's columns hold what."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from medkey.errors import UsageError


class Columns(NamedTuple):
    """The columns that the user named. Where none is named, they are found by their usual names."""

    text: tuple[str, ...] = ()
    id: str | None = None

    @classmethod
    def of(cls, text: str | Iterable[str] | None, identifier: str | None) -> Self:
        """Check the values of ``text_column`` and ``id_column``."""
        names = (text,) if isinstance(text, str) or not isinstance(text, Iterable) else tuple(text)
        names = () if text is None else names
        named = tuple(name for name in names if isinstance(name, str) and name.strip())
        if len(named) < len(names) or not isinstance(identifier, str | None):
            raise UsageError("give a column by its name in the header, as a str that is not empty")
        return cls(named, identifier)


USUAL = Columns()
