"""A database's title, abstract or post as a person sees it: no tags, entities or notices."""

import html
import re
from html.entities import html5

from medkey.readers.latex import plain_latex

_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z]\w{1,31};)")

# Only known names and well-formed attributes make a tag, so "Hb <8 and ferritin >10" has none.
_REST = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*+"|'[^'<>]*+'|[^\s"'<>]++))*+\s*/?>"""
_BLOCK = (
    r"</?(?:jats:)?(?:p|br|hr|div|li|[uo]l|sec|list(?:-item)?|blockquote|abstracttext|pre"
    rf"|t(?:able|head|body|[rdh])|html|body|figure|figcaption){_REST}"
)
_UNSEEN = re.compile(
    r"<!--[^<>]*+>|<(script|style)\b[^<>]*+>[^<]*+</\1>|<img\s[^<>]*+>", re.IGNORECASE
)
_BBCODE = re.compile(
    r"\[img\][^\[]*+|\[/?(?:[biu]|url|img|quote|color|size|font|center|spoiler|list)(?:=[^\[\]]*+)?\]",
    re.IGNORECASE,
)
_BREAKS = re.compile(rf"(?:{_BLOCK}\s*)+", re.IGNORECASE)
_LABEL = re.compile(rf"<((?:jats:)?title|h[1-6]){_REST}([^<>]*+)</\1>", re.IGNORECASE)
_INLINE = re.compile(
    r"</?(?:(?:mml|jats|o):[\w-]+|[abiu]|em|strong|su[bp]|inf|scp?|italic|bold|underline|span|font"
    rf"|small|mark|code|img|h[1-6]){_REST}",
    re.IGNORECASE,
)
_FORMULA = re.compile(r"\$(?=[^$]{0,80}(?:\\[a-z]{2}|[_^]\{))[^$]{1,100}\$")
_PLACEHOLDER = re.compile(
    r"\W*(?:no (?:abstract|title)(?: is)?(?: available| provided| captured| found)?"
    r"(?: for this \w+)?|(?:abstract )?(?:not available|unavailable)|n/a|(?-i:NA|NULL|NaN|nan)"
    r"|tidak ada abstrak|abstrak tidak tersedia|(?<=\[)(?:deleted|removed))\W*",
    re.IGNORECASE,
)
_PLACEHOLDER_LENGTH = 60

_SIGN = r"(?:©|Ⓒ|\([cC]\))"
_YEAR = r"(?:19|20)\d\d\b"
_OPENING = (
    rf"(?:Crown )?(?i:copyright):? ?(?:{_SIGN}|{_YEAR}|The Author|by the [Aa]uthor)|Â?©|Ⓒ"
    r"|Copyright of .{1,200} is the property of"
    rf"|\([cC]\) ?(?:{_YEAR}[,.]?(?: [A-Z]| by |$)|The Author)"
    r"|Published (?:by|on behalf of) (?:the )?[A-Z]|This article is protected by copyright"
    r"|(?i:all rights reserved)|This is an [Oo]pen.[Aa]ccess article|Hak [Cc]ipta ?(?:©|\d)"
)
NOTICE = re.compile(_OPENING)
"""How a copyright notice begins."""

_CLOSING = re.compile(
    rf"[.!?)\]\"”\n]\s?\s?(?P<notice>{_OPENING})"
    rf"| (?:Copyright )?© ?{_YEAR}|\((?i:psyc\w+ database record|abstract truncated)"
    rf"|\[ABSTRACT FROM [A-Z]+\]|(?<=\. )(?:\? )?{_YEAR}[^.]{{1,80}}\.+ All rights reserved"
)
_SIGNS = (
    "©",
    "Ⓒ",
    "(c)",
    "(C)",
    "ight",
    "IGHT",
    "Published",
    "This is an",
    "Record",
    "ABSTRACT",
    "ipta",
)
_DOUBTFUL = (" ©", "Published", "(c)", "(C)")
"""Openings that also stand within an abstract's own sentences."""

_LEGAL = re.compile(
    r"rights|copyright|licen[cs]|permi|behalf|reproduc|open.access|public domain"
    r"|this (?:work|article)|droits|derechos|direitos",
    re.IGNORECASE,
)
_OWN_WORD = re.compile(r" (?!(?:and|for|the|authors?|part|by|of|de|et|al)\b)[a-z]{2,}")
_OWN_WORDS = 2, 8
"""How many words in lower case make a sentence: with no legal word after them, and with one."""

_CLOSING_LENGTH = 900
_PSYCINFO = "(PsycInfo Database Record"  # a translation may follow it
_OWNER = r"(?: (?:[A-Z(][\w&()+/'-]*,?|and|of|for|by|the|authors|et|&)){0,12}?"
_LEADING = re.compile(
    rf"(?:Copyright )?© ?(?:{_YEAR},?)?(?:(?:(?: ?Published by)?{_OWNER}"
    rf"(?: (?:Ltd|Inc|B\.V|LLC|GmbH|al|Authors?)(?![a-z(])\.?|\.)(?: {_YEAR}\.?)?)"
    rf"(?: Published by{_OWNER}(?: (?:Ltd|Inc|B\.V)\.*|\.))?)?(?: ?All rights reserved\.)?\s*"
)


def plain(text: str) -> str:
    """`text` with entities decoded and tags removed; empty if it only says that there is none."""
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    if "$" in text:
        text = _FORMULA.sub(lambda formula: plain_latex(formula[0]), text)
    if "<" in text:
        text = _BREAKS.sub("\n", _LABEL.sub(_label, _UNSEEN.sub("", text)))
        text = (_INLINE.sub("", text) if "</" in text else text).strip()
    if "[/" in text:
        text = _BBCODE.sub(lambda tag: "\n" * ("quote" in tag[0].lower()), text).strip()
    return "" if len(text) < _PLACEHOLDER_LENGTH and _PLACEHOLDER.fullmatch(text) else text


def is_html(text: str) -> bool:
    """Whether `text` is laid out with HTML's paragraphs or line breaks."""
    return "<" in text and _BREAKS.search(text) is not None


def without_notices(abstract: str) -> str:
    """`abstract` less the copyright notice that a database put before or after it."""
    if leading := _LEADING.match(abstract):
        abstract = abstract[leading.end() :]
    abstract = abstract.partition(_PSYCINFO)[0].rstrip() if _PSYCINFO in abstract else abstract
    tail = abstract[-_CLOSING_LENGTH:]
    for found in _CLOSING.finditer(tail) if any(map(tail.__contains__, _SIGNS)) else ():
        if _is_notice(notice := tail[found.start("notice" if found["notice"] else 0) :]):
            return abstract[: -len(notice)].rstrip()
    return abstract


def _is_notice(ending: str) -> bool:
    """Whether it is one, unlike "REDCap © 2019 held the data" or "Published by May, 12 trials"."""
    if not ending.startswith(_DOUBTFUL):
        return True
    claim = ending[: legal.start()] if (legal := _LEGAL.search(ending)) else ending
    return len(_OWN_WORD.findall(claim)) < _OWN_WORDS[bool(legal)]


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    return html.unescape(f"&{name}") if name[0] == "#" else html5.get(name, entity[0])


def _label(heading: re.Match[str]) -> str:
    label = heading[2].strip(": \n")
    return " " if label.lower() in ("", "abstract") else f" {label}: "
