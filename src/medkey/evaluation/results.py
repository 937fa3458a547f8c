"""What an evaluation found."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Estimate:
    """A mean over documents, their standard deviation, and the mean's 95% bootstrap interval.

    A score of whole lists is pooled over the documents, and its `sd` is that of the bootstrap.
    """

    mean: float
    sd: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        """For a difference: whether the interval says which system is better."""
        return self.low > 0 or self.high < 0


Scores = dict[str, Estimate]
"""By metric name, such as ``all.F1@5``. A scope without documents has no entries."""


@dataclass(frozen=True, slots=True)
class SystemScores:
    """One system's scores.

    Attributes:
        failed: Documents on which the system failed. They score zero.
        without_prediction: Documents that its predictions leave out. They score zero.
        unmatched_predictions: Predictions whose id no readable record has. They are not scored.
    """

    name: str
    scores: Scores
    failed: int = 0
    without_prediction: int = 0
    unmatched_predictions: int = 0


@dataclass(frozen=True, slots=True)
class Difference:
    """The first system's scores minus the second's, document by document."""

    first: str
    second: str
    scores: Scores


@dataclass(frozen=True, slots=True)
class Evaluation:
    """The scores of some systems on the same documents.

    Attributes:
        documents: How many documents stand behind the scores of each scope: ``all``,
            ``present`` and ``set``.
        tagged: Whether a system is a tagger or the records have spans, so that the scores of
            whole lists matter most.
        without_keywords: Records left out because they have no keywords.
        without_text: Records that are scored although they give a method nothing to read.
        unreadable: Records left out because they could not be read.
        errors: The first few messages about unreadable records and failed documents.
    """

    systems: tuple[SystemScores, ...]
    differences: tuple[Difference, ...]
    documents: dict[str, int]
    tagged: bool
    without_keywords: int
    without_text: int
    unreadable: int
    errors: tuple[str, ...]
    seed: int

    def __getitem__(self, name: str) -> Scores:
        """The scores of the system of that name."""
        return {system.name: system.scores for system in self.systems}[name]

    def to_dict(self) -> dict[str, Any]:
        """The object that ``medkey evaluate --format json`` writes."""
        return as_json(self)


def as_json(outcome: Any) -> dict[str, Any]:
    """A dataclass as dicts and lists."""
    return asdict(outcome, dict_factory=_with_lists)


def _with_lists(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: list(value) if isinstance(value, tuple) else value for name, value in fields}
