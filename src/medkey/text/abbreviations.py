"""The abbreviations that a text defines: "multiple myeloma (MM)" or "MM (multiple myeloma)".

A long form is the run of words whose initials spell the short form. Failing that, it is the
shortest run that holds the short form's letters in order and starts with its first, as in Schwartz
and Hearst's algorithm. As in Sohn et al.'s Ab3P, the more a short form looks like one, the looser
the match may be: a symbol may leave its digits unexplained, or have its letters in another order.
Only as a last resort does a long form reach back over commas and brackets.
"""

import re
from collections.abc import Iterator
from string import digits
from typing import NamedTuple

import numpy as np

from medkey.arrays import find
from medkey.text import links
from medkey.text.language import fold, load_language
from medkey.text.pieces import CLOSING, CONNECTOR, Gap, Kind
from medkey.text.tokens import Tokens, split

_LONGEST_SHORT_FORM = 12  # characters
_LONGEST_PLAIN_FORM = 4  # ... of one that is written like a word: "Epo", "bpm"
_LONGEST_COINED_FORM = 8  # ... unless it is no word at all: "Simoa"
_LONGEST_LONG_FORM = 16  # tokens
_RARE = 3  # a spelling that fewer training texts have is no ordinary word
_SERIES = 1000  # characters from one panel's letter to the next
_AROUND = np.array([[-1], [0], [1], [2]])
_MAY_END = np.isin(np.arange(Gap.COUNT), (Gap.OPEN, Gap.STOP, Gap.COLON))
_CLOSE_AND_OPEN = np.sort([split(f"{mark} (")[1][0] for mark in '"”’)]'])
"""The keys of the gaps in which a bracket follows a quotation or another bracket."""
_MARKED = (Kind.SYMBOL, Kind.INITIAL)
_NO_DIGITS = str.maketrans("", "", digits)
_WORD = re.compile(r"\w+")
_PRIMED = ("',", "′,")
_VOWELS = frozenset("aeiouy")
_GREEK = str.maketrans("αβγδεκ", "abgdek")
_SPELLED_GREEK = re.compile("alpha|beta|gamma|delta|kappa")
_TANDEM = re.compile(r"(?<=\W)(\w\w+)[/-]\1$")  # "LC-MS/MS"
_IN_A_LIST = re.compile(r"[-,]? |-")  # "low- and middle-income countries"
_IN_A_NAME = re.compile(r"[-,]? | -|[-,'′()\[\]]+| [(\[]|[)\]]-? | [-–] ")


class Definition(NamedTuple):
    """The tokens of a long form and of its short form."""

    long_start: int
    long_end: int
    short_start: int
    short_end: int


def find_definitions(tokens: Tokens) -> list[Definition]:
    """The first definition of each short form in each text."""
    pauses = (tokens.link >= links.PAUSE).nonzero()[0]
    gaps = tokens.gaps.take(pauses)
    at = ((gaps["shape"] == Gap.OPEN) | find(_CLOSE_AND_OPEN, gaps["key"])[1]).nonzero()[0]
    if not len(at):
        return []
    clauses = pauses.take(at + _AROUND, mode="clip")
    ends = tokens.gaps.take(clauses[2])
    closed = (ends["flags"] >= CLOSING) | _MAY_END.take(ends["shape"])
    return _Finder(tokens).find(clauses[:, closed].T.tolist())


class _Finder:
    """Reads a batch's columns as memory views, which Python indexes faster than arrays."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens, self.text = tokens, tokens.text
        self.start, self.end, self.link = tokens.start.data, tokens.end.data, tokens.link.data
        self.stop, self.initial = tokens.stop.data, tokens.words["initial"].data
        self.flags, self.kind = tokens.words["flags"].data, tokens.kind.data

    def find(self, clauses: list[list[int]]) -> list[Definition]:
        found: dict[tuple[int, str], Definition] = {}
        document = self.tokens.document.data
        for start, end, short_start, short_end, bracketed in self._candidates(clauses):
            written = self.text[self.start[short_start] : self.end[short_end - 1]]
            if not written[1:].islower():
                written = written.removesuffix("s")
            name = (document[short_start], written)
            if name in found or not 0 < len(written) <= _LONGEST_SHORT_FORM or self.stop[end - 1]:
                continue
            first = self._long_form(max(start, end - _LONGEST_LONG_FORM), end, written)
            if first is None or (bracketed and first != start):
                continue
            if len(written) > 1 or not self._is_label(written, self.start[short_start], name[0]):
                found[name] = Definition(first, end, short_start, short_end)
        return list(found.values())

    def _candidates(self, clauses: list[list[int]]) -> Iterator[tuple[int, int, int, int, bool]]:
        """Where a long form may lie, its short form, and whether it must fill a bracket.

        A bracket's `clauses` are the first tokens of the clause before it, of its first item, of
        its second, and of what follows that.
        """
        kind, word, form = self.kind, self.tokens.word.data, self.tokens.form.data
        for before, opening, closing, after in clauses:
            if (gap := self._gap(closing))[:1] not in ")];," and not (
                gap[0] == ":" and closing < len(kind) and kind[closing] != Kind.NUMBER
            ):
                if gap == "(" and self._gap(after).startswith("))"):  # a subscript: (FEV(1))
                    yield before, opening, opening, after, False
                elif gap.startswith(".)") and self._gap(closing - 1) == ".":  # (i.v.)
                    yield before, opening, opening, closing, False
                continue
            spaces, last = word[closing - 1] - word[opening], kind[closing - 1]
            if not spaces:
                likely = last != Kind.NUMBER or kind[opening] != Kind.NUMBER
            else:  # "Ang II" and "PAR 2", but not "2 mM" or "pH 7.4"
                likely = spaces == 1 and (last in _MARKED or kind[opening] in _MARKED)
                if kind[opening] == Kind.CAPITALISED:  # nor "Figure 2B"
                    likely &= self.end[opening] - self.start[opening] <= _LONGEST_PLAIN_FORM
                likely &= kind[opening] != Kind.NUMBER or self.link[opening + 1] == links.GLUE
                if last == Kind.NUMBER and self.end[closing - 1] - self.end[opening] > 2:
                    likely &= form[closing - 1] == form[opening - 1]  # "glycol 400 (PEG 400)"
            if self.start[opening] - self.start[opening - 1] == 2:  # the subscript of "A(2A)"
                continue
            if likely:
                yield before, opening, opening, closing, False
            if kind[opening - 1] == Kind.SYMBOL or self.link[opening - 1] == links.GLUE:
                short = self._start_of_word(opening - 1)
                if self.initial[short] == self.initial[opening]:
                    yield opening, closing, short, opening, True
            if spaces and after == closing + 1 and kind[closing] == Kind.SYMBOL:
                yield opening, closing, closing, after, True  # (blood-brain barrier, BBB)

    def _long_form(self, start: int, end: int, written: str) -> int | None:
        """The token at which a long form of `written` that ends at `end` begins."""
        letters = fold(written)
        if not letters.isalnum():
            letters = "".join(filter(str.isalnum, _TANDEM.sub(r"\1", letters)))
        small = written.islower()
        plain = small or (written.isalpha() and written[1:].islower())
        if not letters or letters.isdigit() or (small and len(letters.lstrip(digits)) == 1):
            return None
        wordlike = plain and len(letters) > _LONGEST_PLAIN_FORM
        first = None if wordlike else self._by_initials(start, end, letters)
        if first is None and len(letters) > 1:
            wordlike |= small and len(letters) > 2 and not _VOWELS.isdisjoint(letters)
            if not wordlike:
                first = self._loosely(start, end, letters, plain)
            elif self._is_coined(written):
                spare = -(len(letters) // 2) if len(letters) > _LONGEST_PLAIN_FORM else 0
                first = self._by_letters(start, end, letters, spare)
                if first is not None and letters in fold(self._written(first, end)):
                    return None
        if first is None or self.link[first] != links.GLUE:
            return first
        # "anti-tumor necrosis factor (TNF)" does not say what TNF is in words of its own.
        whole, negators = self._start_of_word(first), load_language(self.tokens.language).negators
        if whole < first and not negators.isdisjoint(
            _WORD.findall(fold(self._written(whole, first)))
        ):
            return None
        while self.link[whole] == links.PAUSE and self._gap(whole) in _PRIMED:  # 3',5'-cyclic
            whole = self._start_of_word(whole - 1)
        return whole

    def _is_coined(self, written: str) -> bool:
        """Whether something that is written like a word is none: "Abeta", but not "India"."""
        usage = load_language(self.tokens.language).usage
        is_rare = max(usage(written), usage(written.lower())) < _RARE
        return len(written) <= _LONGEST_COINED_FORM and (
            is_rare or bool(_SPELLED_GREEK.search(written, 1))
        )

    def _loosely(self, start: int, end: int, letters: str, plain: bool) -> int | None:
        first = self._by_letters(start, end, letters, spare=0 if plain else 2)
        if first is None and not plain and len(letters) > 2:
            first = self._by_initials(self._start_of_name(start, end, _IN_A_LIST), end, letters)
        if first is None and not letters.isalpha():  # "three-dimensional (3D)"
            bare = letters.translate(_NO_DIGITS)
            first = self._by_initials(start, end, bare)
            if first is None and len(bare) > 2:
                first = self._by_letters(start, end, bare, spare=0)
        if first is None and len(letters) > 2 and letters[-1] == "x":  # "ovariectomy (OVX)"
            first = self._by_letters(start, end, letters[:-1], spare=0)
        if first is None:
            first = self._in_any_order(start, end, letters)
        if first is None and not plain and len(letters) > 2:
            first = self._far_back(start, end, letters)
        if first is None and not plain and len(letters) > 3 and letters.isalpha():
            first = self._by_initials(start, end, letters[:-1])  # its last word goes without saying
        if first is None and not letters.isascii():  # "beta-cyclodextrin (βCD)"
            first = self._by_letters(start, end, letters.translate(_GREEK), spare=0)
        if first is None:
            return None
        long = self._written(first, end)
        if len(long) < len(letters) + 3 or (long.isupper() and " " not in long):
            return None
        return None if letters in _WORD.findall(fold(long)) else first

    def _by_initials(self, start: int, end: int, letters: str) -> int | None:
        left, initial, stop = len(letters), self.initial, self.stop
        for at in range(end - 1, start - 1, -1):
            if initial[at] == ord(letters[left - 1]) & 0xFF and (
                left > 1 or self._opens(at, letters)
            ):
                left -= 1
                if not left:
                    return at
            elif not stop[at]:
                break
        return None

    def _opens(self, at: int, letters: str) -> bool:
        """Of the stop words, the "very" of "very low density lipoprotein" may open a long form."""
        return not self.stop[at] or (len(letters) > 3 and not self.flags[at] & CONNECTOR)

    def _by_letters(self, start: int, end: int, letters: str, spare: int) -> int | None:
        """The long form may have `spare` more tokens, stop words aside, than there are letters."""
        phrase = fold(self._written(start, end))
        at = len(phrase)
        for letter in letters[:0:-1]:
            at = phrase.rfind(letter, 0, at)
            if at < 0:
                return None
        second, initial = self.end[end - 1] - len(phrase) + at, ord(letters[0]) & 0xFF
        room = len(letters) + spare
        for at in range(end - 1, start - 1, -1):
            if self.initial[at] == initial and self.start[at] < second and not self.stop[at]:
                long = self._written(at, end)
                if long.count("(") + long.count("[") == long.count(")") + long.count("]"):
                    return at
            room -= not self.stop[at] and (spare <= 0 or self.kind[at] != Kind.NUMBER)
            if not room:
                break
        return None

    def _far_back(self, start: int, end: int, letters: str) -> int | None:
        """A long form with commas or brackets in it: "nitric oxide (NO) synthase (NOS)"."""
        opening = self._start_of_name(start, end, _IN_A_NAME)
        return self._by_letters(opening, end, letters, spare=1) if opening < start else None

    def _in_any_order(self, start: int, end: int, letters: str) -> int | None:
        """Each word gives its initial, and they hold the rest too: "myotonic dystrophy (DM)"."""
        left, first = list(letters), end
        for at in range(end - 1, start - 1, -1):
            if not self.stop[at]:
                initial = fold(self.text[self.start[at]])
                if initial not in left:
                    break
                left.remove(initial)
                first = at
            elif not self.flags[at] & CONNECTOR:
                break
        if end - first < 2:
            return None
        long = fold(self._written(first, end))
        held = all(letters.count(letter) <= long.count(letter) for letter in left)
        if long[:1] != letters[0]:
            held &= len(left) <= len(letters) // 2 and letters[0] not in left and long[:1].isalpha()
        return first if held else None

    def _is_label(self, letter: str, place: int, document: int) -> bool:
        """Whether a letter in brackets is one of a series, as the panels of a figure are."""
        near = max(place - _SERIES, self.tokens.offsets.item(document))
        return letter == "A" or f"({ord(letter) - 1:c})" in self.text[near:place]

    def _start_of_word(self, at: int) -> int:
        while self.link[at] == links.GLUE:
            at -= 1
        return at

    def _start_of_name(self, start: int, end: int, gaps: re.Pattern[str]) -> int:
        """Back from the start of a clause, over such gaps."""
        while start > end - _LONGEST_LONG_FORM and self.link[start] < links.SENTENCE:
            gap = self._gap(start)
            if not gaps.fullmatch(gap) or (gap == ") " and self.stop[start]):
                break
            start -= 1
        return start

    def _written(self, start: int, end: int) -> str:
        return self.text[self.start[start] : self.end[end - 1]]

    def _gap(self, at: int) -> str:
        return self.text[self.end[at - 1] : self.start[at] if at < len(self.start) else None]
