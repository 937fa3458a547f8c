"""From an engine's Findings to the lists that users see: linked, typed, merged and filtered."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import chain, islice
from math import inf
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from medkey.arrays import Indices
from medkey.findings import Findings
from medkey.meaning import bundled
from medkey.meaning.linking import Search
from medkey.meaning.negation import denied
from medkey.meaning.reading import Reader, token_runs
from medkey.meaning.spans import united
from medkey.meaning.terms import CONCEPT_SHIFT, SYNONYM, TYPE, TYPE_NAMES, WHOLE, Terms
from medkey.results import Keyphrase
from medkey.text.abbreviations import find_definitions
from medkey.text.tokens import Tokens

if TYPE_CHECKING:
    from medkey.meaning.vocabulary import Exclusions, Vocabulary

_DEEPEST = 1000
"""A list is refilled from this many of a ranker's phrases at most, or from `_STRIDE` tops."""
_STRIDE = 5
_SPARE = 3
_EXCLUDED = -1
_ABSTRACT = 100  # tokens
_TRUSTED = 10  # ranks
_NEAR = 0.8  # a synonym with this share of the better one's score gives its text, if it is commoner
_PLACES = 8  # mentions of a phrase near which cues are looked for

# An engine's Keyphrases are new and no one else has them, so they are finished in place. Building
# a frozen dataclass again would take longer than linking it.
_set_abbreviation, _set_type, _set_concept, _set_negated = (
    vars(Keyphrase)[name].__set__ for name in ("abbreviation", "type", "concept", "negated")
)

Synonyms = list[Keyphrase]
"""Phrases that become one entry, best first."""


class _Mentions(NamedTuple):
    """Some phrases with the text of each, and the tokens of its first mention."""

    phrases: list[Keyphrase]
    texts: list[int]
    start: Indices
    end: Indices

    @classmethod
    def of(cls, tokens: Tokens, lists: Mapping[int, Sequence[Keyphrase]]) -> "_Mentions":
        phrases = list(chain.from_iterable(lists.values()))
        texts = [text for text, own in lists.items() for _ in own]
        return cls(phrases, texts, *token_runs(tokens, texts, [each.spans[0] for each in phrases]))

    def every(self, tokens: Tokens, chosen: Iterable[int]) -> tuple[Indices, Indices]:
        """The tokens of every mention of some of the phrases, end to end."""
        own = [(self.texts[at], span) for at in chosen for span in self.phrases[at].spans]
        return token_runs(tokens, [text for text, _ in own], [span for _, span in own])

    def places(self, tokens: Tokens, at: int) -> list[int]:
        """The first token of a phrase's first few mentions."""
        offset, spans = tokens.offsets.item(self.texts[at]), self.phrases[at].spans[:_PLACES]
        return [bisect_right(tokens.end.data, offset + start) for start, _ in spans]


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

    def annotate(self, findings: Findings, merge: float) -> list[tuple[Keyphrase, ...]]:
        """Each text's keyphrases, best first.

        Args:
            merge: A phrase that scores less than this joins the entry of a better synonym. Unless
                it is zero, any does in a text that is too short to be an abstract.
        """
        tokens, offered, tops, deeper, definitions = findings
        if not len(tokens):
            return list(map(tuple, offered))
        reader = Reader(tokens, find_definitions(tokens) if definitions is None else definitions)
        pending: Mapping[int, Sequence[Keyphrase]] = dict(enumerate(offered))
        depths = [top or 0 for top in tops]
        if self.vocabulary is not None:
            matches = self.vocabulary.matches(reader)
            if deeper is not None:  # for the scores of the user's terms
                depths = [_STRIDE * depth for depth in depths]
                pending = deeper(dict(enumerate(depths)))
        lists: list[list[Synonyms]] = [[] for _ in offered]
        rounds = []
        while pending:
            candidates = pending
            if self.vocabulary is not None:
                favour, only = self.vocabulary.favour, self.only_vocabulary
                candidates = {
                    t: favour(own, matches[t], tops[t], only) for t, own in pending.items()
                }
            if not any(candidates.values()):
                break
            rounds.append(_Mentions.of(tokens, candidates))
            identities, further = iter(self._describe(reader, rounds[-1])), {}
            for text, phrases in candidates.items():
                top, depth = tops[text] or len(phrases), depths[text]
                below = inf if merge and tokens.sizes.item(text) < _ABSTRACT else merge
                lists[text] = self._choose(zip(phrases, identities, strict=False), top, below)
                lacking = top - len(lists[text])
                if lacking and len(pending[text]) == depth < max(_DEEPEST, _STRIDE * top):
                    few = depth == top and not self.types
                    depth = depth + lacking + _SPARE if few else _STRIDE * depth
                    depths[text] = further[text] = depth
            pending = deeper(further) if further and deeper and not self.only_vocabulary else {}
        if rounds:
            _mark_denied(tokens, rounds)
        return [tuple([reduce(_merged, synonyms) for synonyms in own]) for own in lists]

    def _describe(self, reader: Reader, mentions: _Mentions) -> list[int]:
        """Give phrases their meaning, and return a number for each that its synonyms share.

        It is zero for a phrase that can have none, and _EXCLUDED for one that is not wanted.
        """
        phrases, texts, start, end = mentions
        tokens, firsts = reader.tokens, (texts, start.tolist(), end.tolist())
        senses, search = reader.link(
            list(map(reader.spelled_out, *firsts)), partial(mentions.places, tokens)
        )
        if self.vocabulary is not None:
            _link_to(self.vocabulary.terms(tokens.language), phrases, search)
        identities, concept = [0] * len(phrases), bundled.concept
        for at, (phrase, sense) in enumerate(zip(phrases, senses, strict=True)):
            if sense & TYPE and phrase.type is None:
                _set_type(phrase, TYPE_NAMES[sense & TYPE])
            if (number := sense >> CONCEPT_SHIFT) and phrase.concept is None:
                _set_concept(phrase, concept(number))
                if sense & WHOLE:
                    identities[at] = number if sense & SYNONYM else search.loose_key(at)
        for phrase, text, first, after in zip(phrases, *firsts, strict=True):
            if text in reader.defining and phrase.abbreviation is None:
                _set_abbreviation(phrase, reader.abbreviation(text, first, after))
        if self.exclusions is not None:
            starts, ends = mentions.every(tokens, range(len(phrases)))
            runs = zip(starts.tolist(), ends.tolist(), strict=True)
            for at, phrase in enumerate(phrases):
                if self.exclusions.hold(tokens, list(islice(runs, len(phrase.spans)))):
                    identities[at] = _EXCLUDED
        return identities

    def _choose(
        self, entries: Iterable[tuple[Keyphrase, int]], top: int, merge: float
    ) -> list[Synonyms]:
        chosen: list[Synonyms] = []
        known: dict[int, Synonyms] = {}
        types = self.types
        for rank, (phrase, identity) in enumerate(entries):
            if identity == _EXCLUDED or (types and phrase.type not in types):
                continue
            if merge and identity and identity in known and _joins(phrase, known[identity], merge):
                known[identity].append(phrase)
            elif len(chosen) < top and not (
                types and rank >= max(top, _TRUSTED) and _repeats(phrase, chosen)
            ):
                chosen.append([phrase])
                known.setdefault(identity, chosen[-1])
        return chosen


def _mark_denied(tokens: Tokens, rounds: list[_Mentions]) -> None:
    """Few phrases are denied where they first stand; only their other mentions are read."""
    mentions = reduce(_joined, rounds)
    suspects = denied(tokens, mentions.start, mentions.end).nonzero()[0].tolist()
    if suspects:
        verdicts = iter(denied(tokens, *mentions.every(tokens, suspects)).tolist())
        for phrase in map(mentions.phrases.__getitem__, suspects):
            _set_negated(phrase, min(islice(verdicts, len(phrase.spans))))


def _joined(one: _Mentions, other: _Mentions) -> _Mentions:
    runs = np.append(one.start, other.start), np.append(one.end, other.end)
    return _Mentions(one.phrases + other.phrases, one.texts + other.texts, *runs)


def _link_to(terms: Terms, phrases: Sequence[Keyphrase], search: Search) -> None:
    """Give the user's concepts to the longer phrases that hold their terms."""
    for phrase, sense in zip(phrases, search.senses(terms), strict=True):
        if phrase.concept is None and (number := sense >> CONCEPT_SHIFT):
            _set_concept(phrase, terms.concept(number))
            _set_type(phrase, TYPE_NAMES[sense & TYPE])


def _joins(phrase: Keyphrase, better: Synonyms, below: float) -> bool:
    return phrase.score < below or phrase.text.lower() == better[0].text.lower()


def _merged(better: Keyphrase, other: Keyphrase) -> Keyphrase:
    is_commoner = len(other.spans) > len(better.spans) and other.score > _NEAR * better.score
    return replace(
        better,
        text=other.text if is_commoner else better.text,
        spans=united(better.spans + other.spans),
        abbreviation=better.abbreviation or other.abbreviation,
        negated=better.negated and other.negated,
    )


def _repeats(phrase: Keyphrase, chosen: list[Synonyms]) -> bool:
    """Far down a ranking, "received cisplatin" is no further drug."""
    return phrase.concept is None or any(phrase.concept == each[0].concept for each in chosen)
