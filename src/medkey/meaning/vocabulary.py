"""The user's own terms: a vocabulary to link to and favour, and phrases to leave out."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from medkey.arrays import Integers, totals
from medkey.documents import Span
from medkey.meaning import bundled
from medkey.meaning.reading import Reader
from medkey.meaning.scanning import Scan
from medkey.meaning.spans import united
from medkey.meaning.terms import (
    CAPITALS,
    CONCEPT_SHIFT,
    TYPE_NAMES,
    WHOLE,
    Terms,
    is_acronym,
    tabulate,
    uninverted,
)
from medkey.results import Concept, Keyphrase
from medkey.text.hashing import RunHasher
from medkey.text.tokens import Tokens, tokenize

LONGEST_TERM = 16
_FULLY_LIFTED = 3
"""Terms beyond this many, or half a list, share their lift, lest all of MeSH flood the list."""


class Entry(NamedTuple):
    """A concept of the user's, its other names, and its type if the file gives one."""

    concept: Concept
    synonyms: Sequence[str]
    type: str | None = None


class Vocabulary:
    """The user's concepts. Their terms are compiled for a language when it is first met."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._tables: dict[str, Terms] = {}
        self._records: dict[str, Integers] = {}  # the MeSH record that each concept's name names

    def __reduce__(self) -> tuple[type["Vocabulary"], tuple[Sequence[Entry]]]:
        return type(self), (self._entries,)

    def terms(self, language: str) -> Terms:
        """The table. A term of two concepts goes to the one that it names, or else the first."""
        if language not in self._tables:
            numbered = list(enumerate(self._entries, 1))
            names = [(entry.concept.name, number, entry.type) for number, entry in numbered]
            names += [(name, n, entry.type) for n, entry in numbered for name in entry.synonyms]
            names += [(uninverted(name), *rest) for name, *rest in names if ", " in name]  # type: ignore[misc]
            senses = [
                number << CONCEPT_SHIFT | TYPE_NAMES.index(kind) | CAPITALS * is_acronym(name)
                for name, number, kind in names
            ]
            tokens = tokenize([name for name, _, _ in names], language)
            content = np.diff(totals(~tokens.stop, np.intp)[tokens.bounds])
            kept = (content > 0) & (tokens.sizes <= LONGEST_TERM)
            hashes = RunHasher(tokens.form).between(tokens.bounds)
            named = bundled.terms(language).look_up(hashes[: len(numbered)])
            self._records[language], hashes = named >> CONCEPT_SHIFT, hashes[kept]
            # A table is never empty.
            table = tabulate(np.append(hashes, np.uint64(0)), np.append(np.array(senses)[kept], 0))
            longest = int(tokens.sizes[kept].max(initial=1))
            self._tables[language] = Terms(*table, longest, lambda n: self._entries[n - 1].concept)
        return self._tables[language]

    def matches(self, reader: Reader) -> list[list[Keyphrase]]:
        """For each text, an entry without a score for each concept in it, the commonest first."""
        runs: defaultdict[tuple[int, int], list[Span]] = defaultdict(list)
        tokens = reader.tokens
        for (start, end), number in self._mentions(reader):
            runs[tokens.document.item(start), number].append((start, end))
        found: list[list[Keyphrase]] = [[] for _ in tokens.sizes]
        for (text, number), own in sorted(runs.items(), key=lambda each: -len(each[1])):
            concept, _, kind = self._entries[number - 1]
            spans = tuple(tokens.span(text, *run) for run in own)
            found[text].append(Keyphrase(tokens.phrase(*own[0]), 0, spans, None, (), kind, concept))
        return found

    def _mentions(self, reader: Reader) -> list[tuple[Span, int]]:
        """Runs of tokens and their concepts. A short form means what its text says that it does."""
        tokens, terms = reader.tokens, self.terms(reader.tokens.language)
        runs = Scan(reader.linker, terms).terms().T.tolist()
        found = {(start, end): sense >> CONCEPT_SHIFT for start, end, sense in runs}
        if shorts := reader.short_forms():
            long = [reader.spelled_out(*each) for each in shorts]
            tables = terms, bundled.terms(tokens.language)
            senses = [reader.linker.senses(table, long) for table in tables]
            for (_, start, end), own, known in zip(shorts, *senses, strict=True):
                if own & WHOLE:
                    if tokens.parted[start] and tokens.parted[end]:
                        found[start, end] = own >> CONCEPT_SHIFT
                elif known & WHOLE and known >> CONCEPT_SHIFT and (start, end) in found:
                    record = self._records[tokens.language].item(found[start, end] - 1)
                    if record not in (0, known >> CONCEPT_SHIFT):
                        del found[start, end]
        return [(run, found[run]) for run in united(found)]

    @staticmethod
    def favour(
        proposed: Sequence[Keyphrase], matches: Sequence[Keyphrase], top: int | None, only: bool
    ) -> list[Keyphrase]:
        """A text's `matches` among the phrases that a method `proposed`, best first.

        A proposal that is one of a concept's mentions becomes that concept's entry, and one that
        lies only inside such mentions is dropped. With `only`, so is every other. A concept's score
        is lifted halfway to the best, and at least to that in the middle of the list.
        """
        owner = {span: at for at, match in enumerate(matches) for span in match.spans}
        covering, terms, others = sorted(owner), list(matches), []
        for phrase in reversed(proposed):  # so the best of several gives its text and score
            at = next((owner[span] for span in phrase.spans if span in owner), None)
            if at is not None:
                term = terms[at]
                spans = united(term.spans + phrase.spans)
                terms[at] = replace(phrase, spans=spans, type=term.type, concept=term.concept)
            elif not only and not all(_is_inside(span, covering) for span in phrase.spans):
                others.append(phrase)
        terms.sort(key=lambda term: -term.score)
        scores = [phrase.score for phrase in proposed[:top]] or [1]
        half = len(scores) // 2
        share = min(1, max(half, _FULLY_LIFTED) / max(len(terms), 1))
        for at, term in enumerate(terms):
            lifted = max((term.score + scores[0]) / 2, scores[half])
            terms[at] = replace(term, score=round(term.score + share * (lifted - term.score), 4))
        return sorted(terms + others[::-1], key=lambda phrase: -phrase.score)


class Exclusions:
    """Phrases that are never wanted, in any case, number or spelling."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = [
            each for phrase in phrases for each in (phrase, phrase.lower(), phrase.upper())
        ]
        self._forms: dict[str, set[bytes]] = {}

    def hold(self, tokens: Tokens, runs: Iterable[tuple[int, int]]) -> bool:
        """Whether one of these runs of tokens is such a phrase."""
        if tokens.language not in self._forms:
            listed = tokenize(self._phrases, tokens.language)
            self._forms[tokens.language] = set(_spelled(listed, pairwise(listed.bounds.tolist())))
        return not self._forms[tokens.language].isdisjoint(_spelled(tokens, runs))


def _spelled(tokens: Tokens, runs: Iterable[tuple[int, int]]) -> Iterable[bytes]:
    form = tokens.form.data
    return (form[start:end].tobytes() for start, end in runs)


def _is_inside(span: Span, spans: list[Span]) -> bool:
    before = bisect_left(spans, (span[0] + 1,))
    return before > 0 and spans[before - 1][1] >= span[1]
