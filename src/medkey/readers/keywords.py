"""A list of keywords that was written as one string."""

import re

_SEPARATOR = re.compile(r"[;|\n·•]")
_COMMA = re.compile(r"(?!(?<=\d),\d|(?<=\b[A-Z]),[A-Z]['′]?-),(?![^()]{0,80}\))")
"""Not that of "1,25-dihydroxyvitamin D" or "N,N-dimethyl", nor one in brackets."""


def split(line: str, has_headings: bool = True) -> tuple[str, ...]:
    """The keywords between semicolons or the like, or else between commas.

    In a database, two capitalised parts are one inverted heading: "Diabetes Mellitus, Type 2".
    """
    parts = _SEPARATOR.split(line)
    if len(parts) == 1:
        parts = _COMMA.split(line)
        if (
            has_headings
            and len(parts) == 2
            and all(part.strip(" *")[:2].istitle() for part in parts)
        ):
            parts = [line]
    return tuple(filter(None, map(str.strip, parts)))
