"""What a spreadsheet would run."""

import re

_SIGNS = "=+-@＝＋－＠"
_START = re.compile(rf"[\t\r]|[\s\0\ufeff]*[{re.escape(_SIGNS)}]")
_NUMBER = re.compile(r" *[+-][0-9.,]*(?:[0-9][eE][+-]?[0-9]+)?%? *")


def is_formula(text: str) -> bool:
    """Whether a spreadsheet may take `text` for a formula. A signed number or a sign is none."""
    return _START.match(text) is not None and _NUMBER.fullmatch(text) is None
