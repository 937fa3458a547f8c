"""A small table for each Result, for people to read. It is plain text, with no styling."""

from collections.abc import Iterable
from typing import BinaryIO
from unicodedata import normalize

from medkey.results import Keyphrase, Result
from medkey.writers.terminal import printable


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
    columns = [
        ["score", *(f"{phrase.score:.3f}" for phrase in result)],
        ["count", *(str(len(phrase.spans)) for phrase in result)],
    ]
    parts = [dict(phrase.explanation) for phrase in result]
    for name in dict.fromkeys(name for part in parts for name in part):
        columns.append([name, *(_number(part.get(name)) for part in parts)])
    names = ["keyphrase", *map(_name, result)]
    widths = "".join(f"  {{:>{max(map(len, column))}}}" for column in columns)
    row = f"  {{:<{max(map(len, names))}}}{widths}\n"
    return "".join(map(row.format, names, *columns))


def _name(phrase: Keyphrase) -> str:
    name = f"{phrase.text} ({phrase.abbreviation})" if phrase.abbreviation else phrase.text
    return printable(normalize("NFC", name))  # a combining accent takes no column


def _number(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"
