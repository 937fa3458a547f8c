"""Keeping a list free of entries that say nothing new.

An entry is left out when a better one has the same stems, when a better one is its long or short
form, or when each of its occurrences lies inside a better entry or straddles one's edge. An
entry also gives way to a longer one that holds all its occurrences and scores nearly as well.
"""

from bisect import bisect_left
from collections.abc import Collection

from medkey.ranking.entries import Entries, Span

_NEARLY = 0.8
"""A phrase with this share of the score of a part that never occurs without it takes its place."""


def distinct(entries: Entries, offered: range, top: int) -> list[int]:
    """At most `top` of the `offered` entries of one text, best first."""
    chosen: dict[int, tuple[int, ...]] = {}
    seen: set[tuple[int, ...]] = set()
    used: set[int] = set()
    scores, partners = entries.scores, entries.partners
    for entry in offered:
        if len(chosen) >= top and scores[entry] < _NEARLY * scores[list(chosen)[top - 1]]:
            break  # nothing further down can replace an entry
        own = entries.stems(entry)
        alias = entries.stems(partners[entry]) if entry in partners else own
        if own in seen or alias in seen:
            continue
        words = {*own, *alias}
        if not used.isdisjoint(words):
            spans = entries.spans(entry)
            related = {
                e: entries.spans(e) for e, its in chosen.items() if not words.isdisjoint(its)
            }
            if _all_covered(spans, related.values()):
                continue
            for other, its_spans in related.items():
                if scores[entry] >= _NEARLY * scores[other] and _all_covered(its_spans, (spans,)):
                    del chosen[other]
        chosen[entry] = own + alias
        seen.update((own, alias))
        used |= words
    return list(chosen)[:top]


def _all_covered(spans: list[Span], others: Collection[list[Span]]) -> bool:
    """Whether, for each span, one in the sorted `others` overlaps it and reaches beyond it."""
    for start, end in spans:
        for each in others:
            before = bisect_left(each, (end,))
            if before:
                other_start, other_end = each[before - 1]
                if other_end > end or other_start < start < other_end:
                    break
        else:
            return False
    return True
