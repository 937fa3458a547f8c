"""A language: the folder of data under ``medkey/lang`` and what it says about a single word."""

import re
import tomllib
import unicodedata
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from medkey.arrays import Hashes
from medkey.text.hashing import hash_word

FOLDER = Path(__file__).parent.parent / "lang"
USAGE_FILE = "usage.npy"
COUNT_BITS = 16
"""An entry of the usage file is a spelling's hash, with its count in place of the low bits."""

_ACCENTS = re.compile("[\u0300-\u036f]")


class Language:
    """The word lists, spelling rules and usage counts of one language."""

    def __init__(self, code: str) -> None:
        self.folder = FOLDER / code
        self.data = data = tomllib.loads((self.folder / "language.toml").read_text("utf-8"))
        self.stop_words = self.words("stop_words")
        self.abbreviations = self.words("abbreviations")
        self.labels = self.words("labels")
        self.honorifics = self.words("honorifics")
        self.suspenders = self.words("suspenders")
        self.bonds = [(set(b["first"].split()), re.compile(b["second"])) for b in data["bonds"]]
        self._irregular: dict[str, str] = data["irregular"]
        self._endings = [(re.compile(f"{old}$"), new) for old, new in data["endings"].items()]
        self._last_letters = tuple({old[-1] for old in data["endings"]})
        self._spellings = [(re.compile(old), new) for old, new in data["spellings"].items()]
        self._any_spelling = re.compile("|".join(data["spellings"]))

    def words(self, name: str) -> frozenset[str]:
        """One of the language's word lists."""
        return frozenset(self.data[name].split())

    def form(self, folded: str) -> str:
        """A folded word in the singular and in one spelling: "tumours" gives "tumor"."""
        if folded in self._irregular:
            return self._irregular[folded]
        if folded.endswith(self._last_letters):
            for ending, replacement in self._endings:
                if match := ending.search(folded):
                    folded = folded[: match.start()] + (replacement and match.expand(replacement))
                    break
        if self._any_spelling.search(folded):
            for spelling, replacement in self._spellings:
                folded = spelling.sub(replacement, folded)
        return folded

    def usage(self, spelling: str) -> int:
        """In how many training articles a word or hyphenated pair is written exactly so."""
        key = hash_word(spelling) >> COUNT_BITS << COUNT_BITS
        count = int(self._usage[self._usage[:-1].searchsorted(np.uint64(key))]) ^ key
        return 0 if count >> COUNT_BITS else count

    @cached_property
    def _usage(self) -> Hashes:
        return np.asarray(np.load(self.folder / USAGE_FILE, mmap_mode="r"))


@cache
def load_language(code: str) -> Language:
    """The language with this ISO 639-1 code."""
    return Language(code)


def fold(word: str) -> str:
    """A word without capitals, accents and ligatures."""
    if word.isascii():
        return word.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", word)).casefold()
