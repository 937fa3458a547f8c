"""A small table for each Result, for people to read. It is plain text, with no styling."""

from collections.abc import Container, Iterable
from itertools import chain
from typing import BinaryIO
from unicodedata import normalize

from medkey.results import Keyphrase, Result
from medkey.writers import notes
from medkey.writers.terminal import printable

_MEANING = {"type": notes.status, "concept": notes.concept}


def write_table(results: Iterable[Result], stream: BinaryIO) -> None:
    """Write each Result under its id. Failed ones are left to the caller's messages."""
    gap = ""
    for result in results:
        if result.error is None:
            heading = "" if result.id is None else f"{printable(str(result.id))}\n"
            stream.write(f"{gap}{heading}{_table(result)}".encode())
            gap = "\n"


def _table(result: Result) -> str:
    if not result:
        return "  (no keyphrases)\n"
    rows = list(map(_cells, result))
    for heading, cell in _MEANING.items():
        if any(cells := list(map(cell, result))):
            for row, text in zip(rows, cells, strict=True):
                row[heading] = printable(text) or "-"
    return aligned(rows, _MEANING)


def aligned(rows: list[dict[str, str]], words: Container[str] = ()) -> str:
    """Rows of cells by heading. The first column and those of `words` are flush left."""
    headings = dict.fromkeys(chain.from_iterable(rows))
    columns = [[name, *[row.get(name, "-") for row in rows]] for name in headings]
    line = "".join(
        f"  {{:{'>' if at and column[0] not in words else '<'}{max(map(len, column))}}}"
        for at, column in enumerate(columns)
    )
    return "".join(f"{line.format(*cells).rstrip()}\n" for cells in zip(*columns, strict=True))


def _cells(phrase: Keyphrase) -> dict[str, str]:
    """A keyphrase's cells by heading. A table has the columns that any of its keyphrases fills."""
    name = f"{phrase.text} ({short})" if (short := notes.short_form(phrase)) else phrase.text
    return {
        "keyphrase": printable(normalize("NFC", name)),  # a combining accent takes no column
        "score": f"{phrase.score:.3f}",
        "count": str(len(phrase.spans)),
        **{part: _number(value) for part, value in phrase.explanation},
    }


def _number(value: float) -> str:
    return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"
