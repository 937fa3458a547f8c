"""From phrases to their senses.

NumPy looks up every run of every phrase's words at once. A phrase that is a term has that term's
sense. Of the terms in a longer one, Python picks the one that the phrase is about, if there is one.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate, chain

import numpy as np

from medkey.arrays import Hashes, totals
from medkey.meaning.bundled import OPPOSING, PLAIN, TURNING, Wording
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
from medkey.text import links
from medkey.text.hashing import RunHasher
from medkey.text.pieces import ACRONYM, SHOUTED, Kind
from medkey.text.tokens import Tokens

LONGEST_PHRASE = 24
"""A run of more tokens, such as RAKE may return, is about no one term."""
REFUSED = CUED
"""The sense of a word that is spelled as a term is, and means something else where it stands."""

_CONDITIONAL = CAPITALS | CUED | SPELLED
_STOP, _GLUED = 8, 16  # roles that a word has where it stands
_CLAUSES = 2000  # searched at once
_MEDICAL, _TYPE_ONLY, _OTHER = range(3)

Places = Callable[[int], Sequence[int]]
"""Given a phrase's number, the first token of some of its mentions."""
Hit = tuple[int, int, int, int]
"""A term's start and end among the words of a Search, its sense, and its exact key."""


class Search:
    """The terms in some phrases.

    Args:
        phrases: The tokens of each; they need not adjoin.
        places: Where to look for cues, beside the term itself.
    """

    def __init__(
        self,
        tokens: Tokens,
        wording: Wording,
        phrases: Sequence[Sequence[int]],
        places: Places = lambda _: (),
    ) -> None:
        self._tokens, self._wording, self._places = tokens, wording, places
        self._at = list(chain.from_iterable(phrases))
        at, sizes = np.array(self._at), list(map(len, phrases))
        self._bounds = [0, *accumulate(sizes)]
        self._limit = np.array(self._bounds[1:]).repeat(sizes)
        forms, self._loose, roles = wording.describe(tokens, at)
        self._hasher, self._sums = RunHasher(forms), totals(self._loose, np.uint64)
        roles += tokens.stop.take(at) * np.uint8(_STOP)
        roles += (tokens.link.take(at) == links.GLUE) * np.uint8(_GLUED)
        self._roles = roles.tobytes()

    def senses(self, terms: Terms) -> list[int]:
        """The sense of each phrase."""
        hits, edges = self._hits(terms)
        senses = []
        for phrase, start in enumerate(self._bounds[:-1]):
            own, end = hits[edges[phrase] : edges[phrase + 1]], self._bounds[phrase + 1]
            for hit in own:
                if hit[1] - hit[0] == end - start and (
                    not hit[2] & _CONDITIONAL or self._holds(hit, phrase)
                ):
                    senses.append(hit[2] | WHOLE)
                    break
            else:
                if not own or end - start > LONGEST_PHRASE:
                    senses.append(0)
                else:
                    senses.append(self._within(own, phrase) if end - start > 1 else REFUSED)
        return senses

    def loose_key(self, phrase: int) -> int:
        """Equal for "renal failure" and "failure of the kidneys"."""
        sums, bounds = self._sums.item, self._bounds
        return int(sums(bounds[phrase + 1]) - sums(bounds[phrase])) % (1 << 64)

    def mentions(self, terms: Terms) -> list[tuple[int, int, int]]:
        """Every term that lies in no longer one: its first token, the token after it, its sense."""
        hits, edges = self._hits(terms)
        found, at, roles = [], self._at, self._roles
        for phrase in range(len(self._bounds) - 1):
            own = hits[edges[phrase] : edges[phrase + 1]]
            uncut = [h for h in own if not roles[h[0]] & _GLUED and self._ends_well(h[1], phrase)]
            for start, end, sense, _ in self._longest(uncut, phrase):
                if start == self._bounds[phrase] or not roles[start - 1] & OPPOSING:
                    found.append((at[start], at[end - 1] + 1, sense))
        return sorted(found)

    def _hits(self, terms: Terms) -> tuple[list[Hit], list[int]]:
        """The hits in order of start, and where those of each phrase begin."""
        start, end = terms.runs(self._limit)
        exact: Hashes = self._hasher(start, end)
        senses = terms.look_up(exact)
        # A loose key needs two words, and no joiner at either end.
        missed = ((end - start > 1) & (senses == 0)).nonzero()[0]
        first, after = start.take(missed), end.take(missed)
        framed = np.logical_and(self._loose.take(first), self._loose.take(after - 1))
        senses[missed] = terms.look_up((self._sums.take(after) - self._sums.take(first)) * framed)
        at = senses.nonzero()[0]
        start = start.take(at)
        columns = (start, end.take(at), senses.take(at), exact.take(at) >> KEY_SHIFT)
        hits = list(zip(*[column.tolist() for column in columns], strict=True))
        return hits, start.searchsorted(self._bounds).tolist()

    def _holds(self, hit: Hit, phrase: int) -> bool:
        """Whether a term that has conditions meets them."""
        start, end, sense, key = hit
        tokens, first, last = self._tokens, self._at[start], self._at[end - 1]
        if sense & CAPITALS and not _is_acronym(tokens, first):
            return False
        if sense & SPELLED and not UNSPELLED.search(tokens.phrase(first, last + 1)):
            return False
        if not sense & CUED:
            return True
        cues = self._wording.cues
        reach, words = cues.get(key) or cues.get(sense & TYPE, (0, frozenset[int]()))
        text, forms = tokens.document.item(first), tokens.form.data
        low, high = tokens.bounds.item(text), tokens.bounds.item(text + 1)
        for place in (first, *self._places(phrase)):
            if not words.isdisjoint(forms[max(low, place - reach) : min(high, place + reach + 1)]):
                return True
        return False

    def _longest(self, hits: list[Hit], phrase: int) -> list[Hit]:
        """The hits that count, in order. Of two that overlap, the longer does, or the later."""
        if len(hits) > 1:
            hits = sorted(hits, key=_by_length_late if self._wording.head_last else _by_length)
        kept, taken = [], set[int]()
        for hit in hits:
            words = range(hit[0], hit[1])
            if taken.isdisjoint(words) and (not hit[2] & _CONDITIONAL or self._holds(hit, phrase)):
                kept.append(hit)
                taken.update(words)
        kept.sort()
        return kept

    def _ends_well(self, end: int, phrase: int) -> bool:
        """Whether a term ends its compound, or is followed as in "cisplatin-induced"."""
        return end == self._bounds[phrase + 1] or self._roles[end] & (_GLUED | PLAIN) != _GLUED

    def _within(self, hits: list[Hit], phrase: int) -> int:
        """The sense that a phrase takes from the terms in it."""
        low, high, roles = self._bounds[phrase], self._bounds[phrase + 1], self._roles
        head_last = self._wording.head_last
        # English makes other things of a drug's name: "insulin pump", "calcium channel".
        inner = (DISEASE, SYMPTOM) if head_last else (DISEASE, SYMPTOM, DRUG)
        hits = self._longest(hits, phrase)
        best, best_rank = 0, (_OTHER + 1, 0, 0)
        for start, end, sense, _ in hits:
            if start > low and roles[start - 1] & OPPOSING:
                if high - low == 2 and sense & TYPE in (DISEASE, SYMPTOM):
                    return REFUSED  # "anti-nausea" is no symptom, however much it looks like one
                continue
            if (start > low and roles[start] & _GLUED) or not self._ends_well(end, phrase):
                continue
            # The term's own part of the phrase reaches to the nearest stop word on either side.
            opening, closing = start, end
            while opening > low and not roles[opening - 1] & _STOP:
                opening -= 1
            while closing < high and not roles[closing] & _STOP:
                closing += 1
            before, after = roles[opening:start], roles[end:closing]
            heads, others = (after, before) if head_last else (before, after)
            kind, at_head = sense & TYPE, not heads or _all_plain(heads)
            if not at_head and (kind not in inner or _any_turning(heads)):
                continue
            if sense & ALONE and not (_all_plain(others) and (at_head or not head_last)):
                continue
            if sense & GENERIC:
                sense, standing = kind, _TYPE_ONLY
            else:
                standing = _OTHER if kind in (NO_TYPE, ANATOMY) else _MEDICAL
            if standing == _OTHER and closing - opening < high - low:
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


def _all_plain(roles: bytes) -> bool:
    return all(role & PLAIN for role in roles)


def _any_turning(roles: bytes) -> bool:
    return any(role & TURNING for role in roles)


def mentions(tokens: Tokens, wording: Wording, terms: Terms) -> list[tuple[int, int, int]]:
    """The terms anywhere in a batch, in order: first token, token after the last, and sense."""
    breaks = (tokens.link >= links.PAUSE).nonzero()[0].tolist()
    clauses = list(map(range, breaks, breaks[1:]))
    parts = (clauses[at : at + _CLAUSES] for at in range(0, len(clauses), _CLAUSES))
    return [each for part in parts for each in Search(tokens, wording, part).mentions(terms)]
