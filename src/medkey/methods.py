"""The methods by name. A method's code and model are loaded when it is first used."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Protocol

from medkey import storage
from medkey.documents import Document
from medkey.errors import ModelError, UsageError

if TYPE_CHECKING:
    from medkey.findings import Findings

_RANKERS = {
    "article": "medkey.ranking.article.ranker:ArticleRanker",
    "hybrid": "medkey.ranking.hybrid:HybridRanker",
    "kpminer": "medkey.ranking.kpminer:KPMinerRanker",
    "kea": "medkey.ranking.kea:KeaRanker",
    "rake": "medkey.ranking.rake:RakeRanker",
}
RANKERS = tuple(_RANKERS)
TAGGERS = (
    "post",
    "crf",
    "lstm",
    "bilstm",
    "stacked-bilstm",
    "stacked-bilstm-crf",
    "weighted-bilstm",
)
_ENGINES = _RANKERS | dict.fromkeys(TAGGERS, "medkey.tagging.tagger:Tagger")
METHODS = tuple(_ENGINES)
UNTRAINED = ("rake",)
"""The methods that learn nothing."""
TRAINABLE = tuple(method for method in METHODS if method not in UNTRAINED)
LANGUAGES = {"en": "English", "id": "Indonesian"}
AUTO = "auto"
"""In place of a method or a language, it leaves the choice to medkey."""

_loading = Lock()


class Engine(Protocol):
    """A method, ready to run. Threads may share one."""

    @property
    def method(self) -> str:
        """The method's name."""

    @property
    def language(self) -> str:
        """The code of the language that its model reads."""

    def find(
        self, documents: Sequence[Document], *, top: int | None, explain: bool, thorough: bool
    ) -> Iterator["Findings"]:
        """Each document's keyphrases, best first, whatever else is in the batch; in parts.

        With `top` None, a ranker gives its usual number and a tagger every phrase that it finds.
        With `thorough`, a ranker holds back no phrase for its low score.
        """


def check(method: str) -> None:
    """Refuse a name that is no method's."""
    if method not in METHODS:
        raise UsageError(f"unknown method {method!r}: choose one of {', '.join(METHODS)}")


def check_language(language: object) -> None:
    """Refuse what is neither "auto" nor a language's code."""
    if language not in (AUTO, *LANGUAGES):
        raise UsageError(f"unknown language {language!r}; choose auto, {', '.join(LANGUAGES)}")


def languages(method: str) -> tuple[str, ...]:
    """The languages for which a method has a bundled model."""
    return tuple(code for code in LANGUAGES if storage.bundled(method, code).is_dir())


def bundled(method: str, language: str, settings: Mapping[str, object]) -> Engine:
    """A method with its bundled model. Without settings it is loaded once, and then shared."""
    if settings:
        return load(method, storage.bundled(method, language), settings)
    with _loading:
        return _bundled(method, language)


def load(method: str, model: Path, settings: Mapping[str, object]) -> Engine:
    """A method with the model in a folder.

    "auto" is the folder's method. `settings` are the method's own.
    """
    if method != AUTO:
        check(method)
    opened = storage.open_model(model)
    if opened.method not in METHODS:
        raise ModelError(f"{model} is a model for the method {opened.method!r}: upgrade medkey")
    if method not in (AUTO, opened.method):
        raise UsageError(
            f"{model} is a model for {opened.method}, not for {method}: leave the method out"
        )
    module, name = _ENGINES[opened.method].split(":")
    kind = getattr(import_module(module), name)
    if unknown := sorted(settings.keys() - kind.settings):
        known = f"it has {', '.join(kind.settings)}" if kind.settings else "it has none"
        raise UsageError(f"{opened.method} has no setting {unknown[0]!r}: {known}")
    with storage.damage_reported(model):
        if (language := opened.parameters["language"]) not in LANGUAGES:
            raise ModelError(f"{model} is a model for {language!r}: upgrade medkey")
        engine: Engine = kind(opened, **settings)
    return engine


@cache
def _bundled(method: str, language: str) -> Engine:
    return load(method, storage.bundled(method, language), {})
