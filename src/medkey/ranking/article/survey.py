"""What a batch of articles says about its phrases by itself: which they are, and where."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from medkey.arrays import Indices, Integers
from medkey.documents import SEPARATOR, Document
from medkey.lazy import lazy
from medkey.ranking.candidates import Candidates, barriers, gather, has_letters
from medkey.text import links
from medkey.text.abbreviations import Definition, find_definitions
from medkey.text.pieces import CONNECTOR, Gap
from medkey.text.tokens import Tokens, tokenize

LONGEST_PHRASE = 7  # tokens
ZONES = ("title", "opening", "abstract", "conclusion", "early body", "middle body", "late body")
TITLE, OPENING, ABSTRACT, CONCLUSION, BODY = range(5)
SIDES = ("compound", "word", "stop word", "punctuation")

_LONGEST_TITLE = 60  # tokens, where a text does not say what its title is
_GUESSED_LEAD = 320
_LONGEST_LEAD = 1000
_BODY_MARGIN = 6  # the early and the late body are a sixth of it each
_SIDE_OF_LINK = np.array([0, 1, 3, 3, 3, 3], np.uint8)


@dataclass
class Survey:
    """Every phrase of a batch of articles.

    The table also counts runs that cut a compound, such as "stress" in "stress-induced". They are
    evidence of what a text is about, but only a run that cuts none is ever returned.

    Attributes:
        marks: For each text, the token at which each of ZONES starts, and then the text's end.
    """

    tokens: Tokens
    table: Candidates
    marks: Indices

    @lazy
    def zone(self) -> Indices:
        """Each token's zone."""
        sizes = self.marks[:, 1:] - self.marks[:, :-1]
        return (np.arange(sizes.size) % len(ZONES)).repeat(sizes.ravel())

    @lazy
    def definitions(self) -> list[Definition]:
        """The abbreviations that the texts define."""
        return find_definitions(self.tokens)

    @lazy
    def sides(self) -> tuple[Integers, Integers]:
        """For each link, which of SIDES stands there for a phrase after it, and one before it."""
        left = _SIDE_OF_LINK.take(self.tokens.link)
        spaced, right, stop = left == 1, left.copy(), self.tokens.stop
        left[1:] += stop & spaced[1:]
        right[:-1] += stop & spaced[:-1]
        return left, right


def survey(documents: Sequence[Document], language: str) -> Survey:
    """Tokenize articles, and find their zones and phrases."""
    tokens = tokenize([document.text for document in documents], language)
    return Survey(tokens, _phrases(tokens), _marks(tokens, documents))


def _phrases(tokens: Tokens) -> Candidates:
    """The runs of words within a clause that hold no stop word but a connector in the middle."""
    content = ~tokens.stop
    opens = content & has_letters(tokens)
    # A bare number can only be a short label after a word: "interleukin 6".
    closes = content & (tokens.end - tokens.start < 3) & tokens.parted[1:]
    closes[1:] &= opens[:-1] & (tokens.link[1:-1] == links.SPACE)
    closes |= opens
    barred = ~np.logical_or(closes, tokens.words["flags"] & CONNECTOR)
    limit = np.minimum(barriers(tokens, barred), np.arange(len(tokens)) + LONGEST_PHRASE)
    return gather(tokens, tokens.form, opens, closes, limit)


def _marks(tokens: Tokens, documents: Sequence[Document]) -> Indices:
    """Where each zone starts. What a Document does not say is guessed from its text."""
    sentences = (tokens.link >= links.SENTENCE).nonzero()[0]
    bounds, offsets = tokens.bounds.tolist(), tokens.offsets.tolist()
    marks = []
    for document, offset, start, end in zip(documents, offsets, bounds, bounds[1:], strict=False):
        offset += len(document.title)
        length = len(SEPARATOR) * bool(document.title) + len(document.abstract)
        title, lead = tokens.start.searchsorted((offset, offset + length)).tolist()
        if not document.title:
            title = _guess_title(tokens, start, end)
        if not document.abstract:
            lead = end if end - title < 1.5 * _GUESSED_LEAD else title + _GUESSED_LEAD
        lead = min(max(lead, title), title + _LONGEST_LEAD)
        after, last = sentences.searchsorted((title + 1, lead)).tolist()
        opening = min(sentences.item(min(after, len(sentences) - 1)), lead)
        conclusion = min(max(sentences.item(max(last - 2, 0)), opening), lead)
        margin = (end - lead) // _BODY_MARGIN
        marks.append((start, title, opening, conclusion, lead, lead + margin, end - margin, end))
    return np.array(marks)


def _guess_title(tokens: Tokens, start: int, end: int) -> int:
    """The end of a short first paragraph, or of a first line that runs into no sentence."""
    window = slice(start + 1, min(start + _LONGEST_TITLE, end) + 1)
    link = tokens.link[window]
    line = (link == links.SENTENCE) & (tokens.gaps["shape"][window] == Gap.LINE)
    breaks = ((link == links.PARAGRAPH) | line).nonzero()[0]
    return start + 1 + breaks.item(0) if len(breaks) else start
