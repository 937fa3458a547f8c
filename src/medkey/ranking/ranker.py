"""What the ranking methods share: each scores a candidate table, and selection does the rest."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

from medkey.documents import Document
from medkey.findings import Findings
from medkey.ranking.candidates import MOST_DOCUMENTS
from medkey.ranking.entries import Ranking
from medkey.ranking.selection import DEFAULT_TOP, findings
from medkey.storage import Model


class Ranker(ABC):
    """A ranking method. It is built from an open model and its `settings`, given by name."""

    method: ClassVar[str]
    settings: ClassVar[tuple[str, ...]] = ()

    def __init__(self, model: Model) -> None:
        self.language: str = model.parameters["language"]

    @abstractmethod
    def rank(self, documents: Sequence[Document], top: int | None, explain: bool) -> Ranking:
        """Score the candidates of at most MOST_DOCUMENTS texts, each apart from the others."""

    def find(
        self, documents: Sequence[Document], *, top: int | None, explain: bool, thorough: bool
    ) -> Iterator[Findings]:
        """The keyphrases of the documents, a part of them at a time."""
        asked = top or DEFAULT_TOP if thorough else top
        for start in range(0, len(documents), MOST_DOCUMENTS):
            ranking = self.rank(documents[start : start + MOST_DOCUMENTS], asked, explain)
            yield findings(ranking, top, explain)
