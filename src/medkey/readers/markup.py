"""A database's title, abstract or post as a person sees it: no tags, entities or notices.

Most runs need few of these patterns, and they are slow to compile, so `re` does that on first use.
"""

import re

_ENTITY = r"&(?:amp;)?(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z]\w{1,31};)"

# Only known names and well-formed attributes make a tag, so "Hb <8 and ferritin >10" has none.
_REST = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*+"|'[^'<>]*+'|[^\s"'<>]++))*+\s*/?>"""
_BLOCK = (
    r"</?(?:jats:)?(?:p|br|hr|div|li|[uo]l|sec|list(?:-item)?|blockquote|abstracttext|pre"
    rf"|t(?:able|head|body|[rdh])|html|body|figure|figcaption){_REST}"
)
_UNSEEN = r"(?i)<!--[^<>]*+>|<(script|style)\b[^<>]*+>[^<]*+</\1>|<img\s[^<>]*+>"
_BBCODE = (
    r"(?i)\[img\][^\[]*+"
    r"|\[/?(?:[biu]|url|img|quote|color|size|font|center|spoiler|list)(?:=[^\[\]]*+)?\]"
)
_BREAKS = rf"(?i)(?:{_BLOCK}\s*)+"
_LABEL = rf"(?i)<((?:jats:)?title|h[1-6]){_REST}([^<>]*+)</\1>"
_INLINE = (
    r"(?i)</?(?:(?:mml|jats|o):[\w-]+|[abiu]|em|strong|su[bp]|inf|scp?|italic|bold|underline|span|font"
    rf"|small|mark|code|img|h[1-6]){_REST}"
)
_FORMULA = r"\$(?=[^$]{0,80}(?:\\[a-z]{2}|[_^]\{))[^$]{1,100}\$"
_PLACEHOLDER = re.compile(
    r"\W*(?:no (?:abstract|title)(?: is)?(?: available| provided| captured| found)?"
    r"(?: for this \w+)?|(?:abstract )?(?:not available|unavailable)|n/a|(?-i:NA|NULL|NaN|nan)"
    r"|tidak ada abstrak|abstrak tidak tersedia|(?<=\[)(?:deleted|removed))\W*",
    re.IGNORECASE,
)
_PLACEHOLDER_LENGTH = 60

_SIGN = r"(?:©|Ⓒ|\([cC]\))"
_YEAR = r"(?:19|20)\d\d\b"
NOTICE = (
    rf"(?:Crown )?(?i:copyright):? ?(?:{_SIGN}|{_YEAR}|The Author|by the [Aa]uthor)|Â?©|Ⓒ"
    r"|Copyright of .{1,200} is the property of"
    rf"|\([cC]\) ?(?:{_YEAR}[,.]?(?: [A-Z]| by |$)|The Author)"
    r"|Published (?:by|on behalf of) (?:the )?[A-Z]|This article is protected by copyright"
    r"|(?i:all rights reserved)|This is an [Oo]pen.[Aa]ccess article|Hak [Cc]ipta ?(?:©|\d)"
)
"""How a copyright notice begins."""

_CLOSING = (
    rf"[.!?)\]\"”\n]\s?\s?(?P<notice>{NOTICE})"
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

_LEGAL = (
    r"(?i)rights|copyright|licen[cs]|permi|behalf|reproduc|open.access|public domain"
    r"|this (?:work|article)|droits|derechos|direitos"
)
_OWN_WORD = r" (?!(?:and|for|the|authors?|part|by|of|de|et|al)\b)[a-z]{2,}"
_OWN_WORDS = 2, 8
"""How many words in lower case make a sentence: with no legal word after them, and with one."""

_CLOSING_LENGTH, _BEFORE_SIGN = 900, 120
_PSYCINFO = "(PsycInfo Database Record"  # a translation may follow it
_OWNER = r"(?: (?:[A-Z(][\w&()+/'-]*,?|and|of|for|by|the|authors|et|&)){0,12}?"
_LEADING = (
    rf"(?:Copyright )?© ?(?:{_YEAR},?)?(?:(?:(?: ?Published by)?{_OWNER}"
    rf"(?: (?:Ltd|Inc|B\.V|LLC|GmbH|al|Authors?)(?![a-z(])\.?|\.)(?: {_YEAR}\.?)?)"
    rf"(?: Published by{_OWNER}(?: (?:Ltd|Inc|B\.V)\.*|\.))?)?(?: ?All rights reserved\.)?\s*"
)


def plain(text: str) -> str:
    """`text` with entities decoded and tags removed; empty if it only says that there is none."""
    if not text:
        return text
    if "&" in text:
        text = re.sub(_ENTITY, _character, text)
    if "$" in text:
        from medkey.readers.latex import plain_latex

        text = re.sub(_FORMULA, lambda formula: plain_latex(formula[0]), text)
    if "<" in text:
        text = re.sub(_BREAKS, "\n", re.sub(_LABEL, _label, re.sub(_UNSEEN, "", text)))
        text = (re.sub(_INLINE, "", text) if "</" in text else text).strip()
    if "[/" in text:
        text = re.sub(_BBCODE, lambda tag: "\n" * ("quote" in tag[0].lower()), text).strip()
    return "" if len(text) < _PLACEHOLDER_LENGTH and _PLACEHOLDER.fullmatch(text) else text


def is_html(text: str) -> bool:
    """Whether `text` is laid out with HTML's paragraphs or line breaks."""
    return "<" in text and re.search(_BREAKS, text) is not None


def without_notices(abstract: str) -> str:
    """`abstract` less the copyright notice that a database put before or after it."""
    if abstract.startswith(("©", "Copyright ©")) and (leading := re.match(_LEADING, abstract)):
        abstract = abstract[leading.end() :]
    abstract = abstract.partition(_PSYCINFO)[0].rstrip() if _PSYCINFO in abstract else abstract
    tail = abstract[-_CLOSING_LENGTH:]
    signs = [tail.find(sign) for sign in _SIGNS if sign in tail]
    for found in re.compile(_CLOSING).finditer(tail, min(signs) - _BEFORE_SIGN) if signs else ():
        if _is_notice(notice := tail[found.start("notice" if found["notice"] else 0) :]):
            return abstract[: -len(notice)].rstrip()
    return abstract


def _is_notice(ending: str) -> bool:
    """Whether it is one, unlike "REDCap © 2019 held the data" or "Published by May, 12 trials"."""
    if not ending.startswith(_DOUBTFUL):
        return True
    claim = ending[: legal.start()] if (legal := re.search(_LEGAL, ending)) else ending
    return len(re.findall(_OWN_WORD, claim)) < _OWN_WORDS[bool(legal)]


def _character(entity: re.Match[str]) -> str:
    from html import entities, unescape

    name = entity[1]
    return unescape(f"&{name}") if name[0] == "#" else entities.html5.get(name, entity[0])


def _label(heading: re.Match[str]) -> str:
    label = heading[2].strip(": \n")
    return " " if label.lower() in ("", "abstract") else f" {label}: "
