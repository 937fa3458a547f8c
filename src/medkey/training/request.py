"""From a user's records and options to a Course, refusing what cannot be trained."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from medkey.arguments import check_options, one_or_many, whole_number
from medkey.documents import Document
from medkey.errors import InputError, UsageError
from medkey.evaluation.sources import Sources, read_sources
from medkey.methods import AUTO, TAGGERS, UNTRAINED, check_language
from medkey.ranking.glossary import Glossary, Phrases, read_phrases
from medkey.tagging.decoding import LABELS
from medkey.tagging.features import PAPER
from medkey.training import census, learners, material
from medkey.training.copies import without_copies
from medkey.training.course import Course, Variant, teaches
from medkey.training.learners import FROM_FEATURES
from medkey.training.material import Terms
from medkey.training.records import RecordCounts, collect
from medkey.training.trained import Progress

if TYPE_CHECKING:
    from medkey.training.tagging.trainer import Material


class Options(TypedDict, total=False):
    """How to train. The last six are for the taggers of Saputra and others (2018), not for "post".

    Attributes:
        language: "en", "id", or "auto" to detect it from the records.
        seed: The same records, options and seed give the same model.
        glossary: For "hybrid": phrases, or a file with one a line, in place of the keywords.
        labels: "bio", or the paper's "binary".
        without: The names of features to switch off.
        unlabelled: Text for the word vectors and for stickiness.
        dictionary: Medical terms: a list, types by term, or a file with one term a line.
        pos: Sentences with parts of speech.
        entities: Texts with entities, beside those among the records.
    """

    language: str
    seed: int
    glossary: Phrases | None
    labels: str | None
    without: str | Iterable[str] | None
    unlabelled: Sources | None
    dictionary: Terms | None
    pos: Sources | None
    entities: Sources | None


TAGGER_OPTIONS = ("labels", "without", "unlabelled", "dictionary", "pos", "entities")
_LARGEST_SEED = (1 << 32) - 1  # that every library takes


class Prepared(NamedTuple):
    """A run, ready to train. `variants` has one for each method."""

    course: Course
    variants: list[Variant]
    records: list[Document]
    counts: RecordCounts


class Request:
    """Methods and Options, checked. Whatever can be refused before the work is refused here.

    Args:
        scored: Whether the records are also to be scored. They then need keywords, nothing else may
            hold a near-copy of one, and a method need not be trainable.
    """

    def __init__(self, methods: Sequence[str], options: Options, scored: bool = False) -> None:
        check_options(options, Options.__annotations__)
        self._methods, self._options, self._scored = methods, options, scored
        self._language = options.get("language", AUTO)
        check_language(self._language)
        self._seed = whole_number("seed", options.get("seed", 0), 0, _LARGEST_SEED)
        for method in methods:
            if not (scored and method in UNTRAINED):
                learners.check(method)
        self._glossary = self._checked_glossary()
        self._without = self._checked_switches()
        if options.get("unlabelled") is not None:
            learners.check_gensim()
        terms = options.get("dictionary")
        self._terms = None if terms is None else material.read_terms(terms)

    def prepare(self, documents: Sources, progress: Progress) -> Prepared:
        """Read the records and the material.

        Raises:
            InputError: A file cannot be read, the languages are mixed, or too little is of use.
        """
        methods = self._methods
        if AUTO in methods:
            progress("Reading", 0, 0)
            documents = every = list(read_sources(documents))
            suited = census.suited_method(every)
            methods = list(dict.fromkeys(suited if each == AUTO else each for each in methods))
            learners.check(suited)
        needs = [learners.needs(method, self._glossary is not None) for method in methods]
        tagging = any(method in TAGGERS for method in methods)
        records, counts = collect(
            documents,
            self._scored or any(need.keywords for need in needs),
            max(need.minimum for need in needs),
            progress,
            distinct=any(need.distinct for need in needs),
            negatives=tagging or self._scored,
        )
        language = census.common_language(records) if self._language == AUTO else self._language
        counts.language = language
        for method in methods:
            learners.check_start(method, language)
        if tagging:
            records = _located(records, language, counts)
        course = Course(language, self._seed, self._glossary, None)
        variants = list(map(Variant, methods))
        if any(method in FROM_FEATURES for method in methods):
            from medkey.training.tagging.trainer import DEFAULT_LABELS

            course = replace(course, material=self._material(records, counts, progress))
            taught = course.trainer.blocks(records)
            counts.missing_features = [n for n in PAPER if n not in (*taught, *self._without)]
            if set(taught) <= set(self._without):
                raise UsageError("no feature is left: switch fewer off")
            switches = self._options.get("labels") or DEFAULT_LABELS, self._without
            variants = [
                Variant(m, *switches) if m in FROM_FEATURES else Variant(m) for m in methods
            ]
        return Prepared(course, variants, records, counts)

    def _checked_glossary(self) -> list[str] | None:
        if (glossary := self._options.get("glossary")) is None:
            return None
        if "hybrid" not in self._methods:
            raise UsageError(
                f"{self._methods[0]} has no glossary: leave it out, or train the method hybrid"
            )
        Glossary.of(phrases := read_phrases(glossary))
        return phrases

    def _checked_switches(self) -> tuple[str, ...]:
        given = [name for name in TAGGER_OPTIONS if self._options.get(name) is not None]
        if given and set(self._methods).isdisjoint(FROM_FEATURES):
            method = self._methods[0]
            name = " or ".join(learners.ADAPTED) if method == AUTO else method
            why = " is adapted from a bundled model, and" if method in (AUTO, "post") else ""
            raise UsageError(
                f"{name}{why} has no option {given[0]!r}: leave it out, or name one of the methods"
                f" {', '.join(FROM_FEATURES)}"
            )
        if (labels := self._options.get("labels")) not in (None, *LABELS):
            raise UsageError(f"unknown labels {labels!r}: choose {' or '.join(LABELS)}")
        without = list(one_or_many(self._options.get("without") or ()))
        if unknown := [name for name in without if name not in PAPER]:
            raise UsageError(f"unknown feature {unknown[0]!r}: choose from {', '.join(PAPER)}")
        return tuple(name for name in PAPER if name in without)

    def _material(
        self, records: Sequence[Document], counts: RecordCounts, progress: Progress
    ) -> "Material":
        from medkey.training.tagging.trainer import Material

        def read(
            sources: Sources | None,
            reader: Callable[[Sources, RecordCounts], list[Document]],
            what: str,
            screened: bool,
        ) -> list[Document]:
            if sources is None:
                return []
            progress(f"Reading the {what}", 0, 1)
            texts = reader(sources, counts)
            kept = without_copies(texts, records) if screened else texts
            counts.near_copies += len(texts) - len(kept)
            if not kept:
                raise InputError(f"the {what} only repeat the labelled posts: give other texts")
            progress(f"Reading the {what}", 1, 1)
            return kept

        options, scored = self._options, self._scored
        return Material(
            counts.language,
            read(options.get("unlabelled"), material.read_unlabelled, "unlabelled texts", scored),
            self._terms,
            read(options.get("pos"), material.read_tagged, "tagged sentences", False),
            read(options.get("entities"), material.read_entities, "texts with entities", scored),
        )


def _located(records: list[Document], language: str, counts: RecordCounts) -> list[Document]:
    """The posts with spans, which a tagger learns from."""
    from medkey.training.tagging.lessons import locate

    posts, counts.absent_keyphrases = locate(records, language)
    counts.none_found = sum(not teaches(post, "post") for post in posts)
    counts.used -= counts.none_found
    if (marked := sum(bool(post.spans) for post in posts)) < learners.MINIMUM:
        found = f"only {marked} have one" if marked else "no keyphrase was found in any post"
        raise InputError(
            f"a tagger needs at least {learners.MINIMUM} posts with a keyphrase in their text, and"
            f" {found}: write the keyphrases as the posts do, or give their spans"
        )
    return posts
