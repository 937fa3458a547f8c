"""From an engine's Findings to the lists that users see: linked, typed, merged and filtered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from typing import TYPE_CHECKING

import numpy as np

from medkey.findings import Findings
from medkey.meaning import bundled
from medkey.meaning.linking import Search
from medkey.meaning.negation import denied
from medkey.meaning.reading import Reader, token_runs
from medkey.meaning.spans import united
from medkey.meaning.terms import CONCEPT_SHIFT, SYNONYM, TYPE, TYPE_NAMES, WHOLE, Terms
from medkey.results import Keyphrase
from medkey.text.abbreviations import find_definitions

if TYPE_CHECKING:
    from medkey.meaning.vocabulary import Exclusions, Vocabulary

_DEEPEST = 1000
"""A list is refilled from this many of a ranker's phrases at most, or from `_STRIDE` tops."""
_STRIDE = 5
_SPARE = 3
_TRUSTED = 10  # ranks
_NEAR = 0.8  # a synonym with this share of the better one's score gives its text, if it is commoner
_PLACES = 8  # mentions of a phrase near which cues are looked for

# An engine's Keyphrases are new and no one else has them, so they are finished in place. Building
# a frozen dataclass again would take longer than linking it.
_set_abbreviation, _set_type, _set_concept, _set_negated = (
    vars(Keyphrase)[name].__set__ for name in ("abbreviation", "type", "concept", "negated")
)

Entry = tuple[Keyphrase, int]
"""A phrase, and a number that it shares with its synonyms alone; zero if it can have none."""


@dataclass(frozen=True)
class Annotator:
    """Gives keyphrases their meaning, and keeps those that the user wants.

    Attributes:
        types: If there are any, phrases of other types are left out.
    """

    types: frozenset[str] = frozenset()
    vocabulary: "Vocabulary | None" = None
    only_vocabulary: bool = False
    exclusions: "Exclusions | None" = None

    @property
    def is_selective(self) -> bool:
        """Whether phrases that a ranker thinks little of may be the very ones that are wanted."""
        return bool(self.types) or self.only_vocabulary

    def annotate(self, findings: Findings, merge: bool) -> list[tuple[Keyphrase, ...]]:
        """Each text's keyphrases, best first. With `merge`, synonyms become one entry."""
        tokens, offered, tops, deeper, definitions = findings
        lists = list(map(tuple, offered))
        if not len(tokens):
            return lists
        reader = Reader(tokens, find_definitions(tokens) if definitions is None else definitions)
        pending: Mapping[int, Sequence[Keyphrase]] = dict(enumerate(offered))
        depths = [top or 0 for top in tops]
        if self.vocabulary is not None:
            matches = self.vocabulary.matches(tokens)
            if deeper is not None:  # for the scores of the user's terms
                depths = [_STRIDE * depth for depth in depths]
                pending = deeper(dict(enumerate(depths)))
        while pending:
            candidates = pending
            if self.vocabulary is not None:
                favour, only = self.vocabulary.favour, self.only_vocabulary
                candidates = {
                    t: favour(own, matches[t], tops[t], only) for t, own in pending.items()
                }
            further = {}
            for text, entries in self._entries(reader, candidates).items():
                top, depth = tops[text] or len(entries), depths[text]
                lists[text] = self._choose(entries, top, merge)
                lacking = top - len(lists[text])
                if lacking and len(pending[text]) == depth < max(_DEEPEST, _STRIDE * top):
                    few = depth == top and not self.types
                    depth = depth + lacking + _SPARE if few else _STRIDE * depth
                    depths[text] = further[text] = depth
            pending = deeper(further) if further and deeper and not self.only_vocabulary else {}
        return lists

    def _entries(
        self, reader: Reader, lists: Mapping[int, Sequence[Keyphrase]]
    ) -> dict[int, list[Entry]]:
        """Some texts' phrases with their meaning, less those that are excluded."""
        entries: dict[int, list[Entry]] = {text: [] for text in lists}
        phrases = list(chain.from_iterable(lists.values()))
        if not phrases:
            return entries
        tokens, texts = reader.tokens, [text for text, own in lists.items() for _ in own]
        counts = [len(phrase.spans) for phrase in phrases]
        spans = [span for phrase in phrases for span in phrase.spans]
        start, end = token_runs(tokens, np.array(texts).repeat(counts), spans)
        bounds = [0, *accumulate(counts)]
        negated = np.logical_and.reduceat(denied(tokens, start, end), bounds[:-1]).tolist()
        starts, ends = start.tolist(), end.tolist()
        firsts = [(text, starts[at], ends[at]) for text, at in zip(texts, bounds, strict=False)]
        senses, search = reader.link(
            [reader.spelled_out(*first) for first in firsts],
            lambda at: starts[bounds[at] : bounds[at + 1]][:_PLACES],
        )
        if self.vocabulary is not None:
            _link_to(self.vocabulary.terms(tokens.language), phrases, search)
        for at, phrase in enumerate(phrases):
            sense, first, identity = senses[at], firsts[at], 0
            if self.exclusions is not None:
                mentions = slice(bounds[at], bounds[at + 1])
                if self.exclusions.hold(tokens, starts[mentions], ends[mentions]):
                    continue
            if phrase.type is None:
                _set_type(phrase, TYPE_NAMES[sense & TYPE])
            if phrase.concept is None and (number := sense >> CONCEPT_SHIFT):
                _set_concept(phrase, bundled.concept(number))
                if sense & WHOLE:
                    identity = number if sense & SYNONYM else search.loose_key(at)
            if first[0] in reader.defining and phrase.abbreviation is None:
                _set_abbreviation(phrase, reader.abbreviation(*first))
            if negated[at]:
                _set_negated(phrase, True)
            entries[first[0]].append((phrase, identity))
        return entries

    def _choose(self, entries: list[Entry], top: int, merge: bool) -> tuple[Keyphrase, ...]:
        chosen: list[Keyphrase] = []
        places: dict[int, int] = {}
        for rank, (phrase, identity) in enumerate(entries):
            if self.types and phrase.type not in self.types:
                continue
            if merge and identity in places:
                chosen[places[identity]] = _merged(chosen[places[identity]], phrase)
            elif len(chosen) < top and not (
                self.types and rank >= max(top, _TRUSTED) and _repeats(phrase, chosen)
            ):
                if identity:
                    places[identity] = len(chosen)
                chosen.append(phrase)
        return tuple(chosen)


def _link_to(terms: Terms, phrases: Sequence[Keyphrase], search: Search) -> None:
    """Give the user's concepts to the longer phrases that hold their terms."""
    for phrase, sense in zip(phrases, search.senses(terms), strict=True):
        if phrase.concept is None and (number := sense >> CONCEPT_SHIFT):
            _set_concept(phrase, terms.concept(number))
            _set_type(phrase, TYPE_NAMES[sense & TYPE])


def _merged(better: Keyphrase, other: Keyphrase) -> Keyphrase:
    is_commoner = len(other.spans) > len(better.spans) and other.score > _NEAR * better.score
    return replace(
        better,
        text=other.text if is_commoner else better.text,
        spans=united(better.spans + other.spans),
        abbreviation=better.abbreviation or other.abbreviation,
        negated=better.negated and other.negated,
    )


def _repeats(phrase: Keyphrase, chosen: list[Keyphrase]) -> bool:
    """Far down a ranking, "received cisplatin" is no further drug."""
    return phrase.concept is None or any(phrase.concept == each.concept for each in chosen)
