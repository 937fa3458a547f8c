"""Which method and language a document goes to, given what the caller has named."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from medkey import methods
from medkey.detection import UNSUPPORTED, detector
from medkey.documents import Document
from medkey.errors import InputError, ModelError, UsageError
from medkey.methods import AUTO, LANGUAGES, Engine


class Route(NamedTuple):
    """A method and a language."""

    method: str
    language: str


class Router:
    """Chooses each document's engine. A bundled one without settings loads when first used.

    Attributes:
        undecided: What the Result of a document says when the document failed before any choice.

    Raises:
        UsageError: The method, the language, the model and the settings do not go together.
        ModelError: The model folder cannot be used.
    """

    def __init__(
        self, method: str, language: str, model: Path | None, settings: Mapping[str, object]
    ) -> None:
        self._engines: dict[Route, Engine] = {}
        self._named = None if language == AUTO else language
        if model is not None:
            engine = methods.load(method, model, settings)
            self._owner, method, spoken = f"the model {model}", engine.method, [engine.language]
            self._engines[Route(method, engine.language)] = engine
        elif method == AUTO:
            self._owner, spoken = "medkey", list(LANGUAGES)
            if settings:
                raise UsageError(
                    f"auto has no setting {min(settings)!r}: name a method that has it"
                )
        else:
            methods.check(method)
            self._owner, spoken = f"the bundled {method}", list(methods.languages(method))
            if not spoken:
                raise ModelError(f"the model of {method} is missing: install medkey again")
        self.method, self._spoken = method, spoken
        if self._named and language not in spoken:
            raise UsageError(f"{self._reads()}, not {LANGUAGES[language]}: {_instead(language)}")
        if settings and model is None:
            for code in [language] if self._named else spoken:
                self._engines[Route(method, code)] = methods.bundled(method, code, settings)
        self.undecided = Route(method, self._named or UNSUPPORTED)

    def route(self, document: Document) -> Route:
        """Where a document goes.

        Raises:
            InputError: It is clearly in a language that there is no model for.
        """
        if self._named and self.method != AUTO:
            return self.undecided
        language, clear, kind = detector.bundled().detect(document, self._named)
        if language not in self._spoken:
            if clear:
                raise InputError(self._refusal(language))
            language = self._spoken[0]
        return Route(kind if self.method == AUTO else self.method, language)

    def engine(self, route: Route) -> Engine:
        """The engine at the end of a route."""
        return self._engines.get(route) or methods.bundled(*route, {})

    def _reads(self) -> str:
        return f"{self._owner} reads {' and '.join(LANGUAGES[code] for code in self._spoken)}"

    def _refusal(self, language: str) -> str:
        seen = LANGUAGES.get(language, "in another language")
        remedy = _instead(language) if language in LANGUAGES else "translate it"
        return (
            f"{self._reads()}, and the text seems to be {seen}: {remedy}, or name the language"
            f" ({' or '.join(self._spoken)}) to have it read anyway"
        )


def _instead(language: str) -> str:
    return f"use the method auto or a model trained on {LANGUAGES[language]}"
