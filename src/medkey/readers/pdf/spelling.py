"""A paragraph's printed lines turned into running text."""

import re

from medkey.text.mending import mend

_BROKEN_WORD = re.compile(r"\b(\w++)[-‐]\n(?=(\w+))")
_CLOSED_BREAK = re.compile(r"\n(?<=\w[–—/]\n)")
_NUMBERED_CITATION = re.compile(r" ?\[[1-9]\d{0,2}(?: ?[,;–—−-] ?\d{1,3})*\](?:[,–-](?=\[\d))?")


class Speller:
    """Mends line ends, going by the document's own spelling of a word where it has one."""

    def __init__(self, document: str) -> None:
        words = set(document.lower().replace("‐", "-").split())
        self._words = {word.strip(".,;:()[]") for word in words}

    def __call__(self, lines: str) -> str:
        if "-\n" in lines or "‐\n" in lines:
            lines = _BROKEN_WORD.sub(self._settle, lines)
        text = mend(_CLOSED_BREAK.sub("", lines))
        return (_NUMBERED_CITATION.sub("", text) if "[" in text else text).strip()

    def _settle(self, broken: re.Match[str]) -> str:
        head, tail = broken[1], broken[2]
        is_closed = f"{head}{tail}".lower() in self._words
        is_hyphenated = f"{head}-{tail}".lower() in self._words
        if is_closed == is_hyphenated:
            return broken[0]
        return head if is_closed else head + "-"
