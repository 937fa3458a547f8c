"""Finding the authors' keywords among the rows of a candidate table."""

from collections.abc import Sequence

import numpy as np

from medkey.arrays import Hashes, Indices, Mask, ranges
from medkey.documents import Document
from medkey.ranking.candidates import Candidates
from medkey.text.hashing import RunHasher
from medkey.text.tokens import tokenize

_LONGEST = 20  # tokens


class Keywords:
    """The keywords of a batch of articles.

    Attributes:
        forms: The hash of each article's distinct keywords.
    """

    def __init__(self, documents: Sequence[Document]) -> None:
        tokens = tokenize([phrase for document in documents for phrase in document.keyphrases])
        owner = np.arange(len(documents)).repeat([len(d.keyphrases) for d in documents])
        by_form = RunHasher(tokens.form)
        start, end = tokens.bounds[:-1], tokens.bounds[1:]
        forms = by_form(start, end)
        _, distinct = np.unique(_owned(owner, forms), return_index=True)
        distinct = distinct[(tokens.sizes[distinct] > 0) & (tokens.sizes[distinct] <= _LONGEST)]
        owner, start, end = owner[distinct], start[distinct], end[distinct]
        self.forms = forms[distinct]
        self._forms = _owned(owner, self.forms)
        self._stems = _owned(owner, RunHasher(tokens.stem)(start, end))

        first = ranges(start, end - start)
        keyword = np.arange(len(start)).repeat(end - start)
        choices = end[keyword] - first
        first, after, keyword = first.repeat(choices), ranges(first + 1, choices), keyword.repeat(choices)
        part = after - first < (end - start)[keyword]
        self._parts = _owned(owner[keyword], by_form(first, after))[part]

    def exactly(self, table: Candidates) -> Mask:
        """Whether each row is a keyword, apart from number and spelling."""
        return np.isin(_rows(table, table.tokens.form), self._forms)

    def by_stem(self, table: Candidates) -> Mask:
        """Whether each row has the stems of a keyword."""
        return np.isin(_rows(table, table.tokens.stem), self._stems)

    def chosen(self, table: Candidates) -> Mask:
        """Whether each row is a keyword, or has the stems of one that the text lacks."""
        forms = _rows(table, table.tokens.form)
        lacking = self._stems[~np.isin(self._forms, forms)]
        return np.isin(forms, self._forms) | np.isin(_rows(table, table.tokens.stem), lacking)

    def inside(self, table: Candidates) -> Mask:
        """Whether each row is part of a longer keyword."""
        return np.isin(_rows(table, table.tokens.form), self._parts)


def _rows(table: Candidates, identity: Hashes) -> Hashes:
    return _owned(table.document, RunHasher(identity)(table.first, table.first + table.length))


def _owned(document: Indices, keys: Hashes) -> Hashes:
    """Hashes that differ from one article to the next."""
    return keys + document.astype(np.uint64)
