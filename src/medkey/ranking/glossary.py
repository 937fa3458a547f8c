"""The glossary of Sarkar (2013), section 3.3.2: what a list of keyphrases says about a candidate.

A keyword is a word of a listed phrase. With c the number of times that it is part of a longer one,
it weighs

    1                      if it only stands alone in the list,
    1 / log c              if it never does,
    (1 + 1 / log c) / 2    otherwise.

A sub-phrase is a run of two or more words of a listed phrase, and weighs the sum of its keywords.
A candidate scores the weights of its keywords K and of its sub-phrases P:

    SCORE_D = Σ K_i + Σ P_j                                                                   (2)
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path

import numpy as np

from medkey.arrays import Floats, Hashes, find
from medkey.errors import InputError, UsageError
from medkey.ranking.words import Runs, Words
from medkey.text.hashing import RunHasher
from medkey.text.tokens import tokenize

LONGEST = 5
"""The most words in a candidate, and so in a sub-phrase that can ever count."""

Phrases = str | PathLike[str] | Iterable[str]
"""The path of a plain list of phrases, one a line, or the phrases themselves."""


@dataclass(frozen=True)
class Glossary:
    """The keyword table and the sub-phrase table in one: hashes in order, and their weights."""

    keys: Hashes
    weights: Floats

    @classmethod
    def of(
        cls, phrases: Sequence[str], language: str = "en", base: float = 2.0, once: float = 1.0
    ) -> "Glossary":
        """The tables of a list of phrases. Phrases with the same stems count once.

        Args:
            base: Of the logarithm.
            once: What stands for 1 / log c at c = 1.
        """
        words = Words(tokenize(phrases, language))
        hasher = RunHasher(words.tokens.stem)
        listed = Runs(words.bounds[:-1], words.bounds[1:])
        _, distinct = np.unique(_keys(words, hasher, listed), return_index=True)
        listed = Runs(listed.first[distinct], listed.after[distinct])
        if not listed.sizes.any():
            raise UsageError("the glossary has no words: give it one phrase a line")

        singles, owner = listed.ngrams(1)
        keywords, which = np.unique(_keys(words, hasher, singles), return_inverse=True)
        c = np.bincount(which, listed.sizes[owner] > 1)
        alone = np.bincount(which, listed.sizes[owner] == 1) > 0
        inverse = np.where(c > 1, np.log(base) / np.log(np.maximum(c, 2)), once)
        weights = np.select([c == 0, ~alone], [1.0, inverse], (1 + inverse) / 2)

        grams, _ = listed.ngrams(LONGEST)
        parts = grams.where(grams.sizes > 1)
        members, part = parts.ngrams(1)
        sums = np.bincount(part, weights[keywords.searchsorted(_keys(words, hasher, members))])
        # "beta-blocker" and "beta blocker" have one hash; the keyword's weight is the one kept.
        keys, at = np.unique(np.append(keywords, _keys(words, hasher, parts)), return_index=True)
        return cls(keys, np.append(weights, sums)[at].astype(np.float32))

    def score(self, words: Words, hasher: RunHasher, runs: Runs, unseen: float = 0.0) -> Floats:
        """Equation 2 for each run. A word that the list lacks weighs `unseen`."""
        grams, owner = runs.ngrams(LONGEST)
        places, found = find(self.keys, _keys(words, hasher, grams))
        weights = np.where(found, self.weights.take(places), unseen * (grams.sizes == 1))
        return np.bincount(owner, weights, len(runs.first)).astype(np.float64)


def read_phrases(glossary: object) -> list[str]:
    """The phrases that a user gave as a glossary.

    Raises:
        UsageError: It is not one of `Phrases`, or its file cannot be read.
    """
    if isinstance(glossary, str | PathLike):
        if "\0" not in (name := fspath(glossary)):
            return _lines(name)
    elif isinstance(glossary, Iterable):
        phrases = list(glossary)
        if all(isinstance(phrase, str) for phrase in phrases):
            return phrases
    raise UsageError("glossary must be the path of a file with one phrase a line, or a list of str")


def _lines(name: str) -> list[str]:
    """Further columns would pass for words, so are refused. Journals list keywords with "; "."""
    from medkey.readers.lists import read_list

    phrases: list[str] = []
    try:
        for number, row in read_list(Path(name)).items():
            cells = [cell for cell in row if any(map(str.isalnum, cell))]
            if len(cells) > 1:
                raise InputError(f"{name}, line {number}: several columns; keep the phrases alone")
            phrases += cells[0].split("; ") if cells else ()
    except InputError as error:
        raise UsageError(f"the glossary is a text file with one phrase a line; {error}") from None
    return phrases


def _keys(words: Words, hasher: RunHasher, runs: Runs) -> Hashes:
    return hasher(words.edges.take(runs.first), words.edges.take(runs.after))
