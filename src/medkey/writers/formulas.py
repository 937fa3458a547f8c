"""What a spreadsheet would run."""

import re

_SIGNS = "=+-@＝＋－＠"
_START = re.compile(rf"[\t\r]|[\s\0\ufeff]*[{re.escape(_SIGNS)}]")
_NUMBER = re.compile(r" *[+-][0-9.,]*(?:[0-9][eE][+-]?[0-9]+)?%? *")

_PIECE = r'[ \t"\0\ufeff]*+'
_ACTIVE = r"(?=[=@＝＠]|[-+＋－][^{ends}]*?(?:\w\(|\||![\w$']))"
_WITHIN = {
    own: re.compile(f"[{ends}]{_PIECE}{_ACTIVE.format(ends=ends)}")
    for own, ends in {",": r";\r\n", ";": r",\r\n"}.items()
}


def guarded(row: str, delimiter: str) -> str:
    """A row of CSV that is also safe where Excel's list separator is the other one.

    That Excel ignores the quotes, and starts a cell at each of its separators and line ends. A
    dash before a list's item or a number stays as it is, unless a call or a link follows.
    """
    return (
        _WITHIN[delimiter].sub(lambda found: f"{found[0]}'", f"\n{row}")[1:]
        if delimiter in _WITHIN
        else row
    )


def is_formula(text: str) -> bool:
    """Whether a spreadsheet may take `text` for a formula. A signed number or a sign is none."""
    return not text[:1].isalnum() and bool(_START.match(text)) and not _NUMBER.fullmatch(text)
