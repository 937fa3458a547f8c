"""One pass over the documents, in which every system answers and is scored."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import tee

from medkey.arguments import whole_number
from medkey.detection import detector
from medkey.documents import Document
from medkey.errors import InputError
from medkey.evaluation.comparison import Matrix, compare, compare_pooled
from medkey.evaluation.matching import distinct_keys, present_keys
from medkey.evaluation.metrics import (
    NEAR_HITS,
    SCOPES,
    WHOLE,
    ListTally,
    NearTally,
    Tally,
    metric_names,
)
from medkey.evaluation.report import counted
from medkey.evaluation.results import Difference, Evaluation, Scores, SystemScores
from medkey.evaluation.sources import MAX_ERRORS, Sources, read_sources
from medkey.evaluation.systems import Contestant, Question, Systems, contestants
from medkey.methods import LANGUAGES, check_language


def evaluate(
    documents: Sources,
    systems: Systems = "auto",
    *,
    language: str = "auto",
    jobs: int = 1,
    seed: int = 0,
) -> Evaluation:
    """Score systems against the keywords of the same documents, and compare each pair.

    Args:
        documents: Files, folders or Documents with `keyphrases`. They are read once, as a stream.
        systems: Names of methods, Extractors or Predictions; a mapping also names them. A
            ranker without `top` is also asked for as many phrases as the scores at k need.
        language: How phrases are matched, and what the named methods read: "en", "id", or "auto"
            to detect each document's.
        jobs: How many processes share each extractor's work.
        seed: Of the bootstrap. The means do not depend on it.

    Raises:
        UsageError: An argument is wrong.
        InputError: A file cannot be read, no record has keywords, or ids cannot be paired.
    """
    seed = whole_number("seed", seed, 0)
    check_language(language)
    run = _Run(contestants(systems, language), language)
    run.score(read_sources(documents), jobs)
    return run.summary(seed)


class _Run:
    def __init__(self, systems: dict[str, Contestant], language: str) -> None:
        self._systems, self._language = systems, language
        self._lists = {name: ListTally() for name in systems}
        self._near = {name: NearTally() for name in systems}
        self._has_spans = False
        self._tallies = {scope: {name: Tally() for name in systems} for scope in SCOPES}
        self._documents = dict.fromkeys((*SCOPES, WHOLE), 0)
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
            for question, answers in zip(own, zip(*streams, strict=True), strict=True):
                document, language = question
                self._has_spans |= bool(document.spans)
                self._documents[WHOLE] += 1
                self._without_text += not document.text.strip()
                every = set(distinct_keys(document.keyphrases, language))
                keywords = {"all": every, "present": present_keys(every, document.text, language)}
                for scope in SCOPES:
                    self._documents[scope] += bool(keywords[scope])
                for name, answer in zip(self._systems, answers, strict=True):
                    if answer.error:
                        self._note(f"{name}: {answer.error}")
                    for scope in SCOPES:
                        self._tallies[scope][name].add(keywords[scope], answer.ranked)
                    self._near[name].add(every, answer.ranked)
                    self._lists[name].add(every, answer.listed)
        if not self._documents["all"]:
            raise InputError(self._why_nothing())
        for system in self._systems.values():
            system.finish()

    def summary(self, seed: int) -> Evaluation:
        scores: dict[str, Scores] = {name: {} for name in self._systems}
        differences: dict[tuple[str, str], Scores] = {}
        comparisons = [
            compare(_values(self._tallies[scope]), metric_names(scope), seed)
            for scope in filter(self._documents.get, SCOPES)
        ]
        comparisons.append(compare_pooled(_values(self._lists), seed))
        comparisons.append(compare(_values(self._near), NEAR_HITS, seed))
        for by_system, by_pair in comparisons:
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
            tagged=self._has_spans or any(system.tagged for system in self._systems.values()),
            without_keywords=self._without_keywords,
            without_text=self._without_text,
            unreadable=self._unreadable,
            errors=tuple(self._errors),
            seed=seed,
        )

    def _usable(self, documents: Iterable[Document]) -> Iterator[Question]:
        for document in documents:
            if error := document.error or document.label_error:
                self._unreadable += 1
                self._note(error)
            elif document.labelled or distinct_keys(document.keyphrases):
                yield Question(document, self._language_of(document))
                continue
            else:
                self._without_keywords += 1
            for system in self._systems.values():
                system.pass_over(document)

    def _language_of(self, document: Document) -> str:
        if self._language != "auto":
            return self._language
        found = detector.bundled().detect(document).language
        return found if found in LANGUAGES else "en"

    def _note(self, error: str) -> None:
        if len(self._errors) < MAX_ERRORS:
            self._errors.append(error)

    def _why_nothing(self) -> str:
        reasons = []
        if number := self._without_keywords + self._documents[WHOLE]:
            reasons.append(
                f"{counted(number, 'record')} without keywords; give each record "
                'its authors\' keywords, which in JSON Lines are a list named "keyphrases"'
            )
        if self._unreadable:
            first = "" if self._unreadable == 1 else f"{self._unreadable:,} unreadable, first "
            reasons.append(first + self._errors[0])
        return f"nothing to score: {'; also '.join(reasons) or 'there are no records'}"


def _values(tallies: Mapping[str, Tally | NearTally | ListTally]) -> dict[str, Matrix]:
    return {name: tally.values() for name, tally in tallies.items()}
