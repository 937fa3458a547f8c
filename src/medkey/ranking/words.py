"""The published methods' view of a text: whole words, and the runs between stop words.

These methods count in words, where a compound such as "COVID-19" is one, and match on stems.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from medkey.arrays import Indices, Mask, ranges
from medkey.documents import Document
from medkey.ranking.candidates import Candidates, group, has_letters
from medkey.ranking.entries import Ranking
from medkey.ranking.ranker import Ranker
from medkey.text import links
from medkey.text.tokens import Tokens, tokenize


class Runs(NamedTuple):
    """Runs of words: the first word of each, and the word after its last."""

    first: Indices
    after: Indices

    @property
    def sizes(self) -> Indices:
        """Each run's number of words."""
        return self.after - self.first

    def where(self, kept: Mask) -> "Runs":
        """Some of the runs."""
        return Runs(self.first[kept], self.after[kept])

    def ngrams(self, longest: int) -> tuple["Runs", Indices]:
        """Every run of at most `longest` words within these, and the one that it comes from."""
        first = ranges(self.first, self.sizes)
        owner = np.arange(len(self.first)).repeat(self.sizes)
        choices = np.minimum(self.after.take(owner) - first, longest)
        return Runs(first.repeat(choices), ranges(first + 1, choices)), owner.repeat(choices)


class Words:
    """The words of a batch of texts, numbered from 0 through the batch.

    Attributes:
        edges: Each word's first token, and then the number of tokens.
        bounds: Each text's first word, and then the number of words.
        punctuated: Whether punctuation stands before each word, and then after the last.
        stop, number: Whether each word is a stop word, and whether it has no letter.
    """

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.edges: Indices = tokens.parted.nonzero()[0]
        self.bounds: Indices = self.edges.searchsorted(tokens.bounds)
        self.punctuated: Mask = tokens.link.take(self.edges) >= links.CHOICE
        self.stop: Mask = tokens.stop.take(self.edges[:-1])
        self.number: Mask = ~has_letters(tokens).take(self.edges[:-1])

    @classmethod
    def of(cls, documents: Sequence[Document], language: str) -> "Words":
        """The words of some documents."""
        return cls(tokenize([document.text for document in documents], language))

    def among(self, listed: Tokens) -> Mask:
        """Whether each word is one of the `listed` tokens, apart from number and spelling."""
        simple = self.edges[1:] - self.edges[:-1] == 1
        found: Mask = simple & np.isin(self.tokens.form.take(self.edges[:-1]), listed.form)
        return found

    def between(self, barred: Mask) -> Runs:
        """The longest runs that hold no punctuation, number or `barred` word, in order."""
        barred = barred | self.number
        cut = self.punctuated.copy()
        cut[:-1] |= barred
        cut[1:] |= barred
        return Runs((cut[:-1] & ~barred).nonzero()[0], (cut[1:] & ~barred).nonzero()[0] + 1)

    def table(self, runs: Runs) -> Candidates:
        """A row for each distinct sequence of stems among a text's runs."""
        start, end = self.edges.take(runs.first), self.edges.take(runs.after)
        return group(self.tokens, self.tokens.stem, start, end)

    def vocabulary(self) -> Candidates:
        """A row for each distinct word of a text, less the stop words and numbers."""
        first = (~(self.stop | self.number)).nonzero()[0]
        return self.table(Runs(first, first + 1))

    def first_runs(self, table: Candidates) -> Runs:
        """The words of each row's first occurrence."""
        word = self.tokens.word
        return Runs(word.take(table.first) - 1, word.take(table.first + table.length - 1))

    def before(self, table: Candidates) -> Indices:
        """How many of its text's words precede each row's first occurrence."""
        return self.tokens.word.take(table.first) - 1 - self.bounds.take(table.document)


class WordRanker(Ranker):
    """A method that needs nothing of a document but its words, read in its model's language."""

    @abstractmethod
    def score(self, words: Words) -> Ranking:
        """Find and score the candidates of each text."""

    def rank(self, documents: Sequence[Document], top: int | None, explain: bool) -> Ranking:
        return self.score(Words.of(documents, self.language))
