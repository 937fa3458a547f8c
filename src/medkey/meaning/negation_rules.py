"""A language's ``negation.toml``: word lists, and regular expressions over words.

Tokens are spelled as three bytes each: the lists that the word is in, its shape, and the gap after
it. A pattern is written in words, and translated into a regular expression over those bytes:

    fever, NO           that word, in any spelling that has its form
    <name>              a word of that list, that pattern, or a word of that shape
    <comma>, <stop>, …  that gap; a space needs no mention, and no other gap is passed unless named

Groups, alternatives, repeats and look-aheads are those of `re`. A list may name an earlier one, and
"<verbs>" is the language's own. Every language has the pattern "item", which finds the group "head"
in a scope, and the list "but", whose words no denied mention may hold.
"""

import csv
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from medkey.arrays import Hashes, Integers, find
from medkey.text import links
from medkey.text.hashing import hash_word
from medkey.text.language import FOLDER, load_language
from medkey.text.pieces import INFLECTIONS, Gap, Kind
from medkey.text.tokens import Tokens, split, tokenize

WIDTH = 3
"""Bytes a token."""

_GAPS = ("hyphen", "space", "slash", "comma", "colon", "bracket", "dash", "stop")
_SHAPES = ("plain", "plural", "modifying", "number", "function")
_FIRST_SHAPE = len(_GAPS)
_UNLISTED = _FIRST_SHAPE + len(_SHAPES)
_LISTED, _CUE = 1, 2
_SPACED_SLASH = split(" / ")[1][0]
_ATOM = re.compile(r"\(\?P<\w+>|<([\w-]+)>|([A-Za-z]+)|\s+")


class Rule(NamedTuple):
    """What must stand around a cue for it to deny something. Each part is a pattern, or empty.

    Attributes:
        after: What follows the cue, up to the scope.
        before: What ends at the cue. Its group "denied" is a scope, and its group "subject" may
            be the start of a mention that runs on into the scope.
        unless: What must not end at the cue, or at a scope before it.
        scope: The denied items, from where `after` ends.
    """

    cue: str
    after: str = ""
    before: str = ""
    unless: str = ""
    scope: str = ""


class Rules:
    """The rules of one language. A pattern is compiled when it is first used."""

    def __init__(self, language: str) -> None:
        data = tomllib.loads((FOLDER / language / "negation.toml").read_text("utf-8"))
        rules = [Rule(**rule) for rule in data["rules"]]
        self._patterns: dict[str, str] = data["patterns"]
        lists = {"<verbs>": list(load_language(language).words("verbs"))}
        for name, words in data["words"].items():
            lists[f"<{name}>"] = [w for each in words.split() for w in lists.get(each, [each])]
        for pattern in (*self._patterns.values(), *(part for rule in rules for part in rule)):
            lists |= {word: [word] for _, word in _ATOM.findall(pattern) if word}
        forms = _forms({word for words in lists.values() for word in words}, language)
        named: defaultdict[int, set[str]] = defaultdict(set)
        for name, words in lists.items():
            for word in words:
                named[forms[word]].add(name)
        for name, types in data.get("terms", {}).items():
            for term in _terms(language, types.split()):
                named[hash_word(term)].add(f"<{name}>")

        # Words that are in the same lists are alike to every pattern, and share a byte.
        keys = sorted(named)
        alike: dict[frozenset[str], int] = {}
        codes = [alike.setdefault(frozenset(named[k]), _UNLISTED + 1 + len(alike)) for k in keys]
        self._keys, self._codes = np.array(keys, np.uint64), np.array(codes, np.uint8)
        self._members: defaultdict[str, bytearray] = defaultdict(bytearray)
        for names, code in alike.items():
            for name in names:
                self._members[name].append(code)
        self.by_cue: dict[int, list[Rule]] = {}
        for rule in rules:
            for code in {code for name in rule.cue.split() for code in self._members[name]}:
                self.by_cue.setdefault(code, []).append(rule)
        self._is_cue = np.zeros(256, np.bool_)
        self._is_cue[list(self.by_cue)] = True
        self._sieve = np.zeros(1 << 16, np.uint8)
        self._sieve[_low_bits(self._keys)] = _LISTED
        self._sieve[_low_bits(self._keys[self._is_cue[self._codes]])] = _CUE
        self.compiled = cache(self._compile)

    def spell(self, tokens: Tokens) -> tuple[bytes, list[int]]:
        """The tokens as bytes, and which of them are cues; nothing if none can be."""
        sifted = self._sieve.take(_low_bits(tokens.form))
        if _CUE not in sifted.tobytes():
            return b"", []
        at = sifted.nonzero()[0]
        places, found = find(self._keys, tokens.form[at])
        at, codes = at[found], self._codes.take(places[found])
        spelled = np.full((len(tokens), WIDTH), _UNLISTED, np.uint8)
        spelled[at, 0] = codes
        shapes = tokens.kind * np.uint8(len(INFLECTIONS)) + tokens.words["inflection"]
        spelled[:, 1] = _SHAPE_CODES.take(shapes)
        spelled[:, 1][tokens.stop] = _FIRST_SHAPE + _SHAPES.index("function")
        spelled[:, 2] = _GAP_CODES.take(tokens.link[1:] * Gap.COUNT + tokens.gaps["shape"][1:])
        spelled[:, 2][tokens.gaps["key"][1:] == _SPACED_SLASH] = _GAPS.index("slash")
        return spelled.tobytes(), at[self._is_cue.take(codes)].tolist()

    def _compile(self, pattern: str, ending: bool = False) -> re.Pattern[bytes]:
        expression = self._translate(pattern)
        return re.compile((rf"(?:{expression})\Z" if ending else expression).encode(), re.DOTALL)

    def _translate(self, pattern: str) -> str:
        return _ATOM.sub(self._atom, pattern)

    def _atom(self, match: re.Match[str]) -> str:
        name = match[1] or match[2]
        if not name:
            return match[0].strip()
        if match[1] in self._patterns:
            return f"(?:{self._translate(self._patterns[name])})"
        if match[1] == "stop":  # the first text of a batch has no gap before it
            return f"(?:{_byte(_GAPS.index(name))}|^)"
        if match[1] in _GAPS:
            return _byte(_GAPS.index(name))
        word, shape = rf"[{_byte(_UNLISTED)}-\xff]", "."
        if match[1] in _SHAPES:
            shape = _byte(_FIRST_SHAPE + _SHAPES.index(name))
        elif match[1] != "any":
            word = f"[{''.join(map(_byte, self._members[match[0]]))}]"
        return f"(?:{word}{shape}{_byte(_GAPS.index('space'))}?+)"


@cache
def load_rules(language: str) -> Rules:
    """The rules of the language with this ISO 639-1 code."""
    return Rules(language)


def _byte(code: int) -> str:
    return rf"\x{code:02x}"


def _low_bits(hashes: Hashes) -> Integers:
    return hashes.astype(np.uint16)


def _forms(words: set[str], language: str) -> dict[str, int]:
    """The hash of each word's form. Only the tokenizer knows that of a word in capitals."""
    form = load_language(language).form
    forms = {word: hash_word(form(word)) for word in words}
    if capitals := [word for word in words if word.isupper()]:
        forms.update(zip(capitals, tokenize(capitals, language).form.tolist(), strict=True))
    return forms


def _terms(language: str, types: list[str]) -> Iterator[str]:
    """The terms of one word in the language's dictionary that have one of these types."""
    with (FOLDER / language / "terms.tsv").open(encoding="utf-8", newline="") as file:
        for term, kind, _, ambiguous in csv.reader(file, delimiter="\t"):
            if kind in types and term.isalnum() and not ambiguous:
                yield term


def _shape_codes() -> Integers:
    """By Kind and inflection."""
    table = np.tile(np.array(INFLECTIONS, np.uint8), (Kind.COUNT, 1))
    table[Kind.NUMBER] = _SHAPES.index("number")
    return table + np.uint8(_FIRST_SHAPE)


def _gap_codes() -> Integers:
    """By link and Gap."""
    table = np.full((links.PARAGRAPH + 1, Gap.COUNT), _GAPS.index("stop"), np.uint8)
    by_link = {links.GLUE: "hyphen", links.SPACE: "space", links.CHOICE: "slash"}
    for link, name in (by_link | {links.PAUSE: "dash"}).items():
        table[link] = _GAPS.index(name)
    pauses = {Gap.COMMA: "comma", Gap.TIGHT_COMMA: "comma", Gap.COLON: "colon", Gap.OPEN: "bracket"}
    for gap, name in pauses.items():
        table[links.PAUSE, gap] = _GAPS.index(name)
    return table


_SHAPE_CODES, _GAP_CODES = _shape_codes(), _gap_codes()
