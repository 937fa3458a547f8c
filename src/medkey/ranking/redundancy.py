"""Keeping a list free of entries that say nothing new.

An entry is left out when a better one has the same stems or is its long or short form, when each of
its occurrences lies inside a better entry or straddles one's edge, and when it holds all the words
of a far better one. If a better one occurs only inside it, one of the two is listed: the longer, if
it scores nearly as well.

An occurrence is inside another, or across its edge, just when it starts or ends at one of the
other's *seams*: the links between its tokens.
"""

from collections.abc import Iterable, Sequence
from math import isnan

from medkey.ranking.entries import Entries, Form

_NEARLY_AS_WELL = 0.8
_FAR_WORSE = 0.15

Stems = tuple[int, ...]
Entry = tuple[int, list[Form], float, Stems]
"""A row, its form and its partner's, its score and its own stems."""


def distinct(
    entries: Entries, rows: Iterable[int], partner: memoryview, stem: memoryview, top: int
) -> list[Entry]:
    """At most `top` of one text's `rows`, which come best first."""
    chosen: list[Entry] = []
    seen: set[Stems] = set()
    held: set[int] = set()  # the stems in `seen`, and those around `seams`
    seams: set[int] = set()
    scores, floor = entries.scores, -1.0
    for row in rows:
        score = scores[row]
        if not score > floor and (len(chosen) >= top or isnan(score)):
            break
        starts, length = form = entries.form(row)
        forms = [form]
        words = own = alias = tuple(stem[starts[0] : starts[0] + length])
        if partner[row] != row:
            starts, length = form = entries.form(partner[row])
            forms.append(form)
            alias = tuple(stem[starts[0] : starts[0] + length])
            words += alias
        is_related = not held.isdisjoint(words)
        if is_related and (own in seen or alias in seen or _is_covered(forms, seams)):
            continue
        if len(words) > 1:
            if is_related and _holds_far_better(chosen, words, score):
                continue
            inner = _seams(forms)
            seams |= inner
            if is_related and (parts := [e for e in chosen if _is_covered(e[1], inner)]):
                if score < _NEARLY_AS_WELL * parts[0][2]:
                    held.update(words)  # its other words are fragments all the same
                    continue
                chosen = [entry for entry in chosen if entry not in parts]
        chosen.append((row, forms, score, own))
        if len(chosen) == top:  # from here on, an entry matters only if it replaces another
            floor = _NEARLY_AS_WELL * score
        seen.add(own)
        seen.add(alias)
        held.update(words)
    return chosen[:top]


def _holds_far_better(chosen: list[Entry], words: Stems, score: float) -> bool:
    for _, _, better, stems in chosen:
        if score >= _FAR_WORSE * better:
            break
        if stems[0] in words and set(stems).issubset(words):
            return True
    return False


def _seams(forms: Sequence[Form]) -> set[int]:
    return {start + at for starts, length in forms for at in range(1, length) for start in starts}


def _is_covered(forms: Sequence[Form], seams: set[int]) -> bool:
    for starts, length in forms:
        for start in starts:
            if start not in seams and start + length not in seams:
                return False
    return True
