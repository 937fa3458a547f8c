"""The spaCy component, which puts a Doc's keyphrases in a group of spans."""

import shutil
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self, Unpack

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch

from medkey.documents import Document
from medkey.errors import InputError, UsageError
from medkey.extractor import Extractor, Options
from medkey.integrations import UNPLACED, luggage, problem
from medkey.lazy import lazy
from medkey.methods import AUTO, LANGUAGES
from medkey.results import TYPES, Result

UNTYPED = "KEYPHRASE"
"""The label of a phrase that has no type."""

_MULTILINGUAL = ("xx", "mul", None)


class KeyphraseSpans(Pipe):
    """Fills ``doc.spans[spans_key]`` with every occurrence of each keyphrase, the best first.

    A span's ``label_`` is the phrase's type in capitals, its ``kb_id_`` the concept's id, and its
    ``id_`` the phrase's text. It covers whole tokens. The rest is plain data in the group's
    ``attrs``, so it is saved with the Doc.
    """

    def __init__(self, name: str, spans_key: str, **options: Unpack[Options]) -> None:
        self.name, self.spans_key = name, spans_key
        self._options = luggage.anchored(options)
        # A saved pipeline is built before `from_disk` can say where its copies of the files are.
        if not luggage.files(self._options):
            self.extractor = Extractor(**self._options)

    @lazy
    def extractor(self) -> Extractor:
        """The Extractor with the component's settings."""
        return Extractor(**self._options)

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that spans can have."""
        return (*map(str.upper, TYPES), UNTYPED)

    def __call__(self, doc: Doc) -> Doc:
        """Annotate one Doc.

        Raises:
            InputError: It failed. Its group is then empty.
        """
        doc.spans[self.spans_key] = []
        return self._annotate(doc, self.extractor.extract(doc.text))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        """Annotate Docs in batches. One that fails goes to the error handler, without the rest."""
        for docs in minibatch(stream, batch_size):  # type: ignore[no-untyped-call]
            results = self.extractor.extract_many(
                Document(body=doc.text, origin=UNPLACED) for doc in docs
            )
            for doc, result in zip(docs, results, strict=True):
                if result.error is None:
                    yield self._annotate(doc, result)
                else:
                    error = InputError(problem(result))
                    self.get_error_handler()(self.name, self, [doc], error)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The model, vocabulary and lists that the settings name."""
        return luggage.pack(self._options)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Use the files of `to_bytes`, from a temporary folder."""
        if luggage.files(self._options):
            folder = Path(tempfile.mkdtemp(prefix="medkey-"))
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            luggage.unpack(data, folder)
            self.from_disk(folder)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Copy those files into a folder, unless they were loaded from it."""
        if luggage.within(Path(path), self._options) != self._options:
            luggage.unpack(self.to_bytes(), Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Use the files of `to_disk`."""
        self._options = luggage.within(Path(path), self._options)
        self.extractor = Extractor(**self._options)
        return self

    def _annotate(self, doc: Doc, result: Result) -> Doc:
        spans, scores = [], []
        for phrase in result:
            label = phrase.type.upper() if phrase.type else UNTYPED
            concept = phrase.concept.id if phrase.concept else ""
            last = None
            for start, end in phrase.spans:
                span = doc.char_span(start, end, label, concept, None, "expand", phrase.text)
                if span is not None and (span.start, span.end) != last:  # two in one token
                    last = span.start, span.end
                    spans.append(span)
                    scores.append(phrase.score)
        attrs = {
            "scores": scores,
            "keyphrases": {phrase.text: phrase.to_dict() for phrase in result},
            "language": result.language,
            "method": result.method,
        }
        doc.spans[self.spans_key] = SpanGroup(doc, name=self.spans_key, attrs=attrs, spans=spans)
        return doc


def pipeline_language(nlp: Language) -> str:
    """The language that a pipeline says its texts are in."""
    if nlp.lang in _MULTILINGUAL:
        return AUTO
    if nlp.lang not in LANGUAGES:
        raise UsageError(
            f"medkey reads {' and '.join(LANGUAGES.values())}, and the pipeline's language is"
            f" {nlp.lang!r}: set the component's language to have its texts read anyway"
        )
    return str(nlp.lang)


def _keyphrase(span: Span) -> dict[str, Any] | None:
    """``span._.keyphrase``: the entry that a span is an occurrence of, as in JSON output."""
    entries = (group.attrs.get("keyphrases", {}).get(span.id_) for group in span.doc.spans.values())
    return next(filter(None, entries), None)


Span.set_extension("keyphrase", getter=_keyphrase, force=True)
