"""What a single word, or a single gap between words, is, whatever stands around it."""

import re
import threading
from struct import Struct

import numpy as np
import Stemmer

from medkey.arrays import Hashes, Indices, Records
from medkey.text.hashing import hash_word
from medkey.text.informal import Informal
from medkey.text.language import Language, fold
from medkey.text.mending import HYPHENS, LETTER_APOSTROPHE, LINE_BREAK, SOFT_HYPHEN


class Kind:
    """The shape of a word."""

    LOWER = 0
    CAPITALISED = 1
    FUNCTION = 2  # a stop word in lower case
    SYMBOL = 3  # DNA, HbA1c, p53
    INITIAL = 4  # one capital
    LETTER = 5  # one small letter
    NUMBER = 6
    ABBREVIATION = 7  # one that is written with a full stop
    HONORIFIC = 8
    COUNT = 9


class Gap:
    """The shape of what stands between two words."""

    SPACE = 0
    LINE = 1
    HYPHEN = 2
    LINE_HYPHEN = 3
    SOFT_HYPHEN = 4
    APOSTROPHE = 5
    APOSTROPHE_SPACE = 6
    SLASH = 7
    AMPERSAND = 8
    SPACED_AMPERSAND = 9
    DOT = 10
    TIGHT_COMMA = 11
    DOT_SPACE = 12
    PARAGRAPH = 13
    STOP = 14
    OPEN = 15
    COMMA = 16
    COLON = 17
    OTHER = 18
    COUNT = 19


# Kinds, gaps and flags are plain numbers: NumPy is several times slower with an enum's members.

# The flags of a word.
STOP = 1
CONNECTOR = 2
SHOUTED = 4  # an ordinary word in capitals
ACRONYM = 8  # ... that is also written so as an acronym: ALL, AIDS
POSSESSIVE = 16  # what it is when it follows an apostrophe
CONTRACTION = 32
LABEL = 64  # a stop word that may be a label instead: the "A" of "toxin A"
HEADING = 128  # it may head a section of an abstract
SUSPENDER = 256  # it may follow a hanging hyphen: the "and" of "pre- and postnatal"
FUSED = 8192  # it is two words that lack their space
ENCLITIC = 16384  # it may belong to the word before it: the "nya" of "perut nya"
EPITHET = 32768  # it follows the initial of a genus: "coli"
# The flags of a gap.
PLUS = 512
MINUS = 1024
JOINING = 2048  # the words on either side may be one, or the first may own the gap's apostrophe
CLOSING = 4096  # it may end a bracket's first item: ")" or ";". No gap's flag is higher.

# A word's inflection. PLURAL is also that of a verb such as "causes".
PLAIN, PLURAL, MODIFYING = INFLECTIONS = range(3)

COMMON_FILE = "pieces.npy"
PIECE = np.dtype(
    [
        ("key", "<u8"),  # the hash of the piece as written
        ("form", "<u8"),
        ("stem", "<u8"),
        ("flags", "<u2"),
        ("inflection", "u1"),  # PLAIN, PLURAL or MODIFYING
        ("cut", "u1"),  # the length of a FUSED word's first part
        ("initial", "u1"),  # the low byte of the first letter
        ("shape", "u1"),  # a Kind or a Gap
        ("bonds_after", "u1"),  # a bit for each of the language's bonds that the word can start
        ("bonds_before", "u1"),  # ... and can finish
    ]
)
_pack = Struct("<QQQHBBBBBB").pack

_LISTS = {
    "stop_words": STOP,
    "connectors": CONNECTOR,
    "possessives": POSSESSIVE,
    "contractions": CONTRACTION,
    "headings": HEADING,
    "suspenders": SUSPENDER,
}
_LONGEST_WORD = 80
_LONGEST_ACRONYM = 6
_LONGEST_HOMONYM = 5  # of an acronym that is also an ordinary word
_LONGEST_BONDED = 6
_ORDINARY_USAGE = 10
_SLOT_BITS = 18

_APOSTROPHE = f"['’´`′{LETTER_APOSTROPHE}]"
_GAPS = {
    Gap.SPACE: r"(?:[^\S\t\n\r\v\f\x85\u2028\u2029]|[\u200b\u2060\ufeff])*+",
    Gap.LINE: LINE_BREAK,
    Gap.HYPHEN: f"{_APOSTROPHE}?[{HYPHENS}\u2012\u2013\u2212_]",  # also that of "3'-end"
    Gap.LINE_HYPHEN: f"[{HYPHENS}]{LINE_BREAK}",
    Gap.SOFT_HYPHEN: f"{SOFT_HYPHEN}(?:{LINE_BREAK})?",
    Gap.APOSTROPHE: _APOSTROPHE,
    Gap.APOSTROPHE_SPACE: f"{_APOSTROPHE}(?: |{LINE_BREAK})",
    Gap.SLASH: "/",
    Gap.AMPERSAND: "&",
    Gap.SPACED_AMPERSAND: " & ",
    Gap.DOT: "[.·]",
    Gap.TIGHT_COMMA: ",",
    Gap.DOT_SPACE: rf"\.(?: +|{LINE_BREAK})",
    Gap.PARAGRAPH: r".*?(?:(?>\r\n?|\n)[^\S\r\n]*+[\r\n]|[\f\u2029]).*",
    Gap.STOP: r".*?(?:[!?…•。]|\.\.|\.[^\s,;:.]*+\s).*",
    Gap.OPEN: r"\s*+[(\[]",
    Gap.COMMA: r"[^,;]*+[,;].*",
    Gap.COLON: r"[^:]*+:.*",
    Gap.OTHER: ".*",
}
_GAP = re.compile("|".join(f"({_GAPS[gap]})" for gap in range(Gap.COUNT)), re.DOTALL)
_JOINING_GAPS = (Gap.LINE_HYPHEN, Gap.SOFT_HYPHEN, Gap.APOSTROPHE, Gap.APOSTROPHE_SPACE)
_SIGN = re.compile(r"([+⁺])|[-−–⁻](?=[\s/,.;)\]])")


def _describe_gap(key: int, gap: str) -> bytes:
    """A leading plus or minus sign is noted and set aside."""
    flags, shape = 0, _gap_shape(gap)
    if shape in _JOINING_GAPS:
        flags = JOINING
    elif sign := _SIGN.match(gap):
        flags = PLUS if sign[1] else MINUS
        gap = "-" if gap[1:] in ("", "/") else gap[1:]  # CD4+CD25+ and Na+/K+ are compounds
        shape = _gap_shape(gap)
    if gap.startswith((")", "]", ";", ",")):
        flags |= CLOSING
    return _pack(key, 0, 0, flags, PLAIN, 0, 0, shape, 0, 0)


def _gap_shape(gap: str) -> int:
    match = _GAP.fullmatch(gap)
    return match.lastindex - 1 if match and match.lastindex else Gap.OTHER


class Pieces:
    """Describes pieces, and remembers the answers in a table of fixed size that holds no text.

    Describing a piece takes Python a few microseconds; recalling it takes NumPy a few nanoseconds.
    So that a new process is fast too, a `prepared` table starts with the language's common pieces.
    """

    def __init__(self, language: Language, prepared: bool = True) -> None:
        self._language = language
        stemmer = language.data["stemmer"]
        self._stem = Stemmer.Stemmer(stemmer, 0).stemWord if stemmer else str
        self._flags = {"": STOP}
        for name, flag in _LISTS.items():
            for word in language.words(name):
                self._flags[word] = self._flags.get(word, 0) | flag
        self._bonds: dict[str, int] = {}
        for bit, (first, _) in enumerate(language.bonds):
            for word in first:
                self._bonds[word] = self._bonds.get(word, 0) | 1 << bit
        self._seconds = [second.fullmatch for _, second in language.bonds]
        self._any_second = re.compile("|".join(s.pattern for _, s in language.bonds)).fullmatch
        self._table = np.zeros(1 << _SLOT_BITS, PIECE)
        common = np.load(language.folder / COMMON_FILE) if prepared else np.empty(0, PIECE)
        self._table.put(_slots(common["key"]), common)
        self._lock = threading.Lock()  # for the table and the stemmer

    def describe(self, text: str, bounds: Indices, keys: Hashes) -> Records:
        """A PIECE for each run of `text` between `bounds`; gaps and words alternate."""
        slots = _slots(keys)
        with self._lock:
            pieces = self._table.take(slots)
            missed = (pieces["key"] != keys).nonzero()[0]
            if len(missed):
                wanted = keys[missed].tolist()
                fresh = {}
                for key, at in dict(zip(wanted, missed.tolist(), strict=True)).items():
                    describe = self._describe_word if at & 1 else _describe_gap
                    fresh[key] = describe(key, text[bounds.item(at) : bounds.item(at + 1)])
                described = np.frombuffer(b"".join(map(fresh.__getitem__, wanted)), PIECE)
                pieces.put(missed, described)
                self._table.put(slots[missed], described)
        return pieces

    def describe_word(self, word: str) -> Records:
        """The PIECE of a word that is not a run of the text."""
        with self._lock:
            return np.frombuffer(self._describe_word(0, word), PIECE)

    def describe_gap(self, gap: str) -> Records:
        """The PIECE of a gap that is not a run of the text."""
        return np.frombuffer(_describe_gap(0, gap), PIECE)

    def _describe_word(self, key: int, word: str) -> bytes:
        language = self._language
        folded = fold(word[:_LONGEST_WORD])
        kind = _kind(word, folded, language)
        flags = self._flags.get(folded, 0) if len(word) <= _LONGEST_WORD else STOP
        cut = 0
        if language.informal and len(word) <= _LONGEST_WORD:
            form, ordinary = language.form(folded), True
            kind, flags = self._informal(word, folded, form, language.informal)
            cut = language.informal.cut(folded) if len(folded) == len(word) else 0
            flags |= FUSED if cut else 0
        elif kind == Kind.SYMBOL:
            form, ordinary, flags = self._symbol(word, folded, flags)
        else:
            form, ordinary = language.form(folded), True
            if form != folded and len(folded) <= _LONGEST_ACRONYM and self._is_careless(folded):
                form, ordinary = folded, False
            if word in language.labels:
                flags |= LABEL
        stem = self._stem(form) if ordinary and len(form) > 2 else form
        before = 0
        if len(word) <= _LONGEST_BONDED and self._any_second(word):
            before = sum(1 << bit for bit, second in enumerate(self._seconds) if second(word))
        after = self._bonds.get(form if language.informal else folded, 0)
        form_hash = hash_word(form)
        stem_hash = form_hash if stem == form else hash_word(stem)
        initial = ord(folded[:1] or " ") & 0xFF
        inflection = PLAIN
        if folded[-1:] != form[-1:] and folded.endswith(language.plural_endings):
            inflection = PLURAL
        elif kind != Kind.SYMBOL and folded[2:].endswith(language.modifier_endings):
            inflection = MODIFYING
        return _pack(
            key, form_hash, stem_hash, flags, inflection, cut, initial, kind, after, before
        )

    def _informal(self, word: str, folded: str, form: str, informal: Informal) -> tuple[int, int]:
        """The kind and flags of a word that is typed freely. Both go by its standard form."""
        language, flags = self._language, self._flags.get(form, 0)
        if form != folded:
            word = word.replace("2", "").replace("²", "") or word
        if word in informal.homonyms:
            flags |= SHOUTED | ACRONYM
        elif len(word) > 1 and word.isupper() and word.isalpha():
            small = language.usage(form)
            long = len(word) > _LONGEST_ACRONYM or (len(word) > 4 and small >= _ORDINARY_USAGE)
            ordinary = long or small > max(_ORDINARY_USAGE, 20 * language.usage(word))
            if flags & STOP or (ordinary and form not in language.shortenings):
                word, flags = word.lower(), flags | SHOUTED
        kind = _kind(word, fold(word), language)
        if kind == Kind.LOWER and flags & STOP:
            kind = Kind.FUNCTION
        if kind == Kind.INITIAL:  # the Y of "kromosom Y" is no "ya"
            flags = 0
        detached = form in informal.detached and not word.istitle()  # "Ny" is a title
        if detached or folded == "2" or folded in informal.suffixes:
            flags |= ENCLITIC
        return kind, flags | (EPITHET if form in informal.epithets else 0)

    def _symbol(self, word: str, folded: str, flags: int) -> tuple[str, bool, int]:
        """A symbol's form, whether it inflects as an ordinary word does, and its flags.

        Only a small "s" makes an acronym plural, and it has one spelling: SARS is not SAR, nor is
        AED ED.
        """
        if word[-1] == "s" and (word[-2].isupper() or word[:-1].isupper()):
            return folded[:-1], False, self._capitals(word[:-1])
        if word.isupper():
            capitals = self._capitals(word)
            ordinary = capitals == SHOUTED or (len(word) > _LONGEST_ACRONYM and word.isalpha())
            flags |= capitals
        else:
            ordinary, flags = word[-2:].isalpha() and word[-2:].islower(), flags & ~CONNECTOR
            if folded in self._language.stop_words:  # SAMe
                flags &= ~STOP
        return self._language.form(folded) if ordinary else folded, ordinary, flags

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
        known = len(word) <= _LONGEST_HOMONYM and capitals >= max(3, small / 200)
        return SHOUTED | ACRONYM if known or len(word) <= 3 else SHOUTED

    def _is_careless(self, folded: str) -> bool:
        """Whether a word in small letters is an acronym all the same: "sars"."""
        usage = self._language.usage
        capitals = usage(folded.upper())
        return capitals >= _ORDINARY_USAGE and capitals > 2 * usage(folded)


def _slots(keys: Hashes) -> Indices:
    return (keys >> (64 - _SLOT_BITS)).view(np.intp)


def _kind(word: str, folded: str, language: Language) -> int:
    if word.isnumeric():
        return Kind.NUMBER
    if len(word) > 1 and not (word[1:].islower() and folded.isalpha()):
        return Kind.SYMBOL
    if folded in language.abbreviations:
        return Kind.ABBREVIATION
    if word in language.honorifics:
        return Kind.HONORIFIC
    if word[0].isupper():
        return Kind.CAPITALISED if len(word) > 1 else Kind.INITIAL
    if len(word) == 1:
        return Kind.LETTER
    return Kind.FUNCTION if folded in language.stop_words else Kind.LOWER
