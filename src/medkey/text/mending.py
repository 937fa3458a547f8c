"""Undoing what typesetting does to words: ligatures, line breaks and line-end hyphens."""

import re
import unicodedata

from medkey.text.language import ACCENT, Language, fold, load_language

HYPHENS = "-\u2010\u2011"
LETTER_APOSTROPHE = "\u02bc"  # Unicode calls it a letter; some journals print "Crohnʼs" with it
SOFT_HYPHEN = "\u00ad"
LINE_BREAK = r"[^\S\r\n]*+(?:\r\n?|\n)[^\S\r\n]*+"

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_LETTERS = rf"(?:[^\W_{LETTER_APOSTROPHE}]|{ACCENT})"
_BROKEN_WORD = re.compile(
    rf"(?<!{_LETTERS})({_LETTERS}++)([{HYPHENS}]){LINE_BREAK}(?=({_LETTERS}++))"
)
_SOFT_BREAK = re.compile(f"{SOFT_HYPHEN}(?:{LINE_BREAK})?")
_WELL_KNOWN = 5


def mend(text: str, language: str = "en") -> str:
    """The text on one line, as its author typed it."""
    if "\n" in text or "\r" in text:
        lexicon = load_language(language)

        def rejoin(match: re.Match[str]) -> str:
            left, hyphen, right = match.groups()
            if is_one_word(left, right, lexicon):
                return left
            return f"{left}{hyphen} " if fold(right) in lexicon.suspenders else f"{left}{hyphen}"

        text = _BROKEN_WORD.sub(rejoin, text)
    if not text.isascii():
        text = _SOFT_BREAK.sub("", text).translate(_LIGATURES)
    return " ".join(text.split())


def is_one_word(left: str, right: str, language: Language) -> bool:
    """Whether the hyphen at a line's end between `left` and `right` is only the typesetter's.

    The commoner spelling wins. Where neither is known, two known words keep their hyphen.
    """
    if right[0].isupper() != (left.isupper() and len(left) > 1):
        return False
    left, right = fold(left), fold(right)
    if not (left + right).isalpha():
        return False
    joined, hyphenated = language.usage(left + right), language.usage(f"{left}-{right}")
    if joined or hyphenated:
        return joined >= hyphenated
    if right in language.suspenders:
        return False
    return len(right) < 4 or min(language.usage(left), language.usage(right)) < _WELL_KNOWN
