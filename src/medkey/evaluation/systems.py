"""The things that are compared: methods, Extractors and predictions, behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing
from itertools import chain, count
from typing import NamedTuple

from medkey.documents import Document
from medkey.errors import InputError, UsageError
from medkey.evaluation.matching import distinct_keys
from medkey.evaluation.metrics import CUTOFFS
from medkey.evaluation.predictions import Predictions
from medkey.extractor import Extractor

Loaded = Extractor | Predictions
System = str | Loaded
Systems = System | Iterable[System] | Mapping[str, System]

ENOUGH_PHRASES = 2 * max(CUTOFFS)
"""Enough to fill the last cut-off after the repeats are dropped."""


class Answer(NamedTuple):
    """A system's distinct match keys for one document, best first, or why it failed."""

    keys: list[str]
    error: str | None = None


class Contestant(ABC):
    """A system during one evaluation; the counts are those of `SystemScores`."""

    failed = 0
    without_prediction = 0
    unmatched_predictions = 0

    @abstractmethod
    def answer(self, documents: Iterator[Document], jobs: int) -> Generator[Answer, None, None]:
        """One Answer for each document, lazily and in order."""

    def pass_over(self, document: Document) -> None:  # noqa: B027
        """Take note of a record that is not scored."""

    def finish(self) -> None:  # noqa: B027
        """Complete the counts, after the last document."""


class _Extracting(Contestant):
    def __init__(self, extractor: Extractor) -> None:
        self._extractor = extractor if extractor.top else extractor.with_top(ENOUGH_PHRASES)

    def answer(self, documents: Iterator[Document], jobs: int) -> Generator[Answer, None, None]:
        with closing(self._extractor.extract_many(documents, jobs)) as results:
            for result in results:
                self.failed += result.error is not None
                yield Answer(distinct_keys(phrase.text for phrase in result), result.error)


class _LookingUp(Contestant):
    def __init__(self, predictions: Predictions) -> None:
        self._predictions = predictions
        self._scored: set[str] = set()
        self._passed_over: set[str] = set()

    def answer(self, documents: Iterator[Document], jobs: int) -> Generator[Answer, None, None]:
        for document in documents:
            identifier = str(document.id)
            if document.id is None or identifier not in self._predictions:
                self.without_prediction += 1
                yield Answer([])
            elif identifier in self._scored:
                raise InputError(
                    f"{document.origin or 'a document'}: an earlier record has this id, so it is "
                    "unclear which one a prediction is for; give each record its own id"
                )
            else:
                self._scored.add(identifier)
                yield Answer(self._predictions.match_keys(identifier))

    def pass_over(self, document: Document) -> None:
        if str(document.id) in self._predictions:
            self._passed_over.add(str(document.id))

    def finish(self) -> None:
        if not self._scored:
            raise InputError(
                f"{self._predictions.name}: no prediction has the id of a record with keywords; "
                'give each prediction the "id" of its record'
            )
        self.unmatched_predictions = len(self._predictions) - len(self._scored | self._passed_over)


def contestants(systems: Systems) -> dict[str, Contestant]:
    """Load each system, under the mapping's name for it or else under its own."""
    if isinstance(systems, Mapping):
        named = [(str(name), _load(system)) for name, system in systems.items()]
    else:
        loaded = map(_load, one_or_many(systems))
        named = [(s.method if isinstance(s, Extractor) else s.name, s) for s in loaded]
    if not named:
        raise UsageError("nothing to evaluate; give at least one method or set of predictions")
    return {
        name: _Extracting(system) if isinstance(system, Extractor) else _LookingUp(system)
        for name, system in numbered(named).items()
    }


def numbered(named: Iterable[tuple[str, Loaded]]) -> dict[str, Loaded]:
    """The systems by name; a name that is taken gets a number, as in ``hybrid (2)``."""
    systems: dict[str, Loaded] = {}
    for name, system in named:
        choices = chain([name], (f"{name} ({number})" for number in count(2)))
        systems[next(choice for choice in choices if choice not in systems)] = system
    return systems


def one_or_many(argument: object) -> Iterable[object]:
    """The items of an argument that may also be given as a single item."""
    if isinstance(argument, Iterable) and not isinstance(argument, str):
        return argument
    return [argument]


def _load(system: object) -> Loaded:
    if isinstance(system, str):
        return Extractor(system)
    if isinstance(system, Extractor | Predictions):
        return system
    raise UsageError(
        f"a system is a method's name, an Extractor or Predictions, not {type(system).__name__}; "
        "for another tool's output use Predictions.read(path) or Predictions({id: phrases})"
    )
