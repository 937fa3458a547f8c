"""A list of keywords that was written as one string."""

import re

_SEPARATOR = re.compile(r"[;|\n·•]")
_COMMA = re.compile(
    r"(?!(?<=\d),\d|(?<=\b[A-Z]),[A-Z]['′]?-),(?![^()]{0,80}\)| [Tt]ype [\dIV]+\b(?! \w))"
)
"""Not that of "1,25-dihydroxyvitamin D", "N,N-dimethyl" or "Diabetes, Type 2", nor in brackets."""


def split(line: str, has_headings: bool = False) -> tuple[str, ...]:
    """The keywords between semicolons or the like, or else between commas.

    Args:
        has_headings: Whether two capitalised parts are one inverted heading: "Child, Preschool".
    """
    parts = _SEPARATOR.split(line.strip().strip(";"))
    if len(parts) == 1 and "," in line:
        pieces = _COMMA.split(parts[0])
        is_heading = len(pieces) == 2 and all(piece.strip(" *")[:2].istitle() for piece in pieces)
        parts = parts if has_headings and is_heading else pieces
    return tuple(filter(None, map(str.strip, parts)))
