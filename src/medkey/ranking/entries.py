"""A method's scores, and their best rows as Python values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from math import isnan

import numpy as np

from medkey.arrays import Floats, Indices, ranges, totals
from medkey.ranking.candidates import Candidates
from medkey.results import Keyphrase
from medkey.text.abbreviations import Definition
from medkey.text.mending import mend

_SCALE = np.float64(10_000)  # four decimals
_SPELLINGS_COMPARED = 5

Span = tuple[int, int]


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
    """Some rows of a Ranking, numbered in the order given. Their partners come after them.

    Attributes:
        scores: Each entry's, rounded as it is shown.
        partners: The long or short form of each entry that has one.
    """

    def __init__(self, ranking: Ranking, rows: Indices, explain: bool) -> None:
        table = ranking.table
        self._tokens = tokens = table.tokens
        self.scores = _shown(ranking.scores[rows])
        self._parts = {name: _shown(part[rows]) for name, part in ranking.parts.items() if explain}
        self.partners: dict[int, int] = {}
        if ranking.partner is not None:
            partners = ranking.partner[rows]
            paired = (partners != rows).nonzero()[0]
            self.partners = {entry: at for at, entry in enumerate(paired.tolist(), len(rows))}
            rows = np.concatenate((rows, partners[paired]))
        counts = table.count[rows]
        at = ranges(table.bounds[rows], counts)
        start, end = table.start[at], table.end[at]
        offsets = tokens.offsets[tokens.document[start]]
        starts, ends = tokens.start[start] - offsets, tokens.end[end - 1] - offsets
        self._bounds: list[int] = [0, *accumulate(counts.tolist())]
        whole = tokens.parted[start] & tokens.parted[end]
        if not whole.all():  # an occurrence that cuts a compound is dropped
            starts, ends = starts[whole], ends[whole]
            self._bounds = totals(whole, np.intp).take(self._bounds).tolist()
        self._spans: list[Span] = list(zip(starts.tolist(), ends.tolist(), strict=True))
        self._sorted: list[list[Span]] = [[]] * len(rows)
        self._first: list[int] = table.first[rows].tolist()
        self._length: list[int] = table.length[rows].tolist()
        self._stems = tokens.stem.data

    def scored(self, start: int, end: int) -> range:
        """The entries from `start` to `end`, less those at the end that have no score."""
        while end > start and isnan(self.scores[end - 1]):
            end -= 1
        return range(start, end)

    def stems(self, entry: int) -> tuple[int, ...]:
        """The stems of an entry's tokens."""
        first = self._first[entry]
        return tuple(self._stems[first : first + self._length[entry]])

    def spans(self, entry: int) -> list[Span]:
        """Where an entry or its partner occurs, from first to last."""
        spans = self._own_spans(entry)
        if entry in self.partners:
            spans = sorted(spans + self._own_spans(self.partners[entry]))
        return spans

    def keyphrase(self, entry: int, offset: int) -> Keyphrase:
        """An entry as a Keyphrase, given where its text starts in the batch."""
        spans = self._own_spans(entry)
        written, abbreviation = self._written(spans, offset), None
        if entry in self.partners:
            others = self._own_spans(self.partners[entry])
            abbreviation = min(written, self._written(others, offset), key=len)
            spans = sorted(spans + others)
        parts = tuple([(n, part[entry]) for n, part in self._parts.items()]) if self._parts else ()
        return Keyphrase(written, self.scores[entry], tuple(spans), abbreviation, parts)

    def _own_spans(self, entry: int) -> list[Span]:
        spans = self._sorted[entry]
        if not spans:
            start, end = self._bounds[entry], self._bounds[entry + 1]
            spans = self._sorted[entry] = self._spans[start:end]
            spans.sort()
        return spans

    def _written(self, spans: list[Span], offset: int) -> str:
        """The commonest of the first few spellings; of equals, the one with small letters."""
        text = self._tokens.text
        if len(spans) == 1:
            return mend(text[offset + spans[0][0] : offset + spans[0][1]], self._tokens.language)
        forms = [text[offset + start : offset + end] for start, end in spans[:_SPELLINGS_COMPARED]]
        form = forms[0]
        if 2 * forms.count(form) <= len(forms):
            form = max(sorted(forms, reverse=True), key=forms.count)
        return mend(form, self._tokens.language)


def _shown(values: Floats) -> list[float]:
    shown: list[float] = (np.rint(values * _SCALE) / _SCALE).tolist()
    return shown
