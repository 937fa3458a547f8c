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

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from medkey.arrays import Hashes, Integers
from medkey.lazy import lazy
from medkey.text import links
from medkey.text.dictionary import read_dictionary
from medkey.text.hashing import hash_word
from medkey.text.language import FOLDER, load_language
from medkey.text.pieces import Gap, Kind
from medkey.text.tokens import Tokens, split, tokenize

WIDTH = 3
"""Bytes a token."""

_GAPS = ("hyphen", "space", "slash", "comma", "colon", "bracket", "dash", "stop")
_SHAPES = ("plain", "plural", "modifying", "number", "function")
_FIRST_SHAPE = len(_GAPS)
_UNLISTED = _FIRST_SHAPE + len(_SHAPES)
_NUMBER, _FUNCTION = (_FIRST_SHAPE + _SHAPES.index(name) for name in ("number", "function"))
_SLASH, _SPACED_SLASH = _GAPS.index("slash"), split(" / ")[1].item(0)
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
    """The rules of one language. Most texts need only its cues, so the rest is prepared on demand.

    Attributes:
        by_cue: The rules that each form is a cue of.
    """

    def __init__(self, language: str) -> None:
        data = tomllib.loads((FOLDER / language / "negation.toml").read_text("utf-8"))
        self._language, self._typed = language, data.get("terms", {})
        self._rules = [Rule(**rule) for rule in data["rules"]]
        self._patterns: dict[str, str] = data["patterns"]
        self._lists = lists = {"<verbs>": list(load_language(language).words("verbs"))}
        for name, words in data["words"].items():
            lists[f"<{name}>"] = [w for each in words.split() for w in lists.get(each, [each])]
        cues = [
            [w for cue in rule.cue.split() for w in lists.get(cue, [cue])] for rule in self._rules
        ]
        forms = _forms({word for words in cues for word in words}, language)
        self.by_cue: dict[int, list[Rule]] = {}
        for rule, words in zip(self._rules, cues, strict=True):
            for form in {forms[word] for word in words}:
                self.by_cue.setdefault(form, []).append(rule)
        self._sieve = np.zeros(1 << 16, np.bool_)
        self._sieve[_low_bits(np.array(list(self.by_cue), np.uint64))] = True
        self.compiled = cache(self._compile)

    def cues(self, tokens: Tokens) -> list[int]:
        """The tokens that are cues."""
        form, sifted = tokens.form.data, self._sieve.take(_low_bits(tokens.form))
        return [at for at in sifted.nonzero()[0].tolist() if form[at] in self.by_cue]

    def spell(self, tokens: Tokens, start: int, end: int) -> bytes:
        """Some tokens as bytes."""
        code, own, after = self._alphabet[0].get, slice(start, end), slice(start + 1, end + 1)
        words, gaps = tokens.words[own], tokens.gaps[after]
        shapes = zip(
            tokens.stop.data[own], tokens.kind.data[own], words["inflection"].data, strict=True
        )
        breaks = zip(gaps["key"].data, tokens.link.data[after], gaps["shape"].data, strict=True)
        spelled = bytearray(WIDTH * (end - start))
        spelled[0::WIDTH] = [code(form, _UNLISTED) for form in tokens.form.data[own]]
        spelled[1::WIDTH] = [
            _FUNCTION if stop else _NUMBER if kind == Kind.NUMBER else _FIRST_SHAPE + inflection
            for stop, kind, inflection in shapes
        ]
        spelled[2::WIDTH] = [
            _SLASH if key == _SPACED_SLASH else _GAP_CODES[link][shape]
            for key, link, shape in breaks
        ]
        return bytes(spelled)

    @lazy
    def _alphabet(self) -> tuple[dict[int, int], dict[str, list[int]]]:
        """The byte of each listed form, and the bytes of each list or word that a pattern names."""
        lists = dict(self._lists)
        for pattern in (*self._patterns.values(), *(part for rule in self._rules for part in rule)):
            lists |= {word: [word] for _, word in _ATOM.findall(pattern) if word}
        forms = _forms({word for words in lists.values() for word in words}, self._language)
        named: defaultdict[int, set[str]] = defaultdict(set)
        for name, words in lists.items():
            for word in words:
                named[forms[word]].add(name)
        for name, types in self._typed.items():
            for term in _terms(self._language, types.split()):
                named[hash_word(term)].add(f"<{name}>")
        # Words that are in the same lists are alike to every pattern, and share a byte. Two threads
        # may both come here, and sorting gives them the same bytes.
        alike: dict[frozenset[str], int] = {}
        codes = {
            form: alike.setdefault(frozenset(named[form]), _UNLISTED + 1 + len(alike))
            for form in sorted(named)
        }
        members: defaultdict[str, list[int]] = defaultdict(list)
        for names, code in alike.items():
            for name in names:
                members[name].append(code)
        return codes, members

    def _compile(self, pattern: str, ending: bool = False) -> re.Pattern[bytes]:
        expression = self._translate(pattern)
        whole = rf"(?:{expression})\Z" if ending else expression
        return re.compile(whole.encode("latin-1"), re.DOTALL)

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
        word, shape = rf"[^\0-{_byte(_UNLISTED - 1)}]", "."
        if match[1] in _SHAPES:
            shape = _byte(_FIRST_SHAPE + _SHAPES.index(name))
        elif match[1] != "any":
            word = f"[{''.join(map(_byte, self._alphabet[1][match[0]]))}]"
        return f"(?:{word}{shape}{_byte(_GAPS.index('space'))}?+)"


@cache
def load_rules(language: str) -> Rules:
    """The rules of the language with this ISO 639-1 code."""
    return Rules(language)


def _byte(code: int) -> str:
    return re.escape(chr(code))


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
    for term, kind, _, ambiguous in read_dictionary(language):
        if kind in types and term.isalnum() and not ambiguous:
            yield term


def _gap_codes() -> list[list[int]]:
    """By link and Gap."""
    names = {links.GLUE: "hyphen", links.SPACE: "space", links.CHOICE: "slash", links.PAUSE: "dash"}
    table = [[_GAPS.index(names.get(n, "stop"))] * Gap.COUNT for n in range(links.PARAGRAPH + 1)]
    pauses = {Gap.COMMA: "comma", Gap.TIGHT_COMMA: "comma", Gap.COLON: "colon", Gap.OPEN: "bracket"}
    for gap, name in pauses.items():
        table[links.PAUSE][gap] = _GAPS.index(name)
    return table


_GAP_CODES = _gap_codes()
