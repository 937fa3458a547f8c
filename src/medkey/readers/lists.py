"""A user's list of phrases: a glossary, a dictionary, or what to exclude."""

import re
from itertools import islice
from pathlib import Path

from medkey.errors import InputError
from medkey.readers import streams
from medkey.readers.decoding import lines_of
from medkey.readers.delimited import rows_of

_MARKUP = re.compile(r'\s*(?:\{|\[\s*["{]|<[?!a-zA-Z])')  # JSON, RTF, XML or HTML
_HEADER = re.compile(r"\s*(?:(?:term|name|(?:key)?(?:phrase|word))s?|istilah|nama|kata)\s*", re.I)
_TITLE_ROWS = 5


def read_list(path: Path) -> dict[int, list[str]]:
    """The cells of each line that is not blank, by its number, below a table's header.

    Tabs divide cells; in a CSV file that has none, commas or semicolons do.

    Raises:
        InputError: The file cannot be read, or is no plain list.
    """
    name = str(path)
    with streams.opened(path) as (_, stream):
        lines = list(lines_of(stream, name))
    if _MARKUP.match("".join(lines)):
        raise InputError(f"{name}: JSON or markup; save the phrases alone, as plain text")
    extension = Path(name.lower().removesuffix(".gz")).suffix
    separator = "\t"
    if extension == ".csv":
        separator = max("\t;,", key=lambda sign: sum(sign in line for line in lines))
    rows = {}
    for number, cells, problem in rows_of(lines, separator, name):
        if problem:
            raise InputError(f"{name}, line {number}: {problem}")
        rows[number] = [str(cell).strip() for cell in cells]
    for at, (number, row) in enumerate(islice(rows.items(), _TITLE_ROWS)):
        is_table = len(row) > 1 or (not at and extension in (".csv", ".tsv"))
        if is_table and _HEADER.fullmatch(row[0]):
            return {below: rows[below] for below in rows if below > number}
    return rows
