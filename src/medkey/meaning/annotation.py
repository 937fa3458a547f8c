"""From an engine's Findings to the lists that users see: linked, typed, merged and filtered."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain, compress, count, islice
from math import inf
from operator import add
from typing import TYPE_CHECKING, NamedTuple

from medkey.findings import Findings
from medkey.meaning import bundled
from medkey.meaning.negation import denied
from medkey.meaning.reading import Reader
from medkey.meaning.spans import united
from medkey.meaning.terms import CONCEPT_SHIFT, SYNONYM, TYPE, TYPE_NAMES, WHOLE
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

Synonyms = list[Keyphrase]
"""Phrases that become one entry, best first."""


class _Mentions(NamedTuple):
    """Some phrases with the text of each, and the tokens of its first mention."""

    phrases: list[Keyphrase]
    texts: list[int]
    runs: list[tuple[int, int]]

    @classmethod
    def of(cls, tokens: Tokens, lists: Mapping[int, Sequence[Keyphrase]]) -> "_Mentions":
        mentions = cls([], [], [])
        for text, own in lists.items():
            mentions.phrases.extend(own)
            mentions.texts.extend([text] * len(own))
            mentions.runs.extend(tokens.runs(text, [phrase.spans[0] for phrase in own]))
        return mentions

    def every(self, tokens: Tokens, at: int, most: int | None = None) -> list[tuple[int, int]]:
        """The tokens of a phrase's mentions."""
        return tokens.runs(self.texts[at], self.phrases[at].spans[:most])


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
            _mark_denied(tokens, reduce(_joined, rounds))
        return [tuple([reduce(_merged, synonyms) for synonyms in own]) for own in lists]

    def _describe(self, reader: Reader, mentions: _Mentions) -> list[int]:
        """Give phrases their meaning, in place, and return a number that synonyms share.

        It is zero for a phrase that can have none, and _EXCLUDED for one that is not wanted.
        """
        phrases, texts, runs = mentions
        tokens, linker, defining = reader.tokens, reader.linker, reader.defining
        words = [
            reader.spelled_out(text, *run) if text in defining else range(*run)
            for text, run in zip(texts, runs, strict=True)
        ]

        def places(at: int) -> list[int]:
            return [start for start, _ in mentions.every(tokens, at, _PLACES)]

        if self.vocabulary is not None:  # its concepts go to the longer phrases that hold its terms
            terms = self.vocabulary.terms(tokens.language)
            for phrase, sense in zip(phrases, linker.senses(terms, words, places), strict=True):
                if phrase.concept is None and (number := sense >> CONCEPT_SHIFT):
                    phrase.concept = terms.concept(number)
                    phrase.type = TYPE_NAMES[sense & TYPE]
        identities, concept = [0] * len(phrases), bundled.concept
        for at, sense in enumerate(reader.link(words, places)):
            phrase = phrases[at]
            if sense & TYPE and phrase.type is None:
                phrase.type = TYPE_NAMES[sense & TYPE]
            if (number := sense >> CONCEPT_SHIFT) and phrase.concept is None:
                phrase.concept = concept(number)
                if sense & WHOLE:
                    identities[at] = number if sense & SYNONYM else linker.loose_key(words[at])
            if texts[at] in defining and phrase.abbreviation is None:
                phrase.abbreviation = reader.abbreviation(texts[at], *runs[at])
            if self.exclusions and self.exclusions.hold(tokens, mentions.every(tokens, at)):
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


def _mark_denied(tokens: Tokens, mentions: _Mentions) -> None:
    """Few phrases are denied where they first stand; only their other mentions are read."""
    suspects = list(compress(count(), denied(tokens, mentions.runs)))
    if suspects:
        others = [mentions.every(tokens, at)[1:] for at in suspects]
        runs = list(chain.from_iterable(others))
        verdicts = iter(denied(tokens, runs) if runs else ())
        for at, own in zip(suspects, others, strict=True):
            mentions.phrases[at].negated = min(islice(verdicts, len(own)), default=True)


def _joined(one: _Mentions, other: _Mentions) -> _Mentions:
    return _Mentions(*map(add, one, other))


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
