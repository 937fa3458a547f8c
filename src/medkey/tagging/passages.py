"""A tagger's view of a batch: passages of bounded length, each of which it reads on its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from medkey.arrays import Hashes, Indices, Integers, Mask
from medkey.documents import SEPARATOR
from medkey.lazy import lazy
from medkey.text import links
from medkey.text.mending import HYPHENS
from medkey.text.tokens import Tokens

LONGEST = 512
"""The tokens in a passage. Nearly every post is one passage; a longer text is cut at sentences."""
_TOKENS_AT_ONCE = 8192

MARKS = (".!…", "?", ",;", f"{HYPHENS}–", "/&", "([", ")]", ":")
"""The kinds of punctuation that a tagger tells apart, whatever spaces stand around them."""
_FULL_STOP, _HYPHEN, _SLASH = 1, 1 << 3, 1 << 4
_SPACES = {" ", "\xa0"}
_MARK = np.zeros(ord("…") + 2, np.uint8)
for _bit, _characters in enumerate(MARKS):
    _MARK[[ord(character) for character in _characters]] = 1 << _bit


@dataclass
class Passages:
    """Consecutive passages. Arrays have an entry for each of their tokens, counted from 0.

    Attributes:
        at: Their tokens among `tokens`.
        bounds: Each passage's first token, and then the number of tokens.
    """

    tokens: Tokens
    at: slice
    bounds: Indices

    def __len__(self) -> int:
        return len(self.form)

    @lazy
    def slices(self) -> list[slice]:
        """Each passage's tokens."""
        return [slice(*pair) for pair in pairwise(self.bounds.tolist())]

    @lazy
    def form(self) -> Hashes:
        """Each token's form."""
        return self.tokens.form[self.at]

    @lazy
    def sizes(self) -> Indices:
        """Each passage's number of tokens."""
        return self.bounds[1:] - self.bounds[:-1]

    @lazy
    def passage(self) -> Indices:
        """Each token's passage."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    @lazy
    def place(self) -> Indices:
        """How many tokens of its passage precede each token."""
        return np.arange(len(self)) - self.bounds[self.passage]

    @lazy
    def link(self) -> Integers:
        """The link before each token, and then after the last; the loosest between passages."""
        link = self.tokens.link[self.at.start : self.at.stop + 1].copy()
        link[self.bounds] = links.PARAGRAPH
        return link

    @lazy
    def marks(self) -> Integers:
        """The punctuation after each token, with a bit for each of MARKS."""
        tokens, start = self.tokens, self.tokens.start[self.at]
        gaps = np.empty((len(start), 2), np.intp)
        gaps[:, 0], gaps[:-1, 1] = tokens.end[self.at], start[1:]
        last = self.bounds[1:] - 1
        text_ends = tokens.offsets[tokens.document[self.at][last] + 1] - len(SEPARATOR)
        gaps[last, 1] = np.minimum(text_ends, gaps[last, 0] + 4)
        text = tokens.text[start[0] : gaps[-1, 1] + 1].encode("utf-32-le", "surrogatepass")
        kinds = _MARK.take(np.frombuffer(text, "<u4"), mode="clip")
        marks: Integers = np.bitwise_or.reduceat(kinds, gaps.ravel() - start[0])[::2]
        marks[(marks == 0) & (self.link[1:] >= links.SENTENCE)] = _FULL_STOP
        return marks

    @lazy
    def cut(self) -> Mask:
        """For each link, whether no phrase crosses it: any punctuation but " - " and " / "."""
        cut: Mask = self.link >= links.PAUSE
        joining = (self.marks == _HYPHEN) | (self.marks == _SLASH)
        text, start, end = self.tokens.text, self.tokens.start[self.at], self.tokens.end[self.at]
        for at in (joining & (self.link[1:] == links.PAUSE)).nonzero()[0].tolist():
            gap = text[end[at] : start[at + 1]]
            cut[at + 1] = len(gap) != 3 or not {gap[0], gap[2]} <= _SPACES
        return cut

    @lazy
    def parted(self) -> Mask:
        """For each link, whether a phrase may start or end there without cutting a compound."""
        parted: Mask = self.link != links.GLUE
        return parted

    @lazy
    def room(self) -> Indices:
        """The most tokens that a phrase may have, if it starts at each token."""
        limit = self.cut.nonzero()[0][self.cut[:-1].cumsum()]
        room: Indices = (limit - np.arange(len(self))) * self.parted[:-1]
        return room

    @lazy
    def reach(self) -> Indices:
        """The steps from each token to the starts, then the ends, of its passage and sentence."""
        starts = self.link >= links.SENTENCE
        sentences, following = starts.nonzero()[0], starts[:-1].cumsum()
        columns = (
            self.bounds[self.passage],
            sentences[following - 1],
            sentences[following],
            self.bounds[1:][self.passage],
        )
        reach: Indices = (np.array(columns) - np.arange(len(self))).T.copy()
        return reach

    def allowed(self, widest: int) -> Mask:
        """For each token and each width from 1, whether a phrase may start there and be so wide."""
        widths = np.arange(1, widest + 1)
        ends = np.arange(len(self))[:, None] + widths
        allowed: Mask = (widths <= self.room[:, None]) & self.parted.take(ends, mode="clip")
        return allowed

    def spellings(self, which: Indices | slice = slice(None)) -> list[str]:
        """Some tokens as they are written."""
        text, start, end = self.tokens.text, self.tokens.start[self.at], self.tokens.end[self.at]
        return [text[a:b] for a, b in zip(start[which].tolist(), end[which].tolist(), strict=True)]


def passages_of(tokens: Tokens) -> Iterator[Passages]:
    """All the tokens, a bounded number at a time."""
    bounds = [0]
    for end in tokens.bounds.tolist():
        while bounds[-1] < end:
            bounds.append(_passage_end(tokens.link, bounds[-1], end))
            if bounds[-1] - bounds[0] >= _TOKENS_AT_ONCE or bounds[-1] == len(tokens):
                yield Passages(tokens, slice(bounds[0], bounds[-1]), np.array(bounds) - bounds[0])
                bounds = bounds[-1:]


def _passage_end(link: Integers, start: int, end: int) -> int:
    """The last of the loosest links in the second half of the longest passage."""
    if end - start <= LONGEST:
        return end
    backwards = link[start + LONGEST : start + LONGEST // 2 : -1]
    return start + LONGEST - int(np.minimum(backwards, links.SENTENCE).argmax())
