"""A record that a search found, and why."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any

from medkey.documents import Span
from medkey.lazy import lazy
from medkey.search.records import Record
from medkey.search.terms import CONCEPTS, WORDS, Analysis, Term

_SNIPPET = 200
_LEAD = 40
_MOST_WINDOWS = 50


class Hit:
    """One result of a search. Its snippet and matches are worked out when first read.

    Attributes:
        source: The path of the file that it came from, or the name that was given for that.
        score: Higher is better. Scores compare within one search only.
        document: Its id and whole text.
    """

    def __init__(self, record: Record, score: float, weights: Mapping[Term, float]) -> None:
        self.id, self.source, self.score = record.id, record.source, round(score, 4)
        self.document = record.document
        self._record, self._weights = record, weights

    def __repr__(self) -> str:
        return f"Hit(id={self.id!r}, source={self.source!r}, score={self.score})"

    @lazy
    def keyphrases(self) -> tuple[str, ...]:
        """Its keyphrases that hold a word or concept of the question, and its other such terms."""
        spans = [span for span, _ in self._matches]
        starts, text = [start for start, _ in spans], self.document.text
        found: dict[str, str] = {}
        covered: set[int] = set()
        for phrase in self._record.phrases():
            for start, end in phrase.spans:
                if within := range(bisect_left(starts, start), bisect_left(starts, end)):
                    found.setdefault(phrase.text.casefold(), phrase.text)
                    covered.update(within)
        for at, (span, (field, _)) in enumerate(self._matches):
            if field == CONCEPTS and at not in covered:
                name = " ".join(text[slice(*span)].split())
                found.setdefault(name.casefold(), name)
        return tuple(found.values())

    @lazy
    def snippet(self) -> str:
        """The stretch of about 200 characters where the matches weigh most, on one line."""
        text, matches = self.document.text, self._matches
        starts = [start for (start, _), _ in matches]

        def weight(first: int) -> float:
            own = matches[first : bisect_left(starts, starts[first] + _SNIPPET - _LEAD)]
            return sum(sorted(self._weights[term] for term in {term for _, term in own}))

        heaviest = sorted(range(len(matches)), key=lambda at: -self._weights[matches[at][1]])
        anchor = starts[max(sorted(heaviest[:_MOST_WINDOWS]), key=weight)] if matches else 0
        start = max(min(anchor - _LEAD, len(text) - _SNIPPET), 0)
        end = start + _SNIPPET
        if start:
            start = text.find(" ", start - 1, anchor) + 1 or anchor
        if end < len(text) and (space := text.rfind(" ", anchor, end + 1)) > 0:
            end = space
        return "… " * bool(start) + " ".join(text[start:end].split()) + " …" * (end < len(text))

    def to_dict(self) -> dict[str, Any]:
        """The hit as plain JSON values."""
        names = ("id", "source", "score", "snippet")
        return {name: getattr(self, name) for name in names} | {"keyphrases": [*self.keyphrases]}

    @lazy
    def _matches(self) -> list[tuple[Span, Term]]:
        """Where the question's words and concepts stand, in order."""
        analysis = Analysis([self.document.text], self._record.language)
        tokens, wanted = analysis.tokens, self._weights
        mentions = analysis.mentions[0] + analysis.implied[0]
        found = [(each.span, (CONCEPTS, each.concept.id)) for each in mentions]
        found += [
            (tokens.span(0, at, at + 1), (WORDS, stem))
            for at, stem in enumerate(analysis.stems)
            if (WORDS, stem) in wanted and not tokens.stop.item(at)
        ]
        return sorted(match for match in found if match[1] in wanted)
