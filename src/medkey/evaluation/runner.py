"""One pass over the documents, in which every system answers and is scored."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from itertools import tee
from os import PathLike

from medkey import intake, readers
from medkey.documents import Document
from medkey.errors import InputError, UsageError
from medkey.evaluation.comparison import compare
from medkey.evaluation.matching import distinct_keys, present_keys
from medkey.evaluation.metrics import SCOPES, Tally, metric_names
from medkey.evaluation.report import counted
from medkey.evaluation.results import Difference, Evaluation, Scores, SystemScores
from medkey.evaluation.systems import Contestant, Systems, contestants, one_or_many

Source = str | PathLike[str] | Document

MAX_ERRORS = 20


def evaluate(
    documents: Source | Iterable[Source], systems: Systems = "auto", *, jobs: int = 1, seed: int = 0
) -> Evaluation:
    """Score systems against the keywords of the same documents, and compare each pair.

    Args:
        documents: Files, folders or Documents with `keyphrases`. They are read once, as a stream.
        systems: Names of methods, Extractors or Predictions; a mapping also names them. An
            Extractor without `top` is asked for as many phrases as the scores need.
        jobs: How many processes share each extractor's work.
        seed: Of the bootstrap. The means do not depend on it.

    Raises:
        UsageError: An argument is wrong.
        InputError: A file cannot be read, no record has keywords, or ids cannot be paired.
    """
    if not isinstance(seed, int) or seed < 0:
        raise UsageError(f"seed must be a whole number of at least 0, not {seed!r}")
    run = _Run(contestants(systems))
    run.score(read_sources(documents), jobs)
    return run.summary(seed)


class _Run:
    def __init__(self, systems: dict[str, Contestant]) -> None:
        self._systems = systems
        self._tallies = {scope: {name: Tally() for name in systems} for scope in SCOPES}
        self._documents = dict.fromkeys(SCOPES, 0)
        self._without_keywords = 0
        self._without_text = 0
        self._unreadable = 0
        self._errors: list[str] = []

    def score(self, documents: Iterable[Document], jobs: int) -> None:
        """The systems advance in step, so memory holds only the batches that are under way."""
        own, *copies = tee(self._usable(documents), 1 + len(self._systems))
        with ExitStack() as stack:
            streams = [
                stack.enter_context(closing(system.answer(copy, jobs)))
                for system, copy in zip(self._systems.values(), copies, strict=True)
            ]
            for document, answers in zip(own, zip(*streams, strict=True), strict=True):
                self._without_text += not document.text.strip()
                every = set(distinct_keys(document.keyphrases))
                keywords = {"all": every, "present": present_keys(every, document.text)}
                for scope in SCOPES:
                    self._documents[scope] += bool(keywords[scope])
                for name, answer in zip(self._systems, answers, strict=True):
                    if answer.error:
                        self._note(f"{name}: {answer.error}")
                    for scope in SCOPES:
                        self._tallies[scope][name].add(keywords[scope], answer.keys)
        if not self._documents["all"]:
            raise InputError(self._why_nothing())
        for system in self._systems.values():
            system.finish()

    def summary(self, seed: int) -> Evaluation:
        scores: dict[str, Scores] = {name: {} for name in self._systems}
        differences: dict[tuple[str, str], Scores] = {}
        for scope in filter(self._documents.get, SCOPES):
            values = {name: tally.values() for name, tally in self._tallies[scope].items()}
            by_system, by_pair = compare(values, metric_names(scope), seed)
            for name, estimates in by_system.items():
                scores[name] |= estimates
            for pair, estimates in by_pair.items():
                differences.setdefault(pair, {}).update(estimates)
        return Evaluation(
            systems=tuple(
                SystemScores(
                    name, scores[name], s.failed, s.without_prediction, s.unmatched_predictions
                )
                for name, s in self._systems.items()
            ),
            differences=tuple(Difference(*pair, found) for pair, found in differences.items()),
            documents=self._documents,
            without_keywords=self._without_keywords,
            without_text=self._without_text,
            unreadable=self._unreadable,
            errors=tuple(self._errors),
            seed=seed,
        )

    def _usable(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            if document.error:
                self._unreadable += 1
                self._note(document.error)
            elif distinct_keys(document.keyphrases):
                yield document
                continue
            else:
                self._without_keywords += 1
            for system in self._systems.values():
                system.pass_over(document)

    def _note(self, error: str) -> None:
        if len(self._errors) < MAX_ERRORS:
            self._errors.append(error)

    def _why_nothing(self) -> str:
        reasons = []
        if self._without_keywords:
            reasons.append(
                f"{counted(self._without_keywords, 'record')} without keywords; give each record "
                'its authors\' keywords, which in JSON Lines are a list named "keyphrases"'
            )
        if self._unreadable:
            first = "" if self._unreadable == 1 else f"{self._unreadable:,} unreadable, first "
            reasons.append(first + self._errors[0])
        return f"nothing to score: {'; also '.join(reasons) or 'there are no records'}"


def read_sources(sources: Source | Iterable[Source]) -> Iterator[Document]:
    """The documents of files and folders, and those given as they are."""
    for source in one_or_many(sources):
        if isinstance(source, str | PathLike):
            yield from readers.read(source)
        elif not isinstance(source, Document):
            raise UsageError(f"expected paths or Documents, not {type(source).__name__}")
        else:
            yield _checked(source)


def _checked(document: Document) -> Document:
    """A Document built from a table's row may have empty cells, as extraction allows."""
    given: object = document.keyphrases
    if isinstance(given, str):
        raise UsageError("a Document's keyphrases must be a tuple of strings, not one string")
    cells = [cell for cell in one_or_many(given) if not intake.is_missing(cell)]
    phrases = tuple(cell for cell in cells if isinstance(cell, str))
    if len(phrases) < len(cells):
        raise UsageError("a Document's keyphrases must be a tuple of strings")
    with suppress(InputError):  # a broken or overlong record is counted later
        document = intake.as_document(document)
    return replace(document, keyphrases=phrases)
