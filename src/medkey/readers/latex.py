"""The LaTeX of a BibTeX field as plain text.

Databases write `%`, `$`, `&` and `~` unescaped, where pylatexenc would take them for commands and
drop the rest of an abstract. So it is only asked what single commands mean.
"""

import re
from functools import lru_cache

from medkey.readers.spacing import one_line

_SPECIAL = ("\\", "{", "$", "~", "``", "--")
_MATH = re.compile(r"(?<!\\)\$(?!\d[^$]{0,200}\$\d)([^$]{1,200})(?<!\\)\$")
_WORD = re.compile(r"(?<![\\{A-Za-z])[a-z]{3}")
_SCRIPT = re.compile(r"(?<!\\)[_^]")
_LETTER = r"(?:\\[ij](?![A-Za-z])|\\[ij]|[A-Za-z])"
_TOKEN = re.compile(
    rf"""\\a?(?P<accent>['`^"~=.](?:\{{{_LETTER}\}}|{_LETTER})"""
    rf"|[cvuHkrdb](?:\{{{_LETTER}\}}| [A-Za-z]))"
    r"|\\(?P<hidden>(?:cite[pt]?|label|ref|href)\{[^{}]{0,500}\})"
    r"|\\(?P<command>[A-Za-z]+)(?P<space> ?)|\\(?P<sign>.)|[{}]|---?|``|''|(?<=[\w.])~(?=\w)"
)
_SIGNS = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " ", "{": "", "}": ""}
_ESCAPES = dict.fromkeys("\\,;: ", " ") | dict.fromkeys("-/!()[]", "")
_STYLES = re.compile(
    r"it|bf|em|rm|sc|sl|tt|sf|emph|mbox|url|ensuremath|math\w+|text(..|su\w+script|)"
)
_LACKING = {
    "copyright": "©",
    "textquotesingle": "'",
    "textquotedbl": '"',
    "textless": "<",
    "textgreater": ">",
}


def plain_latex(text: str) -> str:
    """`text` on one line, with accents and symbols decoded and braces and styles removed."""
    text = one_line(text)
    if not any(map(text.__contains__, _SPECIAL)):
        return text
    return one_line(_TOKEN.sub(_token, _MATH.sub(_math, text) if "$" in text else text))


def split_latex(text: str, separator: re.Pattern[str]) -> list[str]:
    """The items of a list. Braces keep one whole: "{Food and Drug Administration}"."""
    items, start, counted, depth = [], 0, 0, 0
    for found in separator.finditer(text):
        depth += text.count("{", counted, found.start()) - text.count("}", counted, found.start())
        counted = found.start()
        if depth <= 0:
            items.append(text[start : found.start()])
            start = found.end()
    return [*items, text[start:]]


def _math(found: re.Match[str]) -> str:
    """What stands between two dollar signs, unless they are amounts of money."""
    return found[0] if _WORD.search(found[1]) else "{" + _SCRIPT.sub("", found[1]) + "}"


def _token(found: re.Match[str]) -> str:
    if found["accent"]:
        return _meaning(re.sub(r"\\([ij])", r"\1", found["accent"]))
    if name := found["command"]:
        meaning = "" if _STYLES.fullmatch(name) and name != "textmu" else _meaning(name)
        # A space ends the name of a letter (Stra\ss e); after a symbol it is meant (\beta cells).
        return meaning + (found["space"] if meaning and len(name) > 2 else "")
    if sign := found["sign"]:
        return _ESCAPES.get(sign, sign)
    return _SIGNS.get(found[0], "")


@lru_cache(maxsize=1024)
def _meaning(command: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    try:
        return _LACKING.get(command) or str(LatexNodes2Text().latex_to_text(f"\\{command}{{}}{{}}"))
    except (
        AttributeError,
        IndexError,
        KeyError,
        TypeError,
        ValueError,
    ):  # it wants other arguments
        return ""
