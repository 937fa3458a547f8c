"""How tightly a gap holds two words together, given its shape and theirs."""

from collections.abc import Iterable

import numpy as np

from medkey.arrays import Integers
from medkey.text.pieces import Gap, Kind

# From the tightest to the loosest. A phrase never starts or ends at GLUE, and never crosses PAUSE.
GLUE = 0  # inside a compound: "COVID-19", "E. coli", "vitamin D"
SPACE = 1
CHOICE = 2  # a slash or ampersand between ordinary words: "ischemia/reperfusion"
PAUSE = 3
SENTENCE = 4
PARAGRAPH = 5
DOTTED = 6  # inside "e.g."; the tokenizer makes it GLUE between two stop words

_ANY = range(Kind.COUNT)
_SYMBOLS = (Kind.SYMBOL, Kind.INITIAL, Kind.NUMBER)
_NUMBERS = (Kind.NUMBER, Kind.SYMBOL)
_OPENERS = (Kind.CAPITALISED, Kind.HONORIFIC)
_LETTERS = (Kind.LETTER, Kind.INITIAL)
_SMALL = (Kind.LOWER, Kind.FUNCTION, Kind.LETTER)

# (word before, gaps, word after, link); a later rule overrides an earlier one.
_Rule = tuple[Iterable[int], Iterable[int], Iterable[int], int]
_RULES: list[_Rule] = [
    (_ANY, range(Gap.COUNT), _ANY, PAUSE),
    (_ANY, [Gap.SPACE, Gap.LINE], _ANY, SPACE),
    (_ANY, [Gap.LINE], _OPENERS, SENTENCE),  # a heading or the item of a list
    ([Kind.FUNCTION], [Gap.LINE], _ANY, SPACE),  # ... but neither ends in "of" or "the"
    (_ANY, [Gap.HYPHEN, Gap.LINE_HYPHEN, Gap.SOFT_HYPHEN, Gap.APOSTROPHE], _ANY, GLUE),
    (_ANY, [Gap.APOSTROPHE_SPACE], _ANY, SPACE),  # Graves' disease
    (_ANY, [Gap.SLASH, Gap.AMPERSAND, Gap.SPACED_AMPERSAND], _ANY, CHOICE),
    (_SYMBOLS, [Gap.SLASH, Gap.AMPERSAND], _SYMBOLS, GLUE),  # HIV/AIDS, H&E
    (_NUMBERS, [Gap.DOT, Gap.TIGHT_COMMA], [Kind.NUMBER], GLUE),  # 0.5, PM2.5
    ([Kind.INITIAL], [Gap.DOT], [Kind.INITIAL, Kind.NUMBER], GLUE),  # U.S., B.1.1.7
    ([Kind.LETTER], [Gap.DOT], [Kind.LETTER], DOTTED),
    ([Kind.LOWER], [Gap.DOT], _OPENERS, SENTENCE),  # a missing space
    (_ANY, [Gap.DOT_SPACE, Gap.STOP], _ANY, SENTENCE),
    ([Kind.ABBREVIATION], [Gap.DOT_SPACE], _ANY, PAUSE),
    ([Kind.ABBREVIATION], [Gap.STOP], (*_SMALL, Kind.NUMBER), PAUSE),  # et al. (2013)
    (_LETTERS, [Gap.DOT_SPACE, Gap.STOP], _SMALL, PAUSE),  # (i.m.) injection
    ([Kind.INITIAL], [Gap.DOT, Gap.DOT_SPACE], [Kind.LOWER], GLUE),  # E. coli
    ([Kind.HONORIFIC], [Gap.DOT, Gap.DOT_SPACE], (*_OPENERS, Kind.LOWER), GLUE),  # St. John
    (_ANY, [Gap.PARAGRAPH], _ANY, PARAGRAPH),
]

# Where people type without capitals, a full stop ends a sentence whatever follows it.
_WORDS = (Kind.LOWER, Kind.FUNCTION, Kind.CAPITALISED, Kind.SYMBOL)
_INFORMAL_RULES: list[_Rule] = [
    ((*_WORDS, *_LETTERS, Kind.NUMBER), [Gap.DOT], (*_OPENERS, *_WORDS[:2]), SENTENCE),
    (_WORDS[:3], [Gap.DOT], _ANY, SENTENCE),
    (_LETTERS, [Gap.DOT_SPACE, Gap.STOP], _ANY, SENTENCE),
]


def _tabulate(rules: list[_Rule]) -> Integers:
    table = np.empty((Gap.COUNT, Kind.COUNT, Kind.COUNT), np.uint8)
    for before, gaps, after, link in rules:
        table[np.ix_(list(gaps), list(before), list(after))] = link
    return table


_TABLES = _tabulate(_RULES), _tabulate(_RULES + _INFORMAL_RULES)


def link(kinds: Integers, gaps: Integers, informal: bool) -> Integers:
    """The link in each gap; there is one gap more than words, as a text starts and ends in one."""
    cells = gaps * np.uint16(Kind.COUNT**2)
    cells[1:] += kinds * Kind.COUNT
    cells[:-1] += kinds
    return _TABLES[informal].take(cells)
