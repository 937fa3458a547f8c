"""What an experiment found."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import sub
from statistics import fmean, stdev
from typing import Any

from medkey.evaluation.results import as_json
from medkey.training.records import RecordCounts


@dataclass(frozen=True, slots=True)
class Spread:
    """A score on each split, with their mean and sample standard deviation."""

    mean: float
    sd: float
    values: tuple[float, ...]

    @classmethod
    def of(cls, values: Iterable[float]) -> "Spread":
        """The Spread of some values; that of a single one has an `sd` of 0."""
        each = tuple(values)
        return cls(fmean(each), stdev(each) if len(each) > 1 else 0.0, each)

    def __sub__(self, other: "Spread") -> "Spread":
        """The paired differences from another score on the same splits."""
        return Spread.of(map(sub, self.values, other.values))

    @property
    def positive(self) -> int:
        """For a difference: on how many splits it is above zero."""
        return sum(value > 0 for value in self.values)


Spreads = dict[str, Spread]
"""By metric name, such as ``set.F1``."""


@dataclass(frozen=True, slots=True)
class Contrast:
    """The first system's scores minus the second's, split by split."""

    first: str
    second: str
    scores: Spreads


@dataclass(frozen=True, slots=True)
class Experiment:
    """The scores of some systems, each trained and tested on the same splits.

    Attributes:
        design: "cross-validation" or "ablation".
        splits: The number of folds, or of seeds.
        documents: How many records were split.
        tagged: As for an Evaluation.
        records: What became of the records that were read.
        failed: By system, the documents on which it failed. They score zero.
        cautions: What weakens the scores.
    """

    design: str
    systems: dict[str, Spreads]
    differences: tuple[Contrast, ...]
    splits: int
    documents: int
    tagged: bool
    records: RecordCounts
    failed: dict[str, int]
    cautions: tuple[str, ...]
    seed: int

    def __getitem__(self, name: str) -> Spreads:
        """The scores of the system of that name."""
        return self.systems[name]

    def to_dict(self) -> dict[str, Any]:
        """The object that ``medkey evaluate --format json`` writes."""
        return as_json(self)
