"""For search: every concept that a text mentions, and the names of a concept."""

import lzma
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from medkey.documents import Span
from medkey.meaning import bundled
from medkey.meaning.linking import mentions
from medkey.meaning.reading import Reader
from medkey.meaning.terms import CONCEPT_SHIFT, GENERIC, TYPE, TYPE_NAMES
from medkey.results import Concept
from medkey.text.abbreviations import find_definitions
from medkey.text.tokens import Tokens, tokenize


class Mention(NamedTuple):
    """A term in a text.

    Attributes:
        generic: Whether it is as vague as "disease" or "therapy".
    """

    span: Span
    concept: Concept
    type: str | None
    generic: bool


def concepts_in(texts: Sequence[str], language: str) -> list[list[Mention]]:
    """Each text's terms, in order, with the short forms that it defines; none overlaps another."""
    return concepts_of(tokenize(texts, language))


def concepts_of(tokens: Tokens) -> list[list[Mention]]:
    """`concepts_in`, for texts that are tokenized already."""
    found: list[list[Mention]] = [[] for _ in tokens.sizes]
    reached = 0
    for start, end, sense in _senses(tokens) if len(tokens) else ():
        if start >= reached:
            text, reached = tokens.document.item(start), end
            if number := sense >> CONCEPT_SHIFT:
                about = bundled.concept(number), TYPE_NAMES[sense & TYPE], bool(sense & GENERIC)
                found[text].append(Mention(tokens.span(text, start, end), *about))
    return found


def synonyms(identifier: str, language: str) -> list[str]:
    """A language's terms that name a MeSH record whole. In English they include its heading."""
    return line.split("\t") if (line := _synonyms(language).get(identifier)) else []


def _senses(tokens: Tokens) -> list[tuple[int, int, int]]:
    """Runs of tokens and their senses, the one that counts first where several start together."""
    reader = Reader(tokens, find_definitions(tokens))
    runs = []
    if shorts := reader.short_forms():
        senses, _ = reader.link([reader.spelled_out(*short) for short in shorts])
        runs = [(start, end, sense) for (_, start, end), sense in zip(shorts, senses, strict=True)]
    runs += mentions(tokens, reader.wording, bundled.terms(tokens.language))
    return sorted(runs, key=lambda run: (run[0], -run[1]))


@cache
def _synonyms(language: str) -> dict[str, str]:
    lines = lzma.decompress((bundled.FOLDER / f"synonyms-{language}.tsv.xz").read_bytes())
    return {
        key: rest for key, _, rest in (each.partition("\t") for each in lines.decode().splitlines())
    }
