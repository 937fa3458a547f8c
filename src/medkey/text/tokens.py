"""A batch of texts as arrays of tokens, with offsets into the unchanged texts.

A token is a run of letters and digits. A compound such as "SARS-CoV-2" is several tokens whose
links are GLUE, so it matches "SARS CoV 2" and yet is never cut. Python loops only over rare cases.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

import numpy as np

from medkey.arrays import Hashes, Indices, Integers, Mask, Records, run_bounds
from medkey.lazy import lazy
from medkey.text import context, links, pieces
from medkey.text.context import Draft
from medkey.text.hashing import RunHasher
from medkey.text.language import ACCENTS, load_language
from medkey.text.mending import LETTER_APOSTROPHE, mend

_BETWEEN_TEXTS = "\n\n"


@dataclass
class Tokens:
    """The tokens of a batch of texts, end to end.

    Attributes:
        text: The texts, joined.
        offsets: Where each text starts in `text`.
        bounds: Each text's first token, and then the number of tokens.
        start, end: Each token's place in `text`.
        words: Each token's PIECE.
        gaps: The PIECE before each token, and then the one after the last.
        link: The link in each of those gaps.
        stop: Whether a token is a stop word where it stands.
    """

    language: str
    text: str
    offsets: Indices
    bounds: Indices
    start: Indices
    end: Indices
    words: Records
    gaps: Records
    link: Integers
    stop: Mask

    def __len__(self) -> int:
        return len(self.start)

    @lazy
    def form(self) -> Hashes:
        """Equal for the spellings, singular and plural of a word."""
        return self.words["form"].copy()

    @lazy
    def stem(self) -> Hashes:
        """Equal for words with one Porter stem."""
        return self.words["stem"].copy()

    @lazy
    def kind(self) -> Integers:
        """Each token's Kind."""
        return self.words["shape"].copy()

    @lazy
    def sizes(self) -> Indices:
        """The number of tokens in each text."""
        return self.bounds[1:] - self.bounds[:-1]

    @lazy
    def document(self) -> Indices:
        """The text that each token belongs to."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    @lazy
    def sentence(self) -> Indices:
        """Each token's sentence, counted through the batch."""
        return (self.link[:-1] >= links.SENTENCE).cumsum()

    @lazy
    def parted(self) -> Mask:
        """For each link, whether a phrase may start or end there without cutting a compound."""
        parted: Mask = self.link != links.GLUE
        return parted

    @lazy
    def word(self) -> Indices:
        """Each token's word, counted through the batch from 1; a compound is one word."""
        return self.parted[:-1].cumsum()

    def phrase(self, start: int, end: int) -> str:
        """The tokens from `start` up to `end` as their author wrote them."""
        return mend(self.text[self.start[start] : self.end[end - 1]], self.language)


def tokenize(texts: Sequence[str], language: str = "en") -> Tokens:
    """Split texts into tokens. A text's tokens do not depend on the rest of the batch."""
    text = _BETWEEN_TEXTS.join(["", *texts, ""])
    margin = len(_BETWEEN_TEXTS)
    offsets = np.array(list(accumulate((len(each) + margin for each in texts), initial=margin)))
    bounds, keys = split(text)
    describer = _describer(language)
    described = describer.describe(text, bounds, keys)
    present = int(np.bitwise_or.reduce(described["flags"]))
    words, gaps = described[1::2], described[::2]
    start, end = bounds[1:-1:2].copy(), bounds[2::2].copy()
    if present & pieces.JOINING:
        words, gaps, start, end = context.join_words(
            words, gaps, start, end, text, describer, load_language(language)
        )
        present |= int(np.bitwise_or.reduce(words["flags"]))
    link = links.link(words["shape"], gaps["shape"])
    draft = Draft(words, gaps, link, start, end)
    if present & (pieces.PLUS | pieces.MINUS):
        context.take_signs(draft)
    stop = context.bind_compounds(draft)
    if present & pieces.LABEL:
        context.free_labels(draft, stop)
    if present & pieces.ACRONYM:
        context.free_acronyms(draft, stop)
    return Tokens(
        language, text, offsets, start.searchsorted(offsets), start, end, words, gaps, link, stop
    )


def split(text: str) -> tuple[Indices, Hashes]:
    """The bounds between the words and gaps of a text, and the hash of each piece."""
    # A NUL would add nothing to a piece's hash.
    codes = np.frombuffer(text.replace("\0", "\1").encode("utf-32-le", "surrogatepass"), "<u4")
    bounds = run_bounds(_word_characters().take(codes, mode="clip"))
    return bounds, RunHasher(codes).between(bounds)


@cache
def _describer(language: str) -> pieces.Pieces:
    return pieces.Pieces(load_language(language))


@cache
def _word_characters() -> Mask:
    """For each code point up to the last emoji, whether it is a letter, digit or accent."""
    table = np.strings.isalnum(np.arange(0x20000, dtype="<u4").view("<U1"))
    for first, last in ACCENTS:
        table[first : last + 1] = True
    table[ord(LETTER_APOSTROPHE)] = False
    return table
