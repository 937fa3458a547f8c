"""A document's language and kind."""

from collections.abc import Callable
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from medkey import storage
from medkey.detection.glance import LONG, QUICK, CommonWords
from medkey.documents import Document

FOLDER = storage.BUNDLED / "auto"

_SURE = 2.5
"""The log-odds past which a longer look does not change the kind."""
_HAS_ABSTRACT, _TITLE_ALONE = 1.5, 1.5
"""What a Document's fields add to the log-odds of an article: enough to tip a close call."""


class Verdict(NamedTuple):
    """What a document is.

    Attributes:
        language: "en", "id" or `UNSUPPORTED`; "en" for a text that could be either.
        clear: Whether the text leaves no doubt of its language.
        kind: "article" or "post".
    """

    language: str
    clear: bool
    kind: str


class Detector:
    """Judges each document by itself. Threads may share one."""

    def __init__(self, folder: Path) -> None:
        self._model = storage.open_model(folder)
        with storage.damage_reported(folder):
            self._common = CommonWords(self._model)

    def detect(self, document: Document, language: str | None = None) -> Verdict:
        """The document's kind, and its language unless that is given."""
        text, clear = document.text, True
        prior = _HAS_ABSTRACT if document.abstract else 0 if document.body else _TITLE_ALONE
        seen, article = self._common.glance(text, QUICK)
        language = language or seen
        if (language is None or abs(article + prior) < _SURE) and len(text) > QUICK[0] * QUICK[1]:
            seen, article = self._common.glance(text, LONG)
            language = language or seen
        if language is None:
            language, clear = self._read(text)
        return Verdict(language, clear, "article" if article + prior > 0 else "post")

    @cached_property
    def _read(self) -> Callable[[str], tuple[str, bool]]:
        from medkey.detection import lexicon, reading

        with storage.damage_reported(self._model.folder):
            return partial(reading.read, lexicon=lexicon.Lexicon(self._model))


@cache
def bundled() -> Detector:
    """The detector with the bundled model."""
    return Detector(FOLDER)
