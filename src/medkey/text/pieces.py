"""What a single word, or a single gap between words, is, whatever stands around it."""

import re
import threading
from enum import IntEnum, auto
from zlib import crc32

import numpy as np
import Stemmer

from medkey.arrays import Hashes, Indices, Records
from medkey.text.hashing import hash_word
from medkey.text.language import Language, fold
from medkey.text.mending import HYPHENS, LINE_BREAK, SOFT_HYPHEN


class Kind(IntEnum):
    """The shape of a word."""

    LOWER = 0
    CAPITALISED = auto()
    FUNCTION = auto()  # a stop word in lower case
    SYMBOL = auto()  # DNA, HbA1c, p53
    INITIAL = auto()  # one capital
    LETTER = auto()  # one small letter
    NUMBER = auto()
    ABBREVIATION = auto()  # one that is written with a full stop
    HONORIFIC = auto()


class Gap(IntEnum):
    """The shape of what stands between two words."""

    SPACE = 0
    LINE = auto()
    HYPHEN = auto()
    LINE_HYPHEN = auto()
    SOFT_HYPHEN = auto()
    APOSTROPHE = auto()
    APOSTROPHE_SPACE = auto()
    SLASH = auto()
    AMPERSAND = auto()
    SPACED_AMPERSAND = auto()
    DOT = auto()
    TIGHT_COMMA = auto()
    DOT_SPACE = auto()
    PARAGRAPH = auto()
    STOP = auto()
    OPEN = auto()
    COMMA = auto()
    COLON = auto()
    OTHER = auto()


# The flags of a word.
STOP = 1
CONNECTOR = 2
SHOUTED = 4  # an ordinary word in capitals
ACRONYM = 8  # ... that is also written so as an acronym: ALL, AIDS
POSSESSIVE = 16  # what it is when it follows an apostrophe
CONTRACTION = 32
# The flags of a gap.
PLUS = 1
MINUS = 2
CLOSING = 4  # it may end a bracket's first item: ")" or ";"

PIECE = np.dtype(
    [
        ("key", "u8"),  # the hash of the piece as written
        ("form", "u8"),
        ("stem", "u8"),
        ("ending", "u2"),  # a hash of the last three letters, for words that a model has not seen
        ("initial", "u2"),
        ("shape", "u1"),  # a Kind or a Gap
        ("flags", "u1"),
        ("bonds_after", "u1"),  # a bit for each of the language's bonds that the word can start
        ("bonds_before", "u1"),  # ... and can finish
    ]
)
Description = tuple[int, int, int, int, int, int, int, int]

_LISTS = {
    "stop_words": STOP,
    "connectors": CONNECTOR,
    "possessives": POSSESSIVE,
    "contractions": CONTRACTION,
}
_LONGEST_WORD = 80
_LONGEST_ACRONYM = 5
_ORDINARY_USAGE = 10
_SLOT_BITS = 18

_GAPS = {
    Gap.SPACE: r"[^\S\t\n\r\v\f\x85\u2028\u2029]+",
    Gap.LINE: LINE_BREAK,
    Gap.HYPHEN: f"[{HYPHENS}\u2012\u2013\u2212_]",
    Gap.LINE_HYPHEN: f"[{HYPHENS}]{LINE_BREAK}",
    Gap.SOFT_HYPHEN: f"{SOFT_HYPHEN}(?:{LINE_BREAK})?",
    Gap.APOSTROPHE: "['’´`]",
    Gap.APOSTROPHE_SPACE: "['’] ",
    Gap.SLASH: "/",
    Gap.AMPERSAND: "&",
    Gap.SPACED_AMPERSAND: " & ",
    Gap.DOT: r"\.",
    Gap.TIGHT_COMMA: ",",
    Gap.DOT_SPACE: rf"\.(?: +|{LINE_BREAK})",
    Gap.PARAGRAPH: r".*?(?:(?>\r\n?|\n)[^\S\r\n]*+[\r\n]|[\f\u2029]).*",
    Gap.STOP: r".*?(?:[!?…•。]|\.\.|\.[^\s,;:.]*+\s).*",
    Gap.OPEN: r"\s*+[(\[]",
    Gap.COMMA: r"[^,;]*+[,;].*",
    Gap.COLON: r"[^:]*+:.*",
    Gap.OTHER: ".*",
}
_GAP = re.compile("|".join(f"(?P<{gap.name}>{rule})" for gap, rule in _GAPS.items()), re.DOTALL)
_SIGN = re.compile(r"([+⁺])|[-−–⁻](?=[\s/,.;)])")


def describe_gap(gap: str) -> Description:
    """A gap's fields of PIECE. A leading plus or minus sign is noted and set aside."""
    flags = CLOSING if gap[0] in ")];," else 0
    if (sign := _SIGN.match(gap)) and not re.fullmatch(_GAPS[Gap.LINE_HYPHEN], gap):
        flags, gap = PLUS if sign[1] else MINUS, gap[1:] or "-"
    match = _GAP.fullmatch(gap)
    assert match
    return 0, 0, 0, 0, Gap[str(match.lastgroup)], flags, 0, 0


class Pieces:
    """Describes pieces, and remembers the answers in a table of fixed size that holds no text.

    Describing a piece takes Python a few microseconds; recalling it takes NumPy a few nanoseconds.
    """

    def __init__(self, language: Language) -> None:
        self._language = language
        self._stem = Stemmer.Stemmer(language.data["stemmer"], 0).stemWord
        self._flags = {"": STOP}
        for name, flag in _LISTS.items():
            for word in language.words(name):
                self._flags[word] = self._flags.get(word, 0) | flag
        self._table = np.zeros(1 << _SLOT_BITS, PIECE)
        self._lock = threading.Lock()  # for the table and the stemmer

    def describe(self, text: str, bounds: Indices, keys: Hashes) -> Records:
        """A PIECE for each run of `text` between `bounds`; gaps and words alternate."""
        slots = (keys >> np.uint64(64 - _SLOT_BITS)).view(np.intp)
        with self._lock:
            pieces = self._table.take(slots)
            missed = (pieces["key"] != keys).nonzero()[0]
            if len(missed):
                places = dict(zip(keys[missed].tolist(), missed.tolist(), strict=True))
                at = np.array(list(places.values()))
                spans = zip(places.items(), bounds[at].tolist(), bounds[at + 1].tolist(), strict=True)
                fresh = np.array(
                    [
                        (key, *(self._describe_word if place & 1 else describe_gap)(text[start:end]))
                        for (key, place), start, end in spans
                    ],
                    PIECE,
                )
                self._table.put(slots[at], fresh)
                order = fresh["key"].argsort()
                rows = order[fresh["key"].searchsorted(keys[missed], sorter=order)]
                pieces.put(missed, fresh.take(rows))
        return pieces

    def describe_word(self, word: str) -> tuple[int, ...]:
        """The PIECE of a word that is not a run of the text."""
        with self._lock:
            return 0, *self._describe_word(word)

    def _describe_word(self, word: str) -> Description:
        language = self._language
        folded = fold(word[:_LONGEST_WORD])
        kind = _kind(word, folded, language)
        plural_symbol = kind is Kind.SYMBOL and word[-1] == "s" and word[:-1].isupper()
        form = folded[:-1] if plural_symbol else language.form(folded)
        stem = self._stem(form) if len(form) > 2 else form
        flags = self._flags.get(folded, 0) if len(word) <= _LONGEST_WORD else STOP
        if kind is Kind.SYMBOL:
            flags |= self._capitals(word[:-1] if plural_symbol else word)
        after = before = 0
        for bit, (first, second) in enumerate(language.bonds):
            if folded in first:
                after |= 1 << bit
            if second.fullmatch(word):
                before |= 1 << bit
        form_hash = hash_word(form)
        stem_hash = form_hash if stem == form else hash_word(stem)
        ending = crc32(folded[-3:].encode()) & 0xFFFF
        initial = ord(folded[:1] or " ") & 0xFFFF
        return form_hash, stem_hash, ending, initial, kind, flags, after, before

    def _capitals(self, word: str) -> int:
        """SHOUTED and ACRONYM, as far as they hold for a symbol."""
        if not (word.isupper() and word.isalpha()):
            return 0
        small = self._language.usage(word.lower())
        if small < _ORDINARY_USAGE:
            return 0
        capitals = self._language.usage(word)
        if capitals > 20 * small:  # "dna" is a careless DNA, not another word
            return 0
        known = len(word) <= _LONGEST_ACRONYM and capitals >= max(3, small / 200)
        return SHOUTED | ACRONYM if known or len(word) <= 3 else SHOUTED


def _kind(word: str, folded: str, language: Language) -> Kind:
    if word.isnumeric():
        return Kind.NUMBER
    if len(word) > 1 and not (word[1:].islower() and folded.isalpha()):
        return Kind.SYMBOL
    if folded in language.abbreviations:
        return Kind.ABBREVIATION
    if folded in language.honorifics:
        return Kind.HONORIFIC
    if word[0].isupper():
        return Kind.CAPITALISED if len(word) > 1 else Kind.INITIAL
    if len(word) == 1:
        return Kind.LETTER
    return Kind.FUNCTION if folded in language.stop_words else Kind.LOWER
