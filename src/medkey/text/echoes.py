"""Making one token of a reduplication, and of a word with the clitic that is typed after it."""

import re

import numpy as np

from medkey.arrays import Indices, Integers, Mask, Records
from medkey.text import pieces
from medkey.text.context import merged
from medkey.text.informal import Informal
from medkey.text.language import fold
from medkey.text.mending import HYPHENS
from medkey.text.pieces import Gap, Kind

_DITTO = re.compile(r"""["”]|''|’’""")
_QUOTES = re.compile(r"""["“”]|''|’’|‘‘""")
_DITTO_CODES = np.zeros(0x2020, np.bool_)
_DITTO_CODES[[ord(mark) for mark in "\"”'’"]] = True
_LONGEST_QUOTATION = 300  # characters
_DASHES = frozenset(f"{HYPHENS}\u2012\u2013\u2212_")
_DASHED = np.zeros(Gap.COUNT, np.bool_)
_DASHED[[Gap.HYPHEN, Gap.LINE_HYPHEN, Gap.OTHER]] = True
_SMALL_LETTER = np.uint32(0x20)
_THREE = np.arange(3)[:, None]


class Echoes:
    """The tokens of a batch, while their reduplications are found.

    NumPy picks the few neighbours that look alike, and Python reads those.
    """

    def __init__(
        self,
        words: Records,
        gaps: Records,
        start: Indices,
        end: Indices,
        text: str,
        describer: pieces.Pieces,
        informal: Informal,
    ) -> None:
        self._words, self._gaps, self._start, self._end = words, gaps, start, end
        self._text, self._describer, self._informal = text, describer, informal
        self._doubled: set[int] = set()  # the last token of each reduplication

    def join(self, codes: Integers) -> tuple[Records, Records, Indices, Indices]:
        """The words, gaps, starts and ends once joined. `codes` are the text's code points."""
        start, end, text = self._start, self._end, self._text
        likely = self._likely(codes)
        for at in _DITTO_CODES.take(codes.take(end), mode="clip").nonzero()[0].tolist():
            if self._take_ditto(at) and at < len(likely):
                likely[at] = True
        kept = np.ones(len(self._gaps), np.bool_)
        for at in (likely.nonzero()[0] + 1).tolist():
            between = text[end.item(at - 1) : start.item(at)].strip()
            if self._gaps["shape"].item(at) != Gap.PARAGRAPH and (
                not between or between in _DASHES
            ):
                kept[at] = not self._belongs(at, bool(between), kept.item(at - 1))
        return merged(self._words, self._gaps, start, end, kept)

    def _likely(self, codes: Integers) -> Mask:
        """For each token but the last, whether the next one may belong to it."""
        words, shapes = self._words, self._gaps["shape"][1:-1]
        alike: Mask = words["form"][1:] == words["form"][:-1]
        for places in (self._start + _THREE, self._end - 1 - _THREE):
            letters = codes.take(places) | _SMALL_LETTER
            alike |= (letters[:, 1:] == letters[:, :-1]).all(axis=0)
        alike |= words["flags"][1:] & pieces.ENCLITIC > 0
        alike |= self._gaps["flags"][1:-1] == pieces.MINUS
        likely: Mask = (alike & (shapes == Gap.SPACE)) | _DASHED.take(shapes)
        likely &= (words["shape"][:-1] != Kind.NUMBER) | (words["flags"][:-1] & pieces.ENCLITIC > 0)
        return likely

    def _written(self, at: int) -> str:
        return self._text[self._start.item(at) : self._end.item(at)]

    def _belongs(self, at: int, dashed: bool, after_head: bool) -> bool:
        """Whether a token is part of the one before it, across nothing but spaces or a dash."""
        informal, written = self._informal, self._written(at)
        left, right = fold(self._written(at - 1)), fold(written)
        if self._words["flags"].item(at) & pieces.ENCLITIC:
            if right == "2":
                repeats = written == "²" or (not dashed and self._is_loose_two(at, left))
                return left.isalpha() and repeats and self._double(at, left, after_head)
            return at - 1 in self._doubled or not (right in informal.suffixes or left == "2")
        if len(left) < 2 or not (left + right).isalpha():
            return False
        forms = self._words["form"]
        respelt = forms.item(at) == forms.item(at - 1) and (dashed or not left.startswith(right))
        if respelt or informal.echoes(left, right, dashed):
            return self._double(at, left, after_head)
        if dashed and informal.is_compound(left, right):
            self._gaps[at : at + 1] = self._describer.describe_gap("-")
        return False

    def _is_loose_two(self, at: int, left: str) -> bool:
        """Whether the "2" of "gatal 2" repeats the word. That of "gatal 2 hari" does not."""
        informal = self._informal
        for ahead in (at + 1, at + 2):  # "2 atau 3 hari"
            if self._gaps["shape"].item(ahead) == Gap.PARAGRAPH:
                break
            word = fold(self._written(ahead))
            if word in informal.suffixes:  # "deg 2 an"
                return left not in informal.counted
            if word[:1].isdigit() or informal.form(word) in informal.measures:
                return False
            if not self._words["flags"].item(ahead) & pieces.SUSPENDER:
                break
        return informal.is_often_doubled(left)

    def _take_ditto(self, at: int) -> bool:
        """Make a quotation mark that closes nothing part of the word that it repeats: gatal"."""
        text, end = self._text, self._end.item(at)
        mark, word = _DITTO.match(text, end), fold(self._written(at))
        if not mark or len(word) < 3 or not word.isalpha() or self._is_quoting(end):
            return False
        self._double(at, word, False)
        self._redescribe(at, word)
        self._end[at] = mark.end()
        following = self._start.item(at + 1) if at + 1 < len(self._start) else len(text)
        self._gaps[at + 1 : at + 2] = self._describer.describe_gap(text[mark.end() : following])
        return True

    def _is_quoting(self, place: int) -> bool:
        """Whether a quotation is open at a place: the paragraph's last mark opens one."""
        before = self._text[max(0, place - _LONGEST_QUOTATION) : place].rpartition("\n\n")[2]
        marks = list(_QUOTES.finditer(before))
        if not marks:
            return False
        start, end = marks[-1].span()
        ahead, behind = before[end : end + 1], before[start - 1 : start]
        return not behind.strip() or (ahead.isalnum() and not behind.isalnum())

    def _double(self, at: int, left: str, after_head: bool) -> bool:
        self._doubled.add(at)
        if after_head:
            self._redescribe(at - 1, left)
        return True

    def _redescribe(self, at: int, word: str) -> None:
        """Give a token the form of its reduplication, where that is another word."""
        if self._informal.standard(word) in self._informal.changed_by_doubling:
            self._words[at : at + 1] = self._describer.describe_word(f"{self._written(at)}2")
