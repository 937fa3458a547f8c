"""What a question asks for: its concepts and words, how much each matters, and nothing denied."""

from collections.abc import Sequence
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from medkey.arrays import Mask
from medkey.detection import detector
from medkey.documents import Document, Span
from medkey.errors import InputError, UsageError
from medkey.extractor import extract
from medkey.meaning.negation import denied
from medkey.methods import AUTO, LANGUAGES, check_language
from medkey.results import Concept, Keyphrase
from medkey.search.terms import CONCEPTS, STOP_WORDS, WORDS, Analysis, Term

MAX_CHARACTERS = 10_000

_FOCUS = 0.5
"""What the first keyphrase has beyond the best score."""


class Part(NamedTuple):
    """The name of a concept, or one word outside any.

    Attributes:
        terms: Its words, and the diseases that are named inside it.
        phrase: The best keyphrase that it lies in, counted from the focus.
        importance: That keyphrase's score, and more for the focus; zero outside keyphrases.
    """

    span: Span
    terms: tuple[Term, ...]
    concept: Concept | None
    phrase: int | None = None
    importance: float = 0

    @property
    def stems(self) -> list[str]:
        """Those of its words that are not stop words."""
        return [stem for field, stem in self.terms if field == WORDS]


class Question(NamedTuple):
    """A question as it was understood.

    Attributes:
        keyphrases: Those that it does not deny, the focus first.
        parts: In order of position.
        alternatives: Its parts in the other language, if it is too short to tell which it is in.
        foreign: Whether it is clearly in a language that medkey lacks.
    """

    text: str
    language: str
    keyphrases: Sequence[Keyphrase]
    parts: Sequence[Part]
    alternatives: Sequence[Part] = ()
    foreign: bool = False


def understand(text: str, language: str = AUTO) -> Question:
    """Read a question.

    Raises:
        UsageError: An argument is wrong.
        InputError: The question is too long.
    """
    if not isinstance(text, str):
        raise UsageError(f"a question must be a str, not {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the question is longer than the limit of {MAX_CHARACTERS:,} characters")
    check_language(language)
    foreign, languages = False, [language]
    if language == AUTO:
        language, clear, _ = detector.bundled().detect(Document(body=text), None)
        foreign = clear and language not in LANGUAGES
        languages = sorted(LANGUAGES, key=lambda code: code != language)
        languages = languages[:1] if clear and not foreign else languages
    readings = sorted((Analysis([text], code) for code in languages), key=_named, reverse=True)
    keyphrases = extract(text, method="post", language=readings[0].tokens.language)
    return _question(text, readings, keyphrases)._replace(foreign=foreign)


def like(text: str, language: str, keyphrases: Sequence[Keyphrase]) -> Question:
    """A record as a question; of a long one, its start."""
    text = text[:MAX_CHARACTERS]
    return _question(text, [Analysis([text], language)], keyphrases)


def _named(reading: Analysis) -> int:
    """How many characters name concepts."""
    return sum(mention.span[1] - mention.span[0] for mention in reading.mentions[0])


def _question(text: str, readings: list[Analysis], keyphrases: Sequence[Keyphrase]) -> Question:
    unwanted = np.zeros(len(text), np.bool_)
    affirmed = [phrase for phrase in keyphrases if not phrase.negated]
    for start, end in (span for phrase in keyphrases if phrase.negated for span in phrase.spans):
        unwanted[start:end] = True
    owner = np.full(len(text), len(affirmed))
    for rank, phrase in reversed(list(enumerate(affirmed))):
        for start, end in phrase.spans:
            owner[start:end] = rank
    scores = [phrase.score for phrase in affirmed]
    scores[:1] = [max(scores, default=0) + _FOCUS]

    def asked(parts: Sequence[Part]) -> list[Part]:
        kept = [part for part in parts if not unwanted[slice(*part.span)].any()]
        ranks = [int(owner[slice(*part.span)].min()) for part in kept]
        return [
            part._replace(phrase=rank, importance=scores[rank]) if rank < len(affirmed) else part
            for part, rank in zip(kept, ranks, strict=True)
        ]

    first, *others = [_parts(reading, unwanted) for reading in readings]
    small = {part.span for part in first if not part.stems}
    alternatives = [part for parts in others for part in parts if part.span not in small]
    return Question(text, readings[0].tokens.language, affirmed, asked(first), asked(alternatives))


def _parts(reading: Analysis, unwanted: Mask) -> list[Part]:
    """A text's parts. The characters of those that it denies are marked in `unwanted`."""
    tokens, mentions = reading.tokens, reading.mentions[0]
    if not len(tokens):
        return []
    runs = tokens.runs(0, [each.span for each in mentions])
    named = {start: (end, each.concept) for (start, end), each in zip(runs, mentions, strict=True)}
    fields = [STOP_WORDS if stop else WORDS for stop in tokens.stop.tolist()]
    terms = tuple(zip(fields, reading.stems, strict=True))
    parts, bounds = [], [0]
    while (start := bounds[-1]) < len(tokens):
        end, concept = named.get(start, (start + 1, None))
        span = tokens.span(0, start, end)
        implied = [(CONCEPTS, each.concept.id) for each in reading.implied[0] if each.span == span]
        parts.append(Part(span, (*terms[start:end], *implied), concept))
        bounds.append(end)
    for part in compress(parts, denied(tokens, list(pairwise(bounds)))):
        unwanted[slice(*part.span)] = True
    return parts
