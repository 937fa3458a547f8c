"""The Python interface: texts in, Results out."""

import re
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from math import inf
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from medkey import faults, intake
from medkey.arguments import check_options, whole_number
from medkey.documents import Document
from medkey.errors import InputError, ModelError, UsageError
from medkey.results import Keyphrase, Result

if TYPE_CHECKING:
    from medkey.routing import Route


Phrases = str | PathLike[str] | Iterable[str | PathLike[str]]

_MERGING = {"article": 0.15, "post": inf}
"""The score below which a method's synonyms become one entry; the published ones keep their lists.

An article's likelier synonyms stay apart, since either may be the one that its authors chose.
"""
_FILES = ("model", "vocabulary", "exclude")
_LETTER = re.compile(r"[^\W\d_]")


class Options(TypedDict, total=False):
    """The arguments of `Extractor`, which `extract` and `extract_many` take too."""

    method: str
    language: str
    top: int | None
    model: str | PathLike[str] | None
    explain: bool
    settings: Mapping[str, object] | None
    type: str | Iterable[str] | None
    vocabulary: str | PathLike[str] | None
    only_vocabulary: bool
    exclude: Phrases | None


class Extractor:
    """A method with its options. It can be pickled, and shared between threads.

    Args:
        method: One of `medkey.methods.METHODS`. "auto" is the method of `model`, or else
            "article" or "post", as suits each document.
        language: "en" or "id"; "auto" detects each document's, and refuses any other.
        top: The most keyphrases for one document; None leaves it to the method.
        model: A folder written by ``medkey train``, to use in place of the bundled model.
        explain: Whether each Keyphrase carries the parts of its score.
        settings: The method's own settings, such as ``{"alpha": 0.6}`` for "hybrid".
        type: The only type of keyphrase to keep, such as "drug", or several.
        vocabulary: A CSV, TSV, OBO or MeSH XML file of concepts to link to and favour.
        only_vocabulary: Whether to list those concepts alone.
        exclude: Phrases that are never wanted, or files with one a line or cell.

    Raises:
        UsageError: An argument is wrong.
        ModelError: The model folder cannot be used.
    """

    def __init__(
        self,
        method: str = "auto",
        language: str = "auto",
        top: int | None = None,
        model: str | PathLike[str] | None = None,
        *,
        explain: bool = False,
        settings: Mapping[str, object] | None = None,
        type: str | Iterable[str] | None = None,
        vocabulary: str | PathLike[str] | None = None,
        only_vocabulary: bool = False,
        exclude: Phrases | None = None,
    ) -> None:
        from medkey import methods, routing
        from medkey.meaning.options import annotator

        methods.check_language(language)
        if not isinstance(model, str | PathLike | None):
            raise UsageError(f"model must be the path of a folder, not {model.__class__.__name__}")
        if not isinstance(settings, Mapping | None):
            raise UsageError(f"settings must be a dict, not {settings.__class__.__name__}")
        self._language = language
        self._top = None if top is None else whole_number("top", top)
        self._model = None if model is None else Path(model).absolute()
        self._explain = explain
        self._settings = {name: _portable(value) for name, value in (settings or {}).items()}
        self._annotator = annotator(type, vocabulary, only_vocabulary, exclude)
        self._router = routing.Router(method, language, self._model, self._settings)

    @property
    def method(self) -> str:
        """The method that was named, or that of the model; "auto" if each document has its own."""
        return self._router.method

    @property
    def top(self) -> int | None:
        """The most keyphrases for one document; None leaves it to the method."""
        return self._top

    def with_top(self, top: int) -> "Extractor":
        """An Extractor that shares this one's model and differs only in `top`."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), _top=whole_number("top", top))
        return other

    def __repr__(self) -> str:
        return f"Extractor(method={self.method!r}, language={self._language!r}, top={self._top})"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the options and the user's terms; the receiver loads the model for itself."""
        build = partial(type(self), explain=self._explain, settings=self._settings)
        state = {"_annotator": self._annotator}
        return build, (self.method, self._language, self._top, self._model), state

    def extract(self, text: str | Document) -> Result:
        """The keyphrases of one text.

        Raises:
            MedkeyError: The text is of the wrong type, too long, in a language that there is no
                model for, or stands for a broken record.
        """
        try:
            document = intake.as_document(text)
            route = self._router.route(document)
            found = self._find(route, [document])[0] if _has_letters(document) else ()
            return _result(document, route, found)
        except InputError as error:
            raise InputError(intake.locate(str(error), text)) from None

    def extract_many(
        self, items: Iterable[str | Document | None], jobs: int = 1
    ) -> Generator[Result, None, None]:
        """One Result for each item, lazily and in order.

        A missing item (None, NaN) gives an empty Result, and an unusable one a Result with `error`.

        Args:
            items: Texts or Documents; it may be endless.
            jobs: How many processes share the work. One means this process.
        """
        return self._stream(intake.batches(intake.as_stream(items)), whole_number("jobs", jobs))

    def _stream(self, batches: Iterator[intake.Batch], jobs: int) -> Generator[Result, None, None]:
        if jobs == 1:
            for batch in batches:
                yield from self._run(batch)
            return
        from medkey import workers

        yield from workers.share(self._run, batches, jobs)

    def _run(self, batch: intake.Batch) -> list[Result]:
        """A batch's Results. Each engine gets all its documents at once."""
        results: dict[int, Result] = {}
        groups: defaultdict[Route, list[tuple[int, Document]]] = defaultdict(list)
        for index, document in enumerate(batch.documents, batch.start):
            if document.error is not None:
                results[index] = _result(document, self._router.undecided, (), document.error)
                continue
            try:
                route = self._router.route(document)
            except InputError as error:
                problem = intake.locate(str(error), document, index)
                results[index] = _result(document, self._router.undecided, (), problem)
                continue
            if _has_letters(document):
                groups[route].append((index, document))
            else:
                results[index] = _result(document, route, ())
        for route, group in groups.items():
            results.update(self._run_group(route, group))
        return [results[index] for index in sorted(results)]

    def _run_group(self, route: "Route", group: list[tuple[int, Document]]) -> dict[int, Result]:
        """Results by index. If the engine fails, the group is halved until the cause is alone."""
        try:
            found = self._find(route, [document for _, document in group])
        except InputError as error:
            if half := len(group) // 2:
                return self._run_group(route, group[:half]) | self._run_group(route, group[half:])
            index, document = group[0]
            return {index: _result(document, route, (), intake.locate(str(error), document, index))}
        return {
            index: _result(document, route, keyphrases)
            for (index, document), keyphrases in zip(group, found, strict=True)
        }

    def _find(self, route: "Route", documents: Sequence[Document]) -> list[tuple[Keyphrase, ...]]:
        engine, annotator = self._router.engine(route), self._annotator
        try:
            parts = engine.find(
                documents, top=self._top, explain=self._explain, thorough=annotator.is_selective
            )
            merge = _MERGING.get(route.method, 0)
            return [found for part in parts for found in annotator.annotate(part, merge)]
        except (InputError, ModelError, UsageError):
            raise
        except Exception as fault:
            raise InputError(f"extraction failed: {faults.describe(fault)}") from None


def extract(text: str | Document, **options: Unpack[Options]) -> Result:
    """The keyphrases of one text. The options are those of `Extractor`."""
    return _extractor(options).extract(text)


def extract_many(
    items: Iterable[str | Document | None], jobs: int = 1, **options: Unpack[Options]
) -> Generator[Result, None, None]:
    """One Result for each item, lazily and in order. See `Extractor.extract_many`."""
    return _extractor(options).extract_many(items, jobs)


_remembered = lru_cache(maxsize=32, typed=True)(Extractor)


def _extractor(options: Options) -> Extractor:
    """Reuse an Extractor unless its options name files, which may change between calls."""
    check_options(options, Options.__annotations__)
    for name, value in options.items():
        if value is not None and (name in _FILES or not isinstance(value, str | int)):
            return Extractor(**options)
    return _remembered(**options)  # type: ignore[arg-type]


def _has_letters(document: Document) -> bool:
    return any(map(_LETTER.search, (document.title, document.abstract, document.body)))


def _result(
    document: Document, route: "Route", found: tuple[Keyphrase, ...], error: str | None = None
) -> Result:
    return Result(found, route.language, route.method, document.id, error, document)


def _portable(setting: object) -> object:
    """The setting in a form that another process, in another folder, can load again."""
    if isinstance(setting, PathLike):
        return Path(setting).absolute()
    return list(setting) if isinstance(setting, Iterator) else setting
