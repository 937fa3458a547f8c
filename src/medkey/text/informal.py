"""Words as people type them: slang, clitics, stretched letters, reduplication, missing spaces.

Word lists say what may happen in a language. Its usage counts say whether it did: a word is read
as another only if that other is the commoner.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any

_KNOWN = 3  # texts
_COMMON = 10
_VERY_COMMON = 50
_LONGEST = 30  # letters; a longer word is left as it is
_SHORTEST_BASE = 3

_REPEATED = re.compile(r"([a-z])\1+")
_STRETCHED = re.compile(r"([a-z])\1\1+")
_STRETCHED_END = re.compile(r"([a-z])\1+$")
_ROMAN = re.compile("[ivx]+")
_NO_FIRST_VOWEL = re.compile("[b-df-hj-np-tv-z]{2}[a-z]{3}")
_SYLLABLE = re.compile("[a-z]{0,2}[aeiou]")
_DOUBLED = re.compile(r"([a-z]{3,})(?:2|\1)([a-z]*)")
_WITH_NUMBER = re.compile(r"([a-z]*)([0-9]+)([a-z]*)")


class Informal:
    """Reads folded words by the `informal` and `slang` tables of a language.

    Args:
        fixed: The words that are read as they stand.
        respell: Gives a word in its standard spelling.
        usage: In how many texts a word, or a hyphenated or spaced pair, is written so.
    """

    def __init__(
        self,
        data: Mapping[str, Any],
        fixed: frozenset[str],
        respell: Callable[[str], str],
        usage: Callable[[str], int],
    ) -> None:
        table = data["informal"]
        self.slang: dict[str, str] = {
            each: word for word, typed in data["slang"].items() for each in typed.split()
        }
        self.courtesies = [(c["first"].split(), c["second"].split()) for c in table["courtesies"]]
        self.detached = frozenset(table["detached"].split())
        self.homonyms = frozenset(table["homonyms"].split())
        self.epithets = frozenset(table["epithets"].split())
        self.suffixes = frozenset(table["suffixes"].split())
        self.measures = frozenset(table["measures"].split())
        self.changed_by_doubling = frozenset(table["changed_by_doubling"].split())
        self._clitics: tuple[str, ...] = tuple(table["clitics"].split())
        self._prefixes = frozenset(["", *table["prefixes"].split()])
        self._proclitics = frozenset(table["proclitics"].split())
        self._numbered = frozenset(table["numbered"].split())
        self.counted = self._numbered.union(table["counted"].split())
        self._fixed = fixed | data["slang"].keys()
        self._respell = respell
        self._usage = usage

    def form(self, word: str) -> str:
        """The standard word: "sy" gives "saya", and "gatal2nya" and "gataaal" give "gatal"."""
        if word in self.slang:
            return self.slang[word]
        if word in self._fixed or len(word) > _LONGEST:
            return word
        for step in (self._single, self._unstretched, self._bare, self._with_vowel):
            if other := step(word):
                return other if "-" in other else self.form(other)
        return self._respell(word)

    def standard(self, word: str) -> str:
        """The word that some slang stands for, or else the word itself."""
        return self.slang.get(word, word)

    def cut(self, word: str) -> int:
        """Where a space is missing, as in "diperut" and "3hari", or else 0."""
        if len(word) > _LONGEST or word in self._fixed or word in self.slang or self._single(word):
            return 0
        if not word.isalpha():
            return self._cut_at_number(word)
        form = self.form(word)
        whole = max(self._usage(word), self._usage(form))
        if form in self._fixed:
            return 0
        # "diperutnya" is cut as "diperut" is.
        letters = form if word.startswith(form) and self._usage(form) else word
        best, most = 0, 0
        for at in range(2, len(letters) - 2):
            left = letters[:at]
            if at > 2 or left in self._proclitics:
                evidence = self._as_two(left, letters[at:], whole)
                if evidence > most:
                    best, most = at, evidence
        return best

    def echoes(self, left: str, right: str, hyphenated: bool) -> bool:
        """Whether two words are the halves of a reduplication: "berkunang" and "kunang"."""
        if left == right:
            return True
        if max(len(left), len(right)) > _LONGEST:
            return False
        for size in range(min(len(left), len(right)), _SHORTEST_BASE - 1, -1):
            if left.endswith(right[:size]) and left[:-size] in self._prefixes:
                ending = right[size:]
                if not ending or ending in self._clitics:
                    return True
                if self._is_ending(ending):  # "obat obatan" is one, but "makan makanan" is not
                    spaced = self._usage(f"{left} {right}")
                    return hyphenated or self._usage(f"{left}-{right}") > spaced / 2
        return False

    def is_compound(self, left: str, right: str) -> bool:
        """Whether two words are usually written with a hyphen: "bolak-balik"."""
        return self._usage(f"{left}-{right}") >= _KNOWN

    def is_often_doubled(self, word: str) -> bool:
        """Whether a loose "2" after a word is more likely to repeat it than to count something."""
        word = self.standard(word)
        if word in self.counted:
            return False
        return self._doublings(word) >= max(_KNOWN, self._usage(word) / 50)

    def _doublings(self, word: str) -> int:
        halves = (word[len(prefix) :] for prefix in self._prefixes if word.startswith(prefix))
        return max(self._usage(f"{word}-{half}") for half in halves)

    def _is_ending(self, ending: str) -> bool:
        """Whether some letters are a suffix, a clitic, both or nothing."""
        return any(
            ending.startswith(suffix) and ending[len(suffix) :] in ("", *self._clitics)
            for suffix in ("", *self.suffixes)
        )

    def _is_word(self, word: str, least: int) -> bool:
        return word in self.slang or word in self._fixed or self._usage(word) >= least

    def _single(self, word: str) -> str | None:
        """A reduplication that is typed as one word, "gatal2" or "gatalgatal", said once."""
        match = _DOUBLED.fullmatch(word)
        if not match or match[1] in self._numbered or not self._is_ending(match[2]):
            return None
        if match[2] == "x" and not self.is_often_doubled(match[1]):  # "minum2x" is twice
            return None
        base = self.standard(match[1])
        if base in self.changed_by_doubling:
            return f"{base}-{base}"
        if self._doublings(base) or base in self._fixed:
            return base
        # HER2, BRCA2 and SGLT2 are symbols.
        ordinary = self._usage(base) > _KNOWN * self._usage(base.upper()) and _SYLLABLE.match(base)
        sure = len(base) > 4 or len(match[2]) > 1 or (len(base) == 4 and ordinary)
        return base if sure and "2" in word else None

    def _unstretched(self, word: str) -> str | None:
        if not _REPEATED.search(word) or not word.isalpha() or _ROMAN.fullmatch(word):
            return None
        usage, trimmed = self._usage, _STRETCHED_END.sub(r"\1", word)
        if len(trimmed) < _SHORTEST_BASE:  # "yaa" is stretched, but BBB and PDD are acronyms
            vowel = trimmed[1:] in ("a", "i", "o", "u") and trimmed != word
            return trimmed if vowel and self._is_word(trimmed, _VERY_COMMON) else None
        once, twice = _STRETCHED.sub(r"\1", trimmed), _STRETCHED.sub(r"\1\1", trimmed)
        readings = [once, twice, _STRETCHED.sub(r"\1\1", word)]
        if len(word) > 4 and usage(word) < _COMMON:
            readings.append(_REPEATED.sub(r"\1", word))
        best = max(readings, key=usage)
        if _STRETCHED.search(word):
            return best
        if any(
            word.endswith(s) and usage(word[: -len(s)]) >= _COMMON for s in self.suffixes if s[1:]
        ):
            return None  # "bukaan" is no "bukan"
        clear = usage(best) >= _COMMON * max(usage(word), 1) or best in self.slang
        return best if clear and best != word else None

    def _bare(self, word: str) -> str | None:
        """A word without its clitic."""
        if not word.endswith(self._clitics):
            return None
        clitic = next(each for each in self._clitics if word.endswith(each))
        base = word[: -len(clitic)]
        if clitic == self._clitics[0]:
            if self._usage(base + clitic[0]) > _COMMON * max(self._usage(base), 1):
                return base + clitic[0]  # "jawabanya"
            sure = len(base) > _SHORTEST_BASE or base in self.slang or base in self._fixed
            sure = sure or (len(base) == _SHORTEST_BASE and self._is_word(base, _KNOWN))
        else:
            shortest = _SHORTEST_BASE + (len(clitic) == 1)
            sure = len(base) >= shortest and self._is_word(base, max(_COMMON, self._usage(word)))
        return base if sure else None

    def _with_vowel(self, word: str) -> str | None:
        """A word with the first vowel that its writer left out: "pnyakit"."""
        if not _NO_FIRST_VOWEL.match(word):
            return None
        best = max((f"{word[0]}{vowel}{word[1:]}" for vowel in "eaiu"), key=self._usage)
        return best if self._usage(best) >= 2 * _COMMON * max(self._usage(word) / 2, 1) else None

    def _cut_at_number(self, word: str) -> int:
        match = _WITH_NUMBER.match(word)
        if not match:
            return 0
        before, _, after = map(self.standard, match.groups())
        measured = after in self.measures or (len(after) > 3 and self._is_word(after, _COMMON))
        if not before:
            return match.end(2) if measured else 0
        counted = before in self.counted and (len(before) > 2 or before in self._numbered)
        spoken = measured and len(match[1]) > 2 and self._is_word(before, _COMMON)
        return match.end(1) if counted or spoken else 0

    def _as_two(self, left: str, right: str, whole: int) -> int:
        """The evidence that two words are meant, where the one that they make is used so often."""
        usage = self._usage
        first = usage(left)
        if first < _COMMON:
            return 0
        spaced, proclitic = usage(f"{left} {right}"), left in self._proclitics
        if spaced * (2 if proclitic else 1) > whole:
            return 1 + spaced
        if whole >= _KNOWN or len(right) < 4:
            return 0
        if proclitic:
            return usage(right) >= _VERY_COMMON
        long_enough = len(left) > 3 or left in self._fixed
        return long_enough and min(first, usage(right)) >= _VERY_COMMON
