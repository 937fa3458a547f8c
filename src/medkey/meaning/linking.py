"""From phrases to their senses.

A phrase that is a term has that term's sense. Of the terms in a longer one, the one that the phrase
is about gives it, if there is one. NumPy looks up every run of every phrase's words at once.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

import numpy as np

from medkey.meaning.bundled import OPPOSING, PLAIN, REMEDY, TURNING, Wording
from medkey.meaning.terms import (
    ALONE,
    ANATOMY,
    CAPITALS,
    CUED,
    DISEASE,
    DRUG,
    GENERIC,
    KEY_SHIFT,
    NO_TYPE,
    SPELLED,
    SYMPTOM,
    SYNONYM,
    TYPE,
    UNSPELLED,
    WHOLE,
    Terms,
)
from medkey.text.hashing import ALL_BITS, RunHasher
from medkey.text.pieces import ACRONYM, SHOUTED, Kind
from medkey.text.tokens import Tokens

LONGEST_PHRASE = 24
"""A run of more tokens, such as RAKE may return, is about no one term."""
REFUSED = CUED
"""The sense of a word that is spelled as a term is, and means something else where it stands."""
CONDITIONAL = CAPITALS | CUED | SPELLED

_STOP, _GLUED = 16, 32  # roles that a word has where it stands
_MEDICAL, _TYPE_ONLY, _OTHER = range(3)

Words = Sequence[int]
"""The tokens of a phrase; they need not adjoin."""
Places = Callable[[int], Sequence[int]]
"""Given a phrase's number, the first token of some of its mentions."""
Hit = tuple[int, int, int]
"""A term's start and end among the words of a phrase, and its sense."""


class Linker:
    """Finds the terms in phrases of one batch."""

    def __init__(self, tokens: Tokens, wording: Wording) -> None:
        self.tokens, self.wording = tokens, wording
        self._form, self._stem = tokens.form.data, tokens.stem.data
        self._stop, self._parted = tokens.stop.data, tokens.parted.data

    def senses(
        self, terms: Terms, phrases: Sequence[Words], places: Places = lambda _: ()
    ) -> list[int]:
        """The sense of each phrase. Cues are looked for at its `places` too."""
        sizes = list(map(len, phrases))
        if not (longest := min(max(sizes, default=0), terms.longest)):
            return [0] * len(phrases)
        found = self._runs(terms, list(chain.from_iterable(phrases)), longest)
        senses, first = [], 0
        for at, size in enumerate(sizes):
            sense = found[first + size - 1] if 0 < size <= longest else 0
            if sense and not sense & CONDITIONAL:
                senses.append(sense | WHOLE)
            elif sense or 1 < size <= LONGEST_PHRASE:
                hits = [
                    (start, end, sense)
                    for start in range(size)
                    for end in range(start + 1, min(size, start + longest) + 1)
                    if (sense := found[first + start * (longest - 1) + end - 1])
                ]
                senses.append(self._sense(hits, phrases[at], partial(places, at)) if hits else 0)
            else:
                senses.append(0)
            first += size * longest
        return senses

    def loose_key(self, words: Words) -> int:
        """Equal for "renal failure" and "failure of the kidneys"."""
        return sum(self._loose_values(words)) & ALL_BITS

    def holds(self, words: Words, sense: int, places: Callable[[], Sequence[int]] = tuple) -> bool:
        """Whether a term that has conditions meets them."""
        tokens, first, form = self.tokens, words[0], self._form
        if sense & CAPITALS and not _is_acronym(tokens, first):
            return False
        if sense & SPELLED and not UNSPELLED.search(tokens.phrase(first, words[-1] + 1)):
            return False
        if not sense & CUED:
            return True
        hashed = RunHasher(tokens.form.take(words)).between(np.array((0, len(words))))
        key, cues = (hashed >> KEY_SHIFT).item(), self.wording.cues
        reach, wanted = cues.get(key) or cues.get(sense & TYPE, (0, frozenset[int]()))
        text = tokens.document.item(first)
        low, high = tokens.bounds.item(text), tokens.bounds.item(text + 1)
        for place in (first, *places()):
            if not wanted.isdisjoint(form[max(low, place - reach) : min(high, place + reach + 1)]):
                return True
        return False

    def _loose_values(self, words: Words) -> list[int]:
        own, form, stem = self.wording.values.get, self._form, self._stem
        return [own(form[word], stem[word]) for word in words]

    def _runs(self, terms: Terms, words: list[int], longest: int) -> memoryview:
        """For each word, the senses of the runs of one to `longest` words that start there."""
        start = np.arange(len(words))[:, None]
        last = np.minimum(start + np.arange(longest), len(words) - 1)
        loose = np.array(self._loose_values(words), np.uint64)
        return terms.of_runs(self.tokens.form.take(words), loose, start, last).ravel().data

    def _sense(self, hits: list[Hit], words: Words, places: Callable[[], Sequence[int]]) -> int:
        """The sense of a phrase that is not plainly a term."""
        if len(hits) > 1:
            hits.sort(key=_by_length_late if self.wording.head_last else _by_length)
        # Of two that overlap, the longer counts, or else the one that is nearer the head.
        kept, taken = [], 0
        for hit in hits:
            start, end, sense = hit
            own = (1 << end) - (1 << start)
            if taken & own or (
                sense & CONDITIONAL and not self.holds(words[start:end], sense, places)
            ):
                continue
            if end - start == len(words):
                return sense | WHOLE
            kept.append(hit)
            taken |= own
        if len(words) == 1:
            return REFUSED
        kept.sort()
        role, form, stop, parted = self.wording.roles.get, self._form, self._stop, self._parted
        roles = [
            role(form[word], 0) | _STOP * stop[word] | (0 if parted[word] else _GLUED)
            for word in words
        ]
        return _subject(kept, roles, self.wording.head_last)


def _subject(hits: list[Hit], roles: list[int], head_last: bool) -> int:
    """The sense that a phrase takes from the terms in it."""
    size = len(roles)
    # English makes other things of a drug's name: "insulin pump", "calcium channel".
    inner = (DISEASE, SYMPTOM) if head_last else (DISEASE, SYMPTOM, DRUG)
    best, best_rank = 0, (_OTHER + 1, 0, 0)
    for start, end, sense in hits:
        if start and roles[start - 1] & OPPOSING:
            if size == 2 and sense & TYPE in (DISEASE, SYMPTOM):
                return REFUSED  # "anti-nausea" is no symptom, however much it looks like one
            continue
        # A term is a whole compound, or is followed as in "cisplatin-induced".
        if (start and roles[start] & _GLUED) or (
            end < size and roles[end] & (_GLUED | PLAIN) == _GLUED
        ):
            continue
        # The term's own part of the phrase reaches to the nearest stop word on either side.
        opening, closing = start, end
        while opening and not roles[opening - 1] & _STOP:
            opening -= 1
        while closing < size and not roles[closing] & _STOP:
            closing += 1
        before, after = roles[opening:start], roles[end:closing]
        heads, others = (after, before) if head_last else (before, after)
        kind, at_head = sense & TYPE, _all_have(heads, PLAIN)
        if not at_head and (kind not in inner or any(role & TURNING for role in heads)):
            continue
        if sense & ALONE and not (_all_have(others, PLAIN) and (at_head or not head_last)):
            continue
        if heads and heads[-1 if head_last else 0] & REMEDY and kind in (DISEASE, SYMPTOM):
            sense, standing = DRUG, _MEDICAL
        elif sense & GENERIC:
            sense, standing = kind, _TYPE_ONLY
        else:
            standing = _OTHER if kind in (NO_TYPE, ANATOMY) else _MEDICAL
        if standing == _OTHER and closing - opening < size:
            continue  # "ear is still blocked" names no part of the body
        rank = (standing, opening, len(heads))
        if rank < best_rank:
            best, best_rank = sense & ~SYNONYM, rank
    return best


def _is_acronym(tokens: Tokens, at: int) -> bool:
    shouted = tokens.words["flags"].item(at) & (SHOUTED | ACRONYM) == SHOUTED
    return bool(tokens.kind.item(at) == Kind.SYMBOL and not shouted)


def _by_length(hit: Hit) -> tuple[int, int]:
    return hit[0] - hit[1], hit[0]


def _by_length_late(hit: Hit) -> tuple[int, int]:
    return hit[0] - hit[1], -hit[0]


def _all_have(roles: list[int], role: int) -> bool:
    for each in roles:  # noqa: SIM110 (a generator would take longer than the loop)
        if not each & role:
            return False
    return True
