"""A batch of texts as arrays of tokens, with offsets into the unchanged texts.

A token is a run of letters and digits. A compound such as "SARS-CoV-2" is several tokens whose
links are GLUE, so it matches "SARS CoV 2" and yet is never cut. No step loops over tokens in Python.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate

import numpy as np

from medkey.arrays import Hashes, Indices, Integers, Mask, Records, run_bounds
from medkey.text import links, pieces
from medkey.text.hashing import RunHasher
from medkey.text.language import Language, fold, load_language
from medkey.text.mending import is_one_word, mend
from medkey.text.pieces import Gap, Kind

_BETWEEN_TEXTS = "\n\n"
_ACRONYM_MARK = np.uint64(0x5851F42D4C957F2D)
_SIGN_MARK = np.uint64(0x14057B7EF767814F)
_SIGNED = np.isin(np.arange(len(Kind)), [Kind.SYMBOL, Kind.INITIAL, Kind.CAPITALISED, Kind.NUMBER])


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

    @cached_property
    def form(self) -> Hashes:
        """Equal for the spellings, singular and plural of a word."""
        return self.words["form"].copy()

    @cached_property
    def stem(self) -> Hashes:
        """Equal for words with one Porter stem."""
        return self.words["stem"].copy()

    @cached_property
    def kind(self) -> Integers:
        """Each token's Kind."""
        return self.words["shape"].copy()

    @cached_property
    def sizes(self) -> Indices:
        """The number of tokens in each text."""
        return self.bounds[1:] - self.bounds[:-1]

    @cached_property
    def document(self) -> Indices:
        """The text that each token belongs to."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    @cached_property
    def sentence(self) -> Indices:
        """Each token's sentence, counted through the batch."""
        return (self.link[:-1] >= links.SENTENCE).cumsum()

    @cached_property
    def parted(self) -> Mask:
        """For each link, whether a phrase may start or end there without cutting a compound."""
        parted: Mask = self.link != links.GLUE
        return parted

    @cached_property
    def word(self) -> Indices:
        """Each token's word, counted through the batch from 1; a compound is one word."""
        return self.parted[:-1].cumsum()

    def phrase(self, start: int, end: int) -> str:
        """The tokens from `start` up to `end` as their author wrote them."""
        return mend(self.text[self.start[start] : self.end[end - 1]], self.language)


def tokenize(texts: Sequence[str], language: str = "en") -> Tokens:
    """Split texts into tokens. A text's tokens do not depend on the rest of the batch."""
    text = _BETWEEN_TEXTS.join(["", *texts, ""]) or _BETWEEN_TEXTS
    margin = len(_BETWEEN_TEXTS)
    offsets = np.array(list(accumulate((len(each) + margin for each in texts), initial=margin)))
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    bounds = run_bounds(_word_characters().take(codes, mode="clip"))
    # The length tells apart runs that differ only in trailing NULs, which add nothing to the hash.
    keys = RunHasher(codes)(bounds[:-1], bounds[1:]) + (bounds[1:] - bounds[:-1]).view(np.uint64)
    describer = _describer(language)
    described = describer.describe(text, bounds, keys)
    words, gaps = described[1::2], described[::2]
    start, end = bounds[1:-1:2].copy(), bounds[2::2].copy()

    link = links.link(words["shape"], gaps["shape"])
    rare = _RARE_GAPS.take(gaps["shape"]).nonzero()[0]
    if len(rare) and (joined := _join(text, start, end, words, gaps, link, rare, language)):
        kept = np.ones(len(gaps), np.bool_)
        kept[joined] = False
        at = kept.nonzero()[0]
        words, start, end = words.take(at[:-1]), start.take(at[:-1]), end.take(at[1:] - 1)
        gaps, link = gaps.take(at), link.take(at)
    _take_signs(words, gaps, link, end)
    bonded = (words["bonds_after"][:-1] & words["bonds_before"][1:]).nonzero()[0] + 1
    link[bonded[link[bonded] == links.SPACE]] = links.GLUE
    stop = _stop_words(words, gaps, link)
    return Tokens(
        language, text, offsets, start.searchsorted(offsets), start, end, words, gaps, link, stop
    )


_RARE_GAPS = np.isin(np.arange(len(Gap)), [Gap.LINE_HYPHEN, Gap.SOFT_HYPHEN, Gap.APOSTROPHE])


def _join(
    text: str,
    start: Indices,
    end: Indices,
    words: Records,
    gaps: Records,
    link: Integers,
    rare: Indices,
    code: str,
) -> list[int]:
    """The tokens that belong to the one before: a broken word's second half, or a clitic.

    The PIECE of the token that takes them in is brought up to date.
    """
    language: Language = load_language(code)
    flags = words["flags"]
    joined: list[int] = []
    halves: dict[int, list[str]] = {}
    head = 0
    for at, gap in zip(rare.tolist(), gaps["shape"][rare].tolist(), strict=True):
        if gaps["flags"][at]:
            continue
        if not joined or joined[-1] != at - 1:
            head = at - 1
        if gap == Gap.APOSTROPHE:
            if flags[at] & (pieces.POSSESSIVE | pieces.CONTRACTION):
                joined.append(at)
            if flags[at] & pieces.CONTRACTION:
                flags[head] |= pieces.STOP
            continue
        left, right = text[start[at - 1] : end[at - 1]], text[start[at] : end[at]]
        if gap == Gap.SOFT_HYPHEN or is_one_word(left, right, language):
            joined.append(at)
            halves.setdefault(head, [left]).append(right)
        elif fold(right) in language.suspenders:
            link[at] = links.PAUSE
    for head, parts in halves.items():
        words[head] = _describer(code).describe_word("".join(parts))
    return joined


def _take_signs(words: Records, gaps: Records, link: Integers, end: Indices) -> None:
    """Make the sign of "CD4+" or "HER2-" part of its token; any other sign is punctuation."""
    signs = gaps["flags"][1:] & (pieces.PLUS | pieces.MINUS)
    at = signs.nonzero()[0]
    if not len(at):
        return
    kind, sign = words["shape"][at], signs[at]
    own = np.where(sign == pieces.PLUS, _SIGNED[kind], kind == Kind.SYMBOL)
    link[at[~own] + 1] = np.maximum(link[at[~own] + 1], links.PAUSE)
    end[at[own]] += 1
    _mark(words, at[own], _SIGN_MARK * sign[own])


def _stop_words(words: Records, gaps: Records, link: Integers) -> Mask:
    """Which tokens are stop words where they stand. Acronyms are told from their look-alikes."""
    flags, kind = words["flags"].copy(), words["shape"]
    stop: Mask = (flags & pieces.STOP).astype(np.bool_)
    glued = link == links.GLUE
    # "follow-up" and "vitamin A" are terms, "e.g." is not.
    stop &= ~(glued[:-1] | glued[1:])
    dotted = (glued[:-1] & (gaps["shape"][:-1] == Gap.DOT) & (kind == Kind.LETTER)).nonzero()[0]
    stop[dotted] = stop[dotted - 1] = True
    # The capital of "toxin A", in the middle of a sentence, is a label and no article.
    at = (stop & (kind == Kind.INITIAL) & (link[:-1] == links.SPACE)).nonzero()[0]
    if len(at):
        in_title_case = (kind.take(at + 1, mode="clip") == Kind.CAPITALISED) & (link[at + 1] == 1)
        stop[at[~stop[at - 1] & ~in_title_case & (words["initial"][at] == ord("a"))]] = False
    at = (flags & pieces.ACRONYM).nonzero()[0]
    if len(at):
        shouted = (flags & pieces.SHOUTED).astype(np.bool_)
        before = shouted[at - 1] & (link[at] == links.SPACE)
        after = shouted.take(at + 1, mode="clip") & (link[at + 1] == links.SPACE)
        at = at[~(before | after)]
        stop[at] = False
        _mark(words, at, _ACRONYM_MARK)
    return stop


def _mark(words: Records, at: Indices, mark: np.uint64 | Integers) -> None:
    """Set tokens apart from the words that they would otherwise match."""
    words["form"][at] ^= mark
    words["stem"][at] ^= mark


@cache
def _describer(language: str) -> pieces.Pieces:
    return pieces.Pieces(load_language(language))


@cache
def _word_characters() -> Mask:
    """For each code point up to the last emoji, whether it is a letter, digit or accent."""
    table = np.strings.isalnum(np.arange(0x20000, dtype="<u4").view("<U1"))
    for first, last in ((0x300, 0x36F), (0x1AB0, 0x1AFF), (0x1DC0, 0x1DFF)):
        table[first : last + 1] = True
    return table
