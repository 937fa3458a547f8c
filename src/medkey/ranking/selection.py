"""From scored candidates to each text's list of Keyphrases."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from medkey.arrays import Floats, Indices, ranges
from medkey.ranking.candidates import Candidates
from medkey.results import Keyphrase
from medkey.text.hashing import RunHasher
from medkey.text.mending import mend

DEFAULT_TOP = 10
_DIGITS = 4
_SPARE = 6  # rows fetched beyond `top`, in place of those that turn out to be redundant
_SPELLINGS_COMPARED = 5

Span = tuple[int, int]


@dataclass
class Ranking:
    """A method's verdict on a candidate table.

    Attributes:
        scores: Each row's score: not negative, and higher is better. NaN leaves a row out.
        parts: For `explain`, the named parts of each row's score.
        tops: Each text's number of keyphrases when the user names none, if not DEFAULT_TOP.
        partner: For a method that wants no redundant entries: each row's long or short form, or
            else the row itself.
    """

    table: Candidates
    scores: Floats
    parts: Mapping[str, Floats] = field(default_factory=dict)
    tops: Sequence[int] | None = None
    partner: Indices | None = None


def best_first(table: Candidates, scores: Floats) -> Indices:
    """The rows by text, then by falling score; of equals, the earliest and then the longest."""
    place = (table.first - table.tokens.bounds.take(table.document)) * 8 - np.minimum(table.length, 7)
    # The bits of a float that is not negative are in the same order as its value.
    level = ~scores.astype(np.float32).view(np.uint32)
    keys = (table.document << 54).view(np.uint64) | level.astype(np.uint64) << np.uint64(22)
    return (keys | np.minimum(place + 7, (1 << 22) - 1).view(np.uint64)).argsort(kind="stable")


def select(ranking: Ranking, top: int | None, explain: bool) -> list[tuple[Keyphrase, ...]]:
    """Each text's best `top` rows as Keyphrases."""
    table, texts = ranking.table, len(ranking.table.tokens.sizes)
    found: list[tuple[Keyphrase, ...]] = [()] * texts
    if not len(table):
        return found
    left_out = np.isnan(ranking.scores)
    order = best_first(table, np.where(left_out, 0, ranking.scores))
    order = order[~left_out.take(order)]
    bounds = table.document.take(order).searchsorted(np.arange(texts + 1))
    tops = [min(top, len(order))] * texts if top else list(ranking.tops or [DEFAULT_TOP] * texts)
    available = bounds[1:] - bounds[:-1]
    depth = np.array(tops) + (0 if ranking.partner is None else _SPARE)
    pending = available.nonzero()[0]
    while len(pending):
        sizes = np.minimum(depth, available).take(pending)
        entries = _Entries(ranking, order.take(ranges(bounds.take(pending), sizes)), explain)
        short, start = [], 0
        for text, size in zip(pending.tolist(), sizes.tolist(), strict=True):
            chosen = entries.choose(range(start, start + size), tops[text])
            if len(chosen) < tops[text] and size < available[text]:
                short.append(text)
            else:
                found[text] = tuple(entries.keyphrase(entry, text) for entry in chosen)
            start += size
        pending, depth = np.array(short, np.intp), depth * 3
    return found


class _Entries:
    """Some rows of a Ranking as Python values. After them come their partners, in the same order."""

    def __init__(self, ranking: Ranking, rows: Indices, explain: bool) -> None:
        self._size = len(rows)
        self._scores: list[float] = ranking.scores.take(rows).tolist()
        self._parts = {n: part.take(rows).tolist() for n, part in ranking.parts.items() if explain}
        self._partners: dict[int, int] = {}
        if ranking.partner is not None:
            partners = ranking.partner.take(rows)
            paired = (partners != rows).nonzero()[0]
            self._partners = {entry: len(rows) + at for at, entry in enumerate(paired.tolist())}
            rows = np.concatenate([rows, partners.take(paired)])
        self._tokens = tokens = ranking.table.tokens
        table = ranking.table.in_text_order(rows, tokens.parted)
        offsets = tokens.offsets.take(table.document).repeat(table.count)
        self._bounds: list[int] = table.bounds.tolist()
        self._starts: list[int] = (tokens.start.take(table.start) - offsets).tolist()
        self._ends: list[int] = (tokens.end.take(table.end - 1) - offsets).tolist()
        self._stems: list[list[int]] | None = None
        if ranking.partner is not None:
            length = ranking.table.length.take(rows)
            stems = tokens.stem.take(ranges(ranking.table.first.take(rows), length)).tolist()
            ends = length.cumsum().tolist()
            self._stems = [stems[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def choose(self, entries: range, top: int) -> Sequence[int]:
        return entries[:top]

    def keyphrase(self, entry: int, text: int) -> Keyphrase:
        """An entry of the given text as a Keyphrase."""
        spans = self._spans(entry)
        return Keyphrase(
            self._written(spans, text),
            round(self._scores[entry], _DIGITS),
            tuple(spans),
            None,
            tuple((name, round(part[entry], _DIGITS)) for name, part in self._parts.items()),
        )

    def _spans(self, entry: int) -> list[Span]:
        start, end = self._bounds[entry], self._bounds[entry + 1]
        return list(zip(self._starts[start:end], self._ends[start:end], strict=True))

    def _written(self, spans: list[Span], text: int) -> str:
        """The commonest of the first few spellings; of equals, the one with small letters."""
        source, offset = self._tokens.text, self._tokens.offsets.item(text)
        forms = [source[offset + start : offset + end] for start, end in spans[:_SPELLINGS_COMPARED]]
        return mend(max(sorted(forms, reverse=True), key=forms.count), self._tokens.language)
