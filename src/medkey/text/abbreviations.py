"""The abbreviations that a text defines: "multiple myeloma (MM)" or "MM (multiple myeloma)".

A long form is the run of words whose initials spell the short form. Failing that, it is the
shortest run that holds the short form's letters in order and starts with its first, as in Schwartz
and Hearst's algorithm.
"""

from typing import NamedTuple

import numpy as np

from medkey.arrays import Indices, ranges
from medkey.text import links
from medkey.text.language import fold
from medkey.text.pieces import CLOSING, Gap, Kind
from medkey.text.tokens import Tokens

_LONGEST_SHORT_FORM = 12  # characters
_LONGEST_LONG_FORM = 9  # tokens


class Definitions(NamedTuple):
    """The token ranges of each long form and of its short form."""

    long_start: Indices
    long_end: Indices
    short_start: Indices
    short_end: Indices


def find_definitions(tokens: Tokens) -> Definitions:
    """The first definition of each short form in each text."""
    found: dict[tuple[int, str], tuple[int, int, int, int]] = {}
    text = tokens.text
    for document, short, long, forward in _proposals(tokens):
        start, end, first_character, last_character = short
        written = text[first_character:last_character]
        name = (document, written.removesuffix("s"))
        if name in found or len(written) > _LONGEST_SHORT_FORM or written.islower():
            continue
        letters = "".join(filter(str.isalnum, fold(name[1])))
        if len(letters) < 2:
            continue
        long_start, long_end = long
        offset = _long_form(tokens, long_start, long_end, letters)
        if offset is not None and (forward or offset == long_start):
            found[name] = (offset, long_end, start, end)
    return Definitions(*np.array(list(found.values()), np.intp).reshape(-1, 4).T)


def _proposals(tokens: Tokens) -> list[tuple[int, list[int], list[int], bool]]:
    """Each bracket that holds or follows a symbol: its text, the short form's tokens and
    characters, the tokens in which to seek the long form, and whether the long form comes first."""
    pauses = (tokens.link >= links.PAUSE).nonzero()[0]
    at = (tokens.gaps["shape"].take(pauses) == Gap.OPEN).nonzero()[0]
    at = at[tokens.gaps["flags"].take(pauses.take(at + 1)) & CLOSING > 0]
    if not len(at):
        return []
    before, opening, closing = pauses.take(at - 1), pauses.take(at), pauses.take(at + 1)
    word = tokens.word
    forward = word.take(opening) == word.take(closing - 1)
    start = np.where(forward, opening, word.searchsorted(word.take(opening - 1)))
    end = np.where(forward, closing, opening)
    reach = np.maximum(before, opening - _LONGEST_LONG_FORM)
    long = np.where(forward, [reach, opening], [opening, closing])
    sizes = end - start
    symbols = tokens.kind.take(ranges(start, sizes)) == Kind.SYMBOL
    initial = tokens.words["initial"]
    likely = np.logical_or.reduceat(symbols, sizes.cumsum() - sizes) & (
        forward | (initial[start] == initial[opening]) & (closing - opening <= _LONGEST_LONG_FORM)
    )
    short = np.array([start, end, tokens.start.take(start), tokens.end.take(end - 1)])
    columns = tokens.document.take(start), short.T, long.T, forward
    return list(zip(*(column[likely].tolist() for column in columns), strict=True))


def _long_form(tokens: Tokens, start: int, end: int, letters: str) -> int | None:
    """The token, from `start` on, at which a long form of `letters` that ends at `end` begins."""
    stop = tokens.stop[start:end].tolist()
    if stop[-1]:
        return None
    initials = tokens.words["initial"][start:end].tolist()
    first = _by_initials(initials, stop, letters)
    if first is None:
        spans = zip(tokens.start[start:end].tolist(), tokens.end[start:end].tolist(), strict=True)
        first = _by_letters([fold(tokens.text[a:b]) for a, b in spans], stop, letters)
    if first is None:
        return None
    first += start
    while not tokens.parted[first]:
        first -= 1
    return first


def _by_initials(initials: list[int], stop: list[bool], letters: str) -> int | None:
    left = len(letters)
    for at in range(len(initials) - 1, -1, -1):
        if initials[at] == ord(letters[left - 1]) and (left > 1 or not stop[at]):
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
