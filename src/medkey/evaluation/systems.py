"""The things that are compared: methods, Extractors and predictions, behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import chain, count, tee
from typing import NamedTuple

from medkey.arguments import one_or_many
from medkey.documents import Document
from medkey.errors import InputError, UsageError
from medkey.evaluation.matching import distinct_keys
from medkey.evaluation.metrics import CUTOFFS
from medkey.evaluation.predictions import Predictions
from medkey.extractor import Extractor
from medkey.methods import TAGGERS

Loaded = Extractor | Predictions
System = str | Loaded
Systems = System | Iterable[System] | Mapping[str, System]

ENOUGH_PHRASES = 2 * max(CUTOFFS)
"""Enough to fill the last cut-off after the repeats are dropped."""


class Question(NamedTuple):
    """A document, and the language in which its phrases are matched."""

    document: Document
    language: str


class Answer(NamedTuple):
    """A system's distinct match keys for one document, best first, or why it failed.

    Attributes:
        listed: What the system gives when it is not told how many.
        ranked: The list for the scores at k. A ranker is asked for a longer one.
    """

    listed: list[str]
    ranked: list[str]
    error: str | None = None


class Contestant(ABC):
    """A system during one evaluation; the counts are those of `SystemScores`."""

    tagged = False
    failed = 0
    without_prediction = 0
    unmatched_predictions = 0

    @abstractmethod
    def answer(self, questions: Iterator[Question], jobs: int) -> Generator[Answer, None, None]:
        """One Answer for each document, lazily and in order."""

    def pass_over(self, document: Document) -> None:  # noqa: B027
        """Take note of a record that is not scored."""

    def finish(self) -> None:  # noqa: B027
        """Complete the counts, after the last document."""


class _Extracting(Contestant):
    def __init__(self, extractor: Extractor) -> None:
        self._extractors = [extractor]
        if not extractor.top and extractor.method not in TAGGERS:
            self._extractors.append(extractor.with_top(ENOUGH_PHRASES))

    def answer(self, questions: Iterator[Question], jobs: int) -> Generator[Answer, None, None]:
        own, *copies = tee(questions, 1 + len(self._extractors))
        with ExitStack() as stack:
            streams = [
                stack.enter_context(closing(each.extract_many((q.document for q in copy), jobs)))
                for each, copy in zip(self._extractors, copies, strict=True)
            ]
            for (_, language), results in zip(own, zip(*streams, strict=True), strict=True):
                usual = results[0]
                tagged = usual.method in TAGGERS
                self.tagged |= tagged
                self.failed += usual.error is not None
                listed, ranked = (
                    distinct_keys((phrase.text for phrase in result), language)
                    for result in (usual, usual if tagged else results[-1])
                )
                yield Answer(listed, ranked, usual.error)


class _LookingUp(Contestant):
    def __init__(self, predictions: Predictions) -> None:
        self._predictions = predictions
        self._scored: set[str] = set()
        self._passed_over: set[str] = set()

    def answer(self, questions: Iterator[Question], jobs: int) -> Generator[Answer, None, None]:
        for document, language in questions:
            identifier = str(document.id)
            if document.id is None or identifier not in self._predictions:
                self.without_prediction += 1
                yield Answer([], [])
            elif identifier in self._scored:
                raise InputError(
                    f"{document.origin or 'a document'}: an earlier record has this id, so it is "
                    "unclear which one a prediction is for; give each record its own id"
                )
            else:
                self._scored.add(identifier)
                keys = self._predictions.match_keys(identifier, language)
                yield Answer(keys, keys)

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


def contestants(systems: Systems, language: str) -> dict[str, Contestant]:
    """Load each system, under the mapping's name for it or else under its own."""
    if isinstance(systems, Mapping):
        named = [(str(name), _load(system, language)) for name, system in systems.items()]
    else:
        loaded = (_load(system, language) for system in one_or_many(systems))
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


def _load(system: object, language: str) -> Loaded:
    if isinstance(system, str):
        return Extractor(system, language)
    if isinstance(system, Extractor | Predictions):
        return system
    raise UsageError(
        f"a system is a method's name, an Extractor or Predictions, not {type(system).__name__}; "
        "for another tool's output use Predictions.read(path) or Predictions({id: phrases})"
    )
