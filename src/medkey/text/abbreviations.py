"""The abbreviations that a text defines: "multiple myeloma (MM)" or "MM (multiple myeloma)".

A long form is the run of words whose initials spell the short form. Failing that, it is the
shortest run that holds the short form's letters in order and starts with its first, as in Schwartz
and Hearst's algorithm.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from medkey.text import links
from medkey.text.language import fold, load_language
from medkey.text.pieces import CLOSING, Gap, Kind
from medkey.text.tokens import Tokens

_LONGEST_SHORT_FORM = 12  # characters
_LONGEST_LONG_FORM = 9  # tokens
_AROUND = np.array([[-1], [0], [1]])


class Definition(NamedTuple):
    """The tokens of a long form and of its short form."""

    long_start: int
    long_end: int
    short_start: int
    short_end: int


def find_definitions(tokens: Tokens) -> list[Definition]:
    """The first definition of each short form in each text."""
    found: dict[tuple[int, str], Definition] = {}
    text, start, end, word = tokens.text, tokens.start.item, tokens.end.item, tokens.word.item
    for before, opening, closing in _brackets(tokens):
        long_first = word(opening) == word(closing - 1)
        if long_first:
            short, long = (opening, closing), (max(before, opening - _LONGEST_LONG_FORM), opening)
        elif closing - opening <= _LONGEST_LONG_FORM:
            short, long = (_start_of_word(tokens, opening - 1), opening), (opening, closing)
        else:
            continue
        written = text[start(short[0]) : end(short[1] - 1)].removesuffix("s")
        name = (tokens.document.item(opening), written)
        if name in found or len(written) > _LONGEST_SHORT_FORM or written.islower():
            continue
        letters = "".join(filter(str.isalnum, fold(written)))
        if len(letters) < 2 or not (long_first or text[start(opening)].lower() == letters[0]):
            continue
        first = _long_form(tokens, *long, letters)
        if first is not None and (long_first or first == opening):
            found[name] = Definition(first, long[1], *short)
    return list(found.values())


def _brackets(tokens: Tokens) -> Iterator[tuple[int, int, int]]:
    """For each bracket that starts or ends with a symbol or follows one: the first token of the
    clause before it, its own first token, and the token after its first item."""
    pauses = (tokens.link >= links.PAUSE).nonzero()[0]
    at = (tokens.gaps["shape"][pauses] == Gap.OPEN).nonzero()[0]
    if not len(at):
        return iter(())
    clauses = pauses[at + _AROUND]
    _, opening, closing = clauses
    symbol = tokens.kind == Kind.SYMBOL
    likely = symbol[opening - 1] | symbol[opening] | symbol[closing - 1]
    likely &= tokens.gaps["flags"][closing] >= CLOSING
    return zip(*clauses[:, likely].tolist(), strict=True)


def _start_of_word(tokens: Tokens, at: int) -> int:
    while not tokens.parted.item(at):
        at -= 1
    return at


def _long_form(tokens: Tokens, start: int, end: int, letters: str) -> int | None:
    """The token, from `start` on, at which a long form of `letters` that ends at `end` begins."""
    stop = tokens.stop[start:end].tolist()
    if stop[-1]:
        return None
    initials = tokens.words["initial"][start:end].tolist()
    first = _by_initials(initials, stop, letters)
    if first is None:
        first = _by_letters(_folded(tokens, start, end), stop, letters)
    if first is None:
        return None
    first += start
    whole = _start_of_word(tokens, first)
    # "anti-tumor necrosis factor (TNF)" does not say what TNF is in words of its own.
    negators = load_language(tokens.language).negators
    return whole if whole == first or negators.isdisjoint(_folded(tokens, whole, first)) else None


def _folded(tokens: Tokens, start: int, end: int) -> list[str]:
    """Some tokens folded, less the spaces that a few characters unfold into."""
    spans = zip(tokens.start[start:end].tolist(), tokens.end[start:end].tolist(), strict=True)
    return [fold(tokens.text[a:b]).replace(" ", "") for a, b in spans]


def _by_initials(initials: list[int], stop: list[bool], letters: str) -> int | None:
    left = len(letters)
    for at in range(len(initials) - 1, -1, -1):
        if initials[at] == ord(letters[left - 1]) & 0xFF and (left > 1 or not stop[at]):
            left -= 1
            if not left:
                return at
        elif not stop[at]:
            break
    return None


def _by_letters(words: list[str], stop: list[bool], letters: str) -> int | None:
    phrase = " " + " ".join(words)
    at = len(phrase)
    for letter in reversed(letters[1:]):
        at = phrase.rfind(letter, 0, at)
        if at < 0:
            return None
    while (at := phrase.rfind(" " + letters[0], 0, at)) >= 0:
        first = phrase.count(" ", 0, at)
        if not stop[first]:
            spelled_out = len(phrase) - at > len(letters) + 3 and letters not in words[first:]
            return first if spelled_out and len(words) - first <= len(letters) + 2 else None
    return None
