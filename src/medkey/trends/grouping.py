"""The groups that a column puts documents in."""

import re
from datetime import date

from medkey.documents import Document
from medkey.errors import UsageError
from medkey.intake import is_missing
from medkey.readers.citations import year_of

EMPTY = "(empty)"
MOST_GROUPS = 1_000

_PATIENCE = 1_000
"""How many documents may lack the column before one has it. JSON leaves out empty fields."""
_NAMES_SHOWN = 60
_MONTH = (
    r"(?:jan(?:uar[iy])?|feb(?:ruar[iy])?|mar(?:ch|et)?|apr(?:il)?|may|mei|jun[ei]?|jul[iy]?"
    r"|aug(?:ust)?|agu(?:stus)?|sept?(?:ember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cs](?:ember)?)\.?"
)
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"""(?:[a-z']{{3,9}},\ |(?:mon|tue|wed|thu|fri|sat|sun)\ )?
    (?: \d{{4}}(?:[-/](?:0?[1-9]|1[0-2])|[-/.]\d\d?[-/.]\d\d?|\ {_MONTH}(?:\ {_DAY})?)
      | (?:\d\d?[-/.]\d\d?[-/.]|(?:0?[1-9]|1[0-2])[-/])\d{{4}}
      | (?:{_DAY}[-\ ])?{_MONTH},?[-\ ](?:{_DAY},?\ )?\d{{4}}
      | (?:\d\d?/\d\d?/|\d\d?-{_MONTH}-)(?P<short>\d\d)
    )(?:(?:t|,?\ (?:at\ |-\ )?)\d\d?[:.]\d\d.{{0,30}})?""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER = re.compile(r"(\d{1,18})")


class Grouping:
    """Reads a column, whatever the capitals and spacing of its name and its cells."""

    def __init__(self, column: str) -> None:
        self.column, self._wanted = column, _plain(column)
        self._names: dict[str, str] = {}
        self._columns: dict[str, None] = {}
        self._found = False
        self._lacking = 0

    def groups(self, document: Document) -> set[str]:
        """A document's group; or, if its cell is a JSON list, one for each item."""
        cells = [cell for name, cell in document.fields if _plain(name) == self._wanted]
        if not cells and self._wanted == "year" and document.year is not None:
            cells = [document.year]
        if cells:
            self._found = True
        elif not self._found:
            self._note_lack(document)
        items = cells[0] if cells and isinstance(cells[0], list) else cells[:1]
        labels = filter(None, map(_label, items))
        groups = {self._names.setdefault(label.casefold(), label) for label in labels}
        if len(self._names) > MOST_GROUPS:
            raise UsageError(
                f"the column {self.column!r} has more than {MOST_GROUPS:,} different values; "
                "group by one with fewer"
            )
        return groups or {EMPTY}

    def check(self) -> None:
        """Refuse a column that no document so far has."""
        if self._lacking and not self._found:
            known = ", ".join(list(self._columns)[:_NAMES_SHOWN])
            more = " and more" if len(self._columns) > _NAMES_SHOWN else ""
            where = (
                f"the first {_PATIENCE:,} documents" if self._lacking == _PATIENCE else "the input"
            )
            choice = f"the columns are {known}{more}" if known else "it has no columns and no year"
            raise UsageError(f"there is no column {self.column!r} in {where}; {choice}")

    def _note_lack(self, document: Document) -> None:
        names = [name for name, _ in document.fields if name.strip()]
        if document.year is not None and "year" not in map(_plain, names):
            names.append("year")
        self._columns |= dict.fromkeys(names)
        self._lacking += 1
        if self._lacking == _PATIENCE:
            self.check()


def in_order(name: str) -> tuple[bool, list[str | int]]:
    """A sort key that puts "week 9" before "week 10", and the empty cells last."""
    parts = _NUMBER.split(name.casefold())
    return name == EMPTY, [int(part) if at % 2 else part for at, part in enumerate(parts)]


def _plain(name: str) -> str:
    return " ".join(name.split()).casefold()


def _label(cell: object) -> str:
    """A cell as the name of a group. A date gives its year."""
    if isinstance(cell, date):
        return str(cell.year)
    text = "" if is_missing(cell) else " ".join(str(cell).split())
    if written := _DATE.fullmatch(text):
        if short := written["short"]:  # read as POSIX does
            return f"{19 if short >= '69' else 20}{short}"
        return str(year_of(text) or text)
    whole = text.removesuffix(".0")  # pandas writes a column of integers with gaps as floats
    return whole if whole.isdecimal() else text
