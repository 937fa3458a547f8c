"""Finding the authors' keywords among the rows of a candidate table."""

from collections.abc import Sequence

import numpy as np

from medkey.arrays import Floats, Hashes, Indices, Mask, ranges
from medkey.documents import Document
from medkey.ranking.candidates import Candidates
from medkey.text.hashing import RunHasher
from medkey.text.tokens import tokenize

NEARNESS = 4
_LONGEST = 20  # tokens


class Keywords:
    """The keywords of a batch of articles.

    Attributes:
        forms: The hash of each article's distinct keywords.
        openings, closings: The same for the starts, and for the ends, of its keywords.
    """

    def __init__(self, documents: Sequence[Document], language: str) -> None:
        phrases = [phrase for document in documents for phrase in document.keyphrases]
        tokens = tokenize(phrases, language)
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
        after, keyword = ranges(first + 1, choices), keyword.repeat(choices)
        first = first.repeat(choices)
        parts = by_form(first, after)
        opens, closes = first == start[keyword], after == end[keyword]
        self._parts = _owned(owner[keyword], parts)[~(opens & closes)]
        self.openings, self._openings = _distinct(owner[keyword], parts, opens & ~closes)
        self.closings, self._closings = _distinct(owner[keyword], parts, closes & ~opens)
        stems = tokens.stem.tolist()
        self._stem_sets = [
            (o, set(stems[a:b])) for o, a, b in np.array([owner, start, end]).T.tolist()
        ]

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

    def opening(self, table: Candidates) -> Mask:
        """Whether each row is the start of a longer keyword."""
        return np.isin(_rows(table, table.tokens.form), self._openings)

    def closing(self, table: Candidates) -> Mask:
        """Whether each row is the end of a longer keyword."""
        return np.isin(_rows(table, table.tokens.form), self._closings)

    def nearness(self, table: Candidates) -> Floats:
        """For each row: whether its words are within a keyword's, whether they are around one's,
        their best F1 against a keyword's, and the share of them that any keyword has."""
        keywords: dict[int, list[set[int]]] = {}
        for owner, words in self._stem_sets:
            keywords.setdefault(owner, []).append(words)
        stems = table.tokens.stem.tolist()
        near = np.zeros((len(table), NEARNESS), np.float32)
        runs = table.document.tolist(), table.first.tolist(), table.length.tolist()
        for row, (owner, first, length) in enumerate(zip(*runs, strict=True)):
            own = set(stems[first : first + length])
            if met := [words for words in keywords.get(owner, ()) if words & own]:
                near[row] = (
                    any(own < words for words in met),
                    any(words < own for words in met),
                    max(2 * len(words & own) / (len(words) + len(own)) for words in met),
                    len(own & set().union(*met)) / len(own),
                )
        return near


def _distinct(owner: Indices, keys: Hashes, kept: Mask) -> tuple[Hashes, Hashes]:
    """Each article's distinct hashes among those `kept`, as they are and as `_owned`."""
    owned, at = np.unique(_owned(owner, keys)[kept], return_index=True)
    return keys[kept][at], owned


def _rows(table: Candidates, identity: Hashes) -> Hashes:
    return _owned(table.document, RunHasher(identity)(table.first, table.first + table.length))


def _owned(document: Indices, keys: Hashes) -> Hashes:
    """Hashes that differ from one article to the next."""
    return keys + document.astype(np.uint64)
