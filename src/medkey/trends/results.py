"""What `find_trends` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike

from medkey.results import Concept


@dataclass(frozen=True, slots=True)
class Trend:
    """A concept, or a phrase that has none, in one group of documents.

    Attributes:
        text: The wording that it most often has in the collection, alone or in a longer phrase.
        documents: How many of the group's documents have it as a keyphrase that is not denied.
        denied: How many have it only denied.
        keyness: Dunning's G² of `documents` against the other documents, or against the background
            where there are none; negative if it is rarer here than there.
        by_group: Its `documents` in each group that has any.
        wordings: The commonest of the other phrases that were counted as it, in the collection.
    """

    text: str
    type: str | None
    concept: Concept | None
    documents: int
    denied: int
    keyness: float
    by_group: Mapping[str, int]
    wordings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Group:
    """Some documents, and their most frequent, most distinctive and most often denied phrases."""

    name: str
    documents: int
    frequent: tuple[Trend, ...]
    distinctive: tuple[Trend, ...]
    denied: tuple[Trend, ...]

    @property
    def lists(self) -> dict[str, tuple[Trend, ...]]:
        """The three lists by name."""
        return {"frequent": self.frequent, "distinctive": self.distinctive, "denied": self.denied}


@dataclass(frozen=True, slots=True)
class Trends:
    """A collection as a whole, and its groups in the order of their names.

    Attributes:
        by: The column that the groups come from; without one, there are no groups.
    """

    overall: Group
    by: str | None = None
    groups: tuple[Group, ...] = ()

    def __str__(self) -> str:
        from medkey.trends import tables

        return tables.as_text(self)

    def write(self, path: str | PathLike[str], *, format: str | None = None) -> None:
        """Write a table or a plot, which replaces `path` only once it is complete.

        Args:
            format: "table", "csv", "tsv", "xlsx", "png", "svg" or "pdf". By default, what the
                extension of `path` says.
        """
        from medkey.trends import output

        output.write(self, path, format)
