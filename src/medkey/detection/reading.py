"""The language of a text that a glance leaves open: every word of several passages is weighed."""

import re
import unicodedata
from collections import Counter
from string import ascii_lowercase
from typing import NamedTuple

from medkey.detection import UNSUPPORTED
from medkey.detection.lexicon import Lean, Lexicon

_PASSAGES, _SHORTEST, _LONGEST = 12, 120, 240
_CLEAR = 6.0
"""The lead, in nats, that puts a language beyond doubt."""
_ENGLISH_PRIOR = 2.1
_FOREIGN_PER_WORD = 0.8
_ACCENT = 4.0
"""What an accent adds to the lean of a word that English does not have."""
_LONGEST_LOAN = 6  # English keeps the accents of short words: "purée"
_SLIP_COMPANY = 2.0
"""The most that a text's other words may lean to a foreign language, if one is a typing error."""
_FEWEST = 6
"""Fewer letters may be an acronym or a brand, whatever they mean elsewhere."""

_LATIN = "A-Za-zÀ-ÖØ-öø-ʯḀ-ỿ"
_GREEK = "Ͱ-Ͽἀ-῾"
_WORD = re.compile(rf"(?<![\d{_LATIN}])[{_LATIN}]++(?!-?\d)")
_OTHER_SCRIPT = re.compile(rf"[{_GREEK}]{{4,}}|[^\W\d_{_LATIN}{_GREEK}ʰ-˿]+")
_ADDRESS = re.compile(r"(?:https?://|www\.|@)\S+")

_PARTICLES = r"(?:(?:d[aeiou]s?|de[lnr]|della|l[ae]|te[nr]|v[ao]n) )"
_CAPITALISED = r"[A-ZÀ-ÞĀ-ž][a-zß-ž'’]++"
_SURNAME = rf"{_PARTICLES}*{_CAPITALISED}(?:[- ]{_PARTICLES}*{_CAPITALISED}){{0,3}}"
_INITIALS = r"(?:[A-Z]\b\.?[ -]?|[A-Z]{2,3}\b){1,3}"
_PERSON = rf"(?:{_SURNAME},? {_INITIALS}|(?:{_INITIALS}|{_CAPITALISED} (?:{_INITIALS})?){_SURNAME})"
_AFFILIATION = r"(?<=[a-zß-ž]{3})(?:,?[\d*†])+"
_EPONYM = rf"^{_PARTICLES}+{_CAPITALISED}|{_CAPITALISED}(?:-{_CAPITALISED})+"
_NAMES = rf"\b{_PERSON}(?:(?: ?[,;&]| ?and)+ {_PERSON})+|{_EPONYM}"
"""A list of authors, or an eponym. Few texts need it compiled."""


class Reading(NamedTuple):
    """A language's code or UNSUPPORTED, and whether the text leaves no doubt of it."""

    language: str
    clear: bool


def read(text: str, lexicon: Lexicon) -> Reading:
    """The language of most passages. Unsupported ones must outweigh it two to one."""
    votes: Counter[str] = Counter()
    passages = _passages(text)
    for passage in passages:
        reading = _read_passage(unicodedata.normalize("NFKC", passage), lexicon)
        if len(passages) == 1:
            return reading
        if reading.clear:
            votes[reading.language] += _size(passage)
    foreign = votes.pop(UNSUPPORTED, 0)
    if foreign and foreign >= 2 * votes.total():
        return Reading(UNSUPPORTED, True)
    return Reading(votes.most_common(1)[0][0], True) if votes else Reading("en", False)


def latin_words(text: str) -> list[str]:
    """The words in Latin letters, as written, but for those joined to a number."""
    return _WORD.findall(text)


def lower(word: str) -> str:
    """A word as the lexicon has it."""
    return word.replace("İ", "i").casefold()


def _passages(text: str) -> list[str]:
    """The starts of equal parts of the text, none of them far into a word."""
    text = text.strip()
    count = max(1, min(_PASSAGES, len(text) // _SHORTEST))
    cuts = [len(text) * part // count for part in range(count + 1)]
    cuts[1:-1] = [max(cut, text.find(" ", cut, cut + 20)) for cut in cuts[1:-1]]
    return [text[cuts[at] : min(cuts[at + 1], cuts[at] + _LONGEST)] for at in range(count)]


def _read_passage(passage: str, lexicon: Lexicon) -> Reading:
    passage = _ADDRESS.sub(" ", passage)
    words = latin_words(passage)
    reading = _weigh(words, lexicon)
    if reading.language == UNSUPPORTED:
        nameless = re.sub(_NAMES, " ", re.sub(_AFFILIATION, "", passage))
        reading = _weigh(latin_words(nameless), lexicon)
    if not passage.isascii():
        # Text in any script has terms in Latin letters; a whole clause in them counts for more.
        share = 2 if reading.clear and len(words) > 3 else 0.3
        if _size("".join(_OTHER_SCRIPT.findall(passage))) > share * sum(map(len, words)):
            return Reading(UNSUPPORTED, True)
    return reading


def _weigh(words: list[str], lexicon: Lexicon) -> Reading:
    leans: dict[str, Lean] = {}
    lowered = [lower(word) for word in words]
    shouted = all(map(str.isupper, words))
    for at, word in enumerate(words):
        if len(word) == 1 and word.isascii():
            continue
        lean = lexicon.lean(lowered[at])
        if max(lean) > 0:
            lean = _discounted(lean, word, at == 0, shouted)
        if len(words) > 1 and _has_foreign_accent(word, lexicon):
            lean = Lean(lean.indonesian, lean.foreign + _ACCENT)
        if max(lean) <= 0 or not _in_english_term(lowered, at, lexicon):
            leans.setdefault(lowered[at], lean)  # a repeat is no new evidence
    indonesian = sum(lean.indonesian for lean in leans.values())
    foreign = sum(lean.foreign for lean in leans.values())
    lead = foreign - max(0, indonesian)
    witnesses = [word for word, lean in leans.items() if _is_witness(word, lean)]
    needed = max(_CLEAR if witnesses else 3 * _CLEAR, _FOREIGN_PER_WORD * len(leans))
    refused = lead >= needed and _size("".join(words)) >= _FEWEST
    if refused and not (len(witnesses) == 1 and _is_slip(witnesses[0], leans, lexicon)):
        return Reading(UNSUPPORTED, True)
    return Reading("id" if indonesian > _ENGLISH_PRIOR else "en", abs(indonesian) >= _CLEAR)


def _is_witness(word: str, lean: Lean) -> bool:
    """Whether a word looks foreign, and not like the shorthand of "Na 140" or "1 tab po bid"."""
    return lean.foreign - max(0, lean.indonesian) > (2 if len(word) > 3 else _CLEAR + 0.5)


def _has_foreign_accent(word: str, lexicon: Lexicon) -> bool:
    """Whether an accented word is no name, and no common English one, as "fiancée" is."""
    if word.isascii() or not word.islower() or len(word) <= _LONGEST_LOAN:
        return False
    plain = unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()
    return not lexicon.is_common(plain)


def _is_slip(word: str, leans: dict[str, Lean], lexicon: Lexicon) -> bool:
    """Whether the one foreign word of a text may be a typing error, as in "leg pian".

    It is then a common English word with two letters swapped, or with one lost or doubled. A
    word of three letters is one slip from too many.
    """
    rest = sum(lean.foreign for other, lean in leans.items() if other != word)
    if not word.isascii() or len(word) <= 3 or rest > _SLIP_COMPANY:
        return False
    parts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    meant = [head + tail[1::-1] + tail[2:] for head, tail in parts]
    meant += [head + tail[1:] for head, tail in parts if head[-1:] == tail[:1]]
    meant += [head + letter + tail for head, tail in parts[1:] for letter in ascii_lowercase]
    return any(map(lexicon.is_common, meant))


def _discounted(lean: Lean, word: str, first: bool, shouted: bool) -> Lean:
    """What is left of a lean away from English, if the word may be an acronym or a name."""
    if word[1:] == word[1:].lower():
        share = 0.5 if word[0].isupper() and not first else 1
    elif shouted and len(word) <= 3:
        return Lean(lean.indonesian / 6, lean.foreign / 3)
    elif shouted:
        share = min(1, len(word) / 6)
    else:
        share = word.isupper() and len(word) > 4
    return Lean(lean.indonesian * share, lean.foreign * share)


def _in_english_term(words: list[str], at: int, lexicon: Lexicon) -> bool:
    starts = range(max(0, at - 1), min(at + 1, len(words) - 1))
    return any(lexicon.is_english(words[start], words[start + 1]) for start in starts)


def _size(text: str) -> int:
    """A length in UTF-8, by which a Chinese character says as much as three letters."""
    return len(text.encode("utf-8", "replace"))
