"""A method's scores, and their best rows as Python values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from medkey.arrays import Floats, Indices
from medkey.documents import Span
from medkey.ranking.candidates import Candidates
from medkey.results import Keyphrase
from medkey.text.abbreviations import Definition
from medkey.text.mending import mend

_SCALE = np.float64(10_000)  # four decimals
_SPELLINGS_COMPARED = 5

Form = tuple[list[int], int]
"""The first token of each of a row's occurrences, in order, and their number of tokens."""


@dataclass
class Ranking:
    """A method's verdict on a candidate table.

    Attributes:
        scores: Each row's score: not negative, and higher is better. NaN leaves a row out.
        parts: For `explain`, the named parts of each row's score.
        tops: Each text's number of keyphrases when the user names none.
        partner: For a method that wants no redundant entries: each row's long or short form, or
            else the row itself. Such a method may have occurrences that cut a compound.
        definitions: The abbreviations that the texts define, if the method has looked for them.
    """

    table: Candidates
    scores: Floats
    parts: Mapping[str, Floats] = field(default_factory=dict)
    tops: Sequence[int] | None = None
    partner: Indices | None = None
    definitions: Sequence[Definition] | None = None


class Entries:
    """Reads the rows of a Ranking through memory views, which Python indexes faster than arrays.

    Attributes:
        scores: Each row's, rounded as it is shown.
    """

    def __init__(self, ranking: Ranking, explain: bool) -> None:
        table = ranking.table
        self._tokens = tokens = table.tokens
        self.scores = _shown(ranking.scores)
        self._parts = [(name, _shown(part)) for name, part in ranking.parts.items() if explain]
        self._bounds, self._length = table.bounds.data, table.length.data
        self._opening, self._closing = tokens.start.data, tokens.end.data
        # An occurrence that cuts a compound goes last, as no token has its number.
        whole = tokens.parted[table.start] & tokens.parted[table.end]
        self._beyond = len(tokens)
        self._start = np.where(whole, table.start, self._beyond).data

    def form(self, row: int) -> Form:
        """A row's occurrences, less those that cut a compound."""
        starts = self._start[self._bounds[row] : self._bounds[row + 1]].tolist()
        if len(starts) > 1:
            starts.sort()
            while starts[-1] == self._beyond:
                starts.pop()
        return starts, self._length[row]

    def keyphrase(self, row: int, forms: Sequence[Form], offset: int) -> Keyphrase:
        """A row as a Keyphrase, given its form, its partner's if any, and where its text starts."""
        written, spans = self._read(forms[0], offset)
        abbreviation = None
        if len(forms) > 1:
            alias, others = self._read(forms[1], offset)
            abbreviation, spans = min(written, alias, key=len), sorted(spans + others)
        parts = tuple([(name, part[row]) for name, part in self._parts]) if self._parts else ()
        return Keyphrase(written, self.scores[row], tuple(spans), abbreviation, parts)

    def _read(self, form: Form, offset: int) -> tuple[str, list[Span]]:
        """The commonest of the first few spellings (of equals, the smaller letters), and spans."""
        starts, last = form[0], form[1] - 1
        text, opening, closing = self._tokens.text, self._opening, self._closing
        start, end = opening[starts[0]], closing[starts[0] + last]
        written = text[start:end]
        if len(starts) == 1:
            return mend(written, self._tokens.language), [(start - offset, end - offset)]
        spans = [(opening[at] - offset, closing[at + last] - offset) for at in starts]
        spellings = [text[offset + a : offset + b] for a, b in spans[:_SPELLINGS_COMPARED]]
        if 2 * spellings.count(written) <= len(spellings):
            written = max(sorted(spellings, reverse=True), key=spellings.count)
        return mend(written, self._tokens.language), spans


def _shown(values: Floats) -> "memoryview[float]":
    shown: memoryview[float] = (np.rint(values * _SCALE) / _SCALE).data  # type: ignore[assignment]
    return shown
