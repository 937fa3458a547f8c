"""Keeping a list free of entries that say nothing new.

An entry is left out when a better one has the same stems or is its long or short form, when each of
its occurrences lies inside a better entry or straddles one's edge, and when it holds all the words
of a far better one. It takes the place of a better one that occurs only inside it, if it scores
nearly as well.

An occurrence is inside another, or across its edge, just when it starts or ends at one of the
other's *seams*: the links between its tokens.
"""

from collections.abc import Iterable, Sequence

from medkey.ranking.entries import Entries, Form

_NEARLY_AS_WELL = 0.8
_FAR_WORSE = 0.15

Entry = tuple[int, list[Form]]
"""A row, with its form and its partner's."""


def distinct(
    entries: Entries, rows: Iterable[int], partner: memoryview, stem: memoryview, top: int
) -> list[Entry]:
    """At most `top` of one text's `rows`, which come best first."""
    chosen: dict[int, list[Form]] = {}
    stems: dict[int, tuple[int, ...]] = {}
    seen: set[tuple[int, ...]] = set()
    seams: set[int] = set()
    scores, floor, far = entries.scores, -1.0, 0.0
    for row in rows:
        score = scores[row]
        if not score > floor and (len(chosen) >= top or score != score):
            break
        starts, length = form = entries.form(row)
        forms = [form]
        own = alias = tuple(stem[starts[0] : starts[0] + length])
        if partner[row] != row:
            starts, length = form = entries.form(partner[row])
            forms.append(form)
            alias = tuple(stem[starts[0] : starts[0] + length])
        if own in seen or alias in seen or _is_covered(forms, seams):
            continue
        if len(own) > 1 or alias is not own:
            words = {*own, *alias}
            if score < far and any(
                score < _FAR_WORSE * scores[other] and words.issuperset(stems[other])
                for other in chosen
            ):
                continue
            inner = _seams(forms)
            replaced = [
                other
                for other in chosen
                if score >= _NEARLY_AS_WELL * scores[other] and _is_covered(chosen[other], inner)
            ]
            if replaced:
                chosen = {other: its for other, its in chosen.items() if other not in replaced}
                seams = _seams([form for its in chosen.values() for form in its])
            seams |= inner
        chosen[row], stems[row], far = forms, own, far or _FAR_WORSE * score
        if len(chosen) == top:  # from here on, an entry matters only if it replaces another
            floor = _NEARLY_AS_WELL * score
        seen.add(own)
        seen.add(alias)
    return list(chosen.items())[:top]


def _seams(forms: Sequence[Form]) -> set[int]:
    return {start + at for starts, length in forms for at in range(1, length) for start in starts}


def _is_covered(forms: Sequence[Form], seams: set[int]) -> bool:
    for starts, length in forms:
        for start in starts:
            if start not in seams and start + length not in seams:
                return False
    return True
