"""A language: the folder of data under ``medkey/lang`` and what it says about a single word."""

import re
import tomllib
import unicodedata
from bisect import bisect_left
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from medkey.text.hashing import hash_word
from medkey.text.informal import Informal

FOLDER = Path(__file__).parent.parent / "lang"
USAGE_FILE = "usage.npy"
COUNT_BITS = 16
"""An entry of the usage file is a spelling's hash, with its count in place of the low bits."""

ACCENTS = ((0x300, 0x36F), (0x1AB0, 0x1AFF), (0x1DC0, 0x1DFF))
"""The first and last code point of each block of combining marks."""
ACCENT = "[" + "".join(f"{first:c}-{last:c}" for first, last in ACCENTS) + "]"

_ACCENT = re.compile(ACCENT)
_SHORTEST_SINGULAR = 3


class Language:
    """The word lists, spelling rules and usage counts of one language."""

    def __init__(self, code: str) -> None:
        self.folder = FOLDER / code
        self.data = data = tomllib.loads((self.folder / "language.toml").read_text("utf-8"))
        self.stop_words = self.words("stop_words")
        self.abbreviations = self.words("abbreviations")
        self.plural_endings = tuple(self.words("plural_endings"))
        self.modifier_endings = tuple(self.words("modifier_endings"))
        self.labels = self.words("labels")
        self.honorifics = self.words("honorifics")
        self.suspenders = self.words("suspenders")
        self.possessives = self.words("possessives")
        self.negators = self.words("negators")
        self.bonds = [(set(b["first"].split()), re.compile(b["second"])) for b in data["bonds"]]
        self._irregular: dict[str, str] = data["irregular"]
        self._irregular |= {word: word for word in self.words("invariable")}
        self._endings: dict[str, str] = data["endings"]
        self._longest_ending = max(map(len, self._endings), default=0)
        endings = tuple(self._endings)
        self._any_ending = tuple(each for each in endings if not each[1:].endswith(endings))
        self._spellings = [(re.compile(old), new) for old, new in data["spellings"].items()]
        self._any_spelling = re.compile("|".join(data["spellings"]))
        self.shortenings = self.words("shortenings")
        self.informal: Informal | None = None
        if "informal" in data:
            fixed = self.stop_words | self.words("invariable") | self.shortenings
            self.informal = Informal(data, fixed, self._standard, self.usage)
            slang = self.informal.slang
            self.shortenings |= {each for each, word in slang.items() if len(each) < len(word)}

    def words(self, name: str) -> frozenset[str]:
        """One of the language's word lists."""
        return frozenset(self.data[name].split())

    def form(self, folded: str) -> str:
        """A folded word in the singular and in one spelling: "tumours" gives "tumor"."""
        return self.informal.form(folded) if self.informal else self._standard(folded)

    def _standard(self, folded: str) -> str:
        if folded in self._irregular:
            return self._irregular[folded]
        if folded.endswith(self._any_ending):
            folded = self._singular(folded)
        if self._any_spelling.search(folded):
            for spelling, replacement in self._spellings:
                folded = spelling.sub(replacement, folded)
        return folded

    def usage(self, spelling: str) -> int:
        """In how many training texts a word or pair of words is written exactly so."""
        key = hash_word(spelling) >> COUNT_BITS << COUNT_BITS
        usage = self._usage
        count = usage[bisect_left(usage, key, hi=len(usage) - 1)] ^ key
        return 0 if count >> COUNT_BITS else count

    def _singular(self, folded: str) -> str:
        for cut in range(max(0, len(folded) - self._longest_ending), len(folded)):
            ending = self._endings.get(folded[cut:])
            if ending is not None and cut + len(ending) >= _SHORTEST_SINGULAR:
                return folded[:cut] + ending
        return folded

    @cached_property
    def _usage(self) -> memoryview:
        return memoryview(np.load(self.folder / USAGE_FILE, mmap_mode="r"))


@cache
def load_language(code: str) -> Language:
    """The language with this ISO 639-1 code."""
    return Language(code)


def fold(word: str) -> str:
    """A word without capitals, accents and ligatures."""
    if word.isascii():
        return word.lower()
    # Normalising sorts a run of accents in quadratic time, so loose ones go first.
    return _ACCENT.sub("", unicodedata.normalize("NFKD", _ACCENT.sub("", word))).casefold()
