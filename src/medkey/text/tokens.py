"""A batch of texts as arrays of tokens, with offsets into the unchanged texts.

A token is a run of letters and digits. A compound such as "SARS-CoV-2" is several tokens whose
links are GLUE, so it matches "SARS CoV 2" and yet is never cut. Python loops only over rare cases.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, product

import numpy as np

from medkey.arrays import Hashes, Indices, Integers, Mask, Records, run_bounds
from medkey.lazy import lazy
from medkey.text import context, links, pieces
from medkey.text.context import Draft
from medkey.text.echoes import Echoes
from medkey.text.hashing import RunHasher, hash_word
from medkey.text.informal import Informal
from medkey.text.language import ACCENTS, load_language
from medkey.text.mending import LETTER_APOSTROPHE, mend

_BETWEEN_TEXTS = "\n\n"
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]")
_MOST_CUTS = 2  # rounds of putting back missing spaces: "usia25tahun" needs two


@dataclass
class Tokens:
    """The tokens of a batch of texts, end to end.

    Attributes:
        text: The texts, joined, with spaces in place of a terminal's codes.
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
    def code(self) -> Hashes:
        """Equal for the forms of a word within one text."""
        return self.form + self.document.view(np.uint64)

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

    def span(self, text: int, start: int, end: int) -> tuple[int, int]:
        """Where the tokens from `start` up to `end` stand in their own text."""
        offset = self.offsets.item(text)
        return self.start.item(start) - offset, self.end.item(end - 1) - offset

    def runs(self, text: int, spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
        """The reverse of `span`: the first token of each span, and the token after its last."""
        offset, start, end = self.offsets.item(text), self.start.data, self.end.data
        low, high = self.bounds.item(text), self.bounds.item(text + 1)
        runs = []
        for opening, closing in spans:
            first = last = bisect_right(end, offset + opening, low, high)
            closing += offset
            while last < high and start[last] < closing:
                last += 1
            runs.append((first, last))
        return runs

    def phrase(self, start: int, end: int) -> str:
        """The tokens from `start` up to `end` as their author wrote them."""
        written = self.text[self.start[start] : self.end[end - 1]]
        if "(" in written and ")" not in written:  # the short form "FEV(1)"
            written += ")"
        return mend(written, self.language)


def tokenize(texts: Sequence[str], language: str = "en") -> Tokens:
    """Split texts into tokens. A text's tokens do not depend on the rest of the batch."""
    text = _BETWEEN_TEXTS.join(["", *texts, ""])
    if "\x1b" in text:  # colours in text that was copied from a terminal
        text = _TERMINAL_CODE.sub(lambda code: " " * len(code[0]), text)
    margin = len(_BETWEEN_TEXTS)
    offsets = np.array(list(accumulate((len(each) + margin for each in texts), initial=margin)))
    bounds, keys = split(text)
    lexicon, describer = load_language(language), _describer(language)
    described = describer.describe(text, bounds, keys)
    present = int(np.bitwise_or.reduce(described["flags"]))
    if fused := present & pieces.FUSED:
        bounds, described = _unfused(text, bounds, described, describer)
        present = int(np.bitwise_or.reduce(described["flags"]))
    # NumPy copies records from a strided view field by field, thirty times as slowly.
    gaps, words = (described.take(np.arange(first, len(described), 2)) for first in (0, 1))
    start, end = bounds[1:-1:2].copy(), bounds[2::2].copy()
    if fused:
        context.hyphenate_fused(words, gaps, start, end)
    if present & pieces.JOINING:
        words, gaps, start, end = context.join_words(
            words, gaps, start, end, text, describer, lexicon
        )
        present |= int(np.bitwise_or.reduce(words["flags"]))
    if lexicon.informal:
        echoes = Echoes(words, gaps, start, end, text, describer, lexicon.informal)
        words, gaps, start, end = echoes.join(_codes(text))
    informal = lexicon.informal is not None
    link = links.link(words["shape"], gaps["shape"], informal)
    draft = Draft(words, gaps, link, start, end)
    if present & pieces.EPITHET:
        context.bind_species(draft)
    if present & (pieces.PLUS | pieces.MINUS):
        context.take_signs(draft, informal)
    stop = context.bind_compounds(draft)
    if present & pieces.LABEL:
        context.free_labels(draft, stop)
    if present & pieces.ACRONYM:
        context.free_acronyms(draft, stop, informal)
    if lexicon.informal:
        context.stop_courtesies(draft, stop, _courtesies(lexicon.informal))
    return Tokens(
        language, text, offsets, start.searchsorted(offsets), start, end, words, gaps, link, stop
    )


def split(text: str) -> tuple[Indices, Hashes]:
    """The bounds between the words and gaps of a text, and the hash of each piece."""
    codes = _codes(text)
    bounds = run_bounds(_word_characters().take(codes, mode="clip"))
    return bounds, RunHasher(codes).between(bounds)


def _codes(text: str) -> Integers:
    # A NUL would add nothing to a piece's hash.
    return np.frombuffer(text.replace("\0", "\1").encode("utf-32-le", "surrogatepass"), "<u4")


def _unfused(
    text: str, bounds: Indices, described: Records, describer: pieces.Pieces
) -> tuple[Indices, Records]:
    """The bounds and pieces, with an empty gap wherever a word lacks a space."""
    hasher = RunHasher(_codes(text))
    for _ in range(_MOST_CUTS):
        at = described["cut"].nonzero()[0].repeat(2)
        if len(at):
            bounds = np.insert(bounds, at + 1, bounds[at] + described["cut"][at])
            described = describer.describe(text, bounds, hasher.between(bounds))
    return bounds, described


@cache
def _courtesies(informal: Informal) -> Hashes:
    pairs = [pair for lists in informal.courtesies for pair in product(*lists)]
    forms = np.array([[hash_word(informal.form(w)) for w in pair] for pair in pairs], np.uint64)
    return np.sort(context.pair_keys(*forms.T))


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
