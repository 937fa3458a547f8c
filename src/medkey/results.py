"""What comes out of an extractor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, overload

from medkey.documents import Document

TYPES = ("disease", "symptom", "drug", "treatment", "test", "anatomy", "organism")


@dataclass(frozen=True, slots=True)
class Concept:
    """A record of MeSH, or of the user's own vocabulary.

    Attributes:
        id: Such as ``D006973``.
        name: The preferred name, such as ``Hypertension``.
        url: The record's page, if it has one.
    """

    id: str
    name: str
    url: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """The record as plain JSON values."""
        return {"id": self.id, "name": self.name, "url": self.url}


@dataclass(slots=True, unsafe_hash=True)  # a frozen one takes six times as long to build
class Keyphrase:
    """One entry of a Result.

    Attributes:
        text: The phrase as its author wrote it, with line breaks, ligatures and line-end hyphens
            mended.
        score: Higher is better.
        spans: ``(start, end)`` of every occurrence, in code points of the unchanged text.
        abbreviation: The short form that the text defines for the phrase.
        explanation: The named parts of the score, when they were asked for.
        type: One of TYPES, or None.
        concept: What the phrase, or the medical term in it, names.
        negated: Whether the text denies every occurrence.
    """

    text: str
    score: float
    spans: tuple[tuple[int, int], ...]
    abbreviation: str | None = None
    explanation: tuple[tuple[str, float], ...] = ()
    type: str | None = None
    concept: Concept | None = None
    negated: bool = False

    def to_dict(self) -> dict[str, Any]:
        """The entry as plain JSON values."""
        entry: dict[str, Any] = {
            "text": self.text,
            "score": self.score,
            "spans": [list(span) for span in self.spans],
            "abbreviation": self.abbreviation,
            "type": self.type,
            "concept": self.concept and self.concept.to_dict(),
            "negated": self.negated,
        }
        if self.explanation:
            entry["explanation"] = dict(self.explanation)
        return entry


@dataclass(frozen=True, slots=True)
class Result(Sequence[Keyphrase]):
    """A document's keyphrases, best first; none, with `error` set, when the document failed.

    Attributes:
        document: What was extracted from, for the writers. It takes no part in equality,
            `to_dict` or the repr.
    """

    keyphrases: tuple[Keyphrase, ...]
    language: str
    method: str
    id: str | None = None
    error: str | None = None
    document: Document | None = field(default=None, compare=False, repr=False)

    @overload
    def __getitem__(self, index: int) -> Keyphrase: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Keyphrase, ...]: ...
    def __getitem__(self, index: int | slice) -> Keyphrase | tuple[Keyphrase, ...]:
        return self.keyphrases[index]

    def __iter__(self) -> Iterator[Keyphrase]:
        return iter(self.keyphrases)

    def __len__(self) -> int:
        return len(self.keyphrases)

    def to_dict(self) -> dict[str, Any]:
        """The object that ``medkey extract --format jsonl`` writes."""
        record: dict[str, Any] = {
            "id": self.id,
            "language": self.language,
            "method": self.method,
            "keyphrases": [phrase.to_dict() for phrase in self.keyphrases],
        }
        if self.error is not None:
            record["error"] = self.error
        return record

    def highlight(self) -> str:
        """The text as HTML: escaped, with a ``<mark>`` around each occurrence of a keyphrase."""
        from medkey.writers import html

        return html.highlight(self)

    def _repr_html_(self) -> str:
        """What a notebook shows: the highlighted text beside its keyphrases."""
        from medkey.writers import html

        return html.fragment(self)
