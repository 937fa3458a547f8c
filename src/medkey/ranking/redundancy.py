"""Keeping a list free of entries that say nothing new.

An entry is left out when a better one has the same stems or is its long or short form, when each of
its occurrences lies inside a better entry or straddles one's edge, and when it holds all the words
of a far better one. It takes the place of a better one that occurs only inside it, if it scores
nearly as well.
"""

from bisect import bisect_left
from collections.abc import Collection

from medkey.ranking.entries import Entries, Span

_NEARLY_AS_WELL = 0.8
_FAR_WORSE = 0.15


def distinct(entries: Entries, offered: range, top: int) -> list[int]:
    """At most `top` of the `offered` entries of one text, best first."""
    chosen: dict[int, list[Span]] = {}
    stems: dict[int, set[int]] = {}
    seen: set[tuple[int, ...]] = set()
    holders: dict[int, list[int]] = {}  # the entries that hold each stem
    scores, partners = entries.scores, entries.partners
    floor = 0.0
    for entry in offered:
        score = scores[entry]
        if len(chosen) >= top and score <= floor:
            break
        own = entries.stems(entry)
        alias = entries.stems(partners[entry]) if entry in partners else own
        if own in seen or alias in seen:
            continue
        spans, words = entries.spans(entry), {*own, *alias}
        if shared := words & holders.keys():
            related = {e: chosen[e] for word in shared for e in holders[word] if e in chosen}
            if _all_covered(spans, related.values()):
                continue
            if any(score < _FAR_WORSE * scores[e] and stems[e] <= words for e in related):
                continue
            for other, its in related.items():
                if score >= _NEARLY_AS_WELL * scores[other] and _all_covered(its, (spans,)):
                    del chosen[other]
        chosen[entry], stems[entry] = spans, set(own)
        if len(chosen) == top:  # from here on, an entry matters only if it replaces another
            floor = _NEARLY_AS_WELL * score
        seen.add(own)
        seen.add(alias)
        for word in words:
            holders.setdefault(word, []).append(entry)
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
