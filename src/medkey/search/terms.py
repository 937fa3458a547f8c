"""What a text is found by: the stems of its words, and its concepts.

Terms are plain strings and never medkey's hashes, so a misspelt word can be compared with them.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import Stemmer

from medkey.arrays import Indices, totals
from medkey.lazy import lazy
from medkey.meaning import bundled
from medkey.meaning.concepts import Mention, listed, scan
from medkey.meaning.terms import CONCEPT_SHIFT, GENERIC
from medkey.methods import LANGUAGES
from medkey.text.hashing import RunHasher
from medkey.text.language import fold, load_language
from medkey.text.tokens import Tokens, tokenize

WORDS, STOP_WORDS, CONCEPTS = FIELDS = ("words", "stop_words", "concepts")

Term = tuple[str, str]
"""A field, and a stem or a concept's id."""

_LONGEST = 60
_REMEMBERED = 1 << 16
_NOT_OF_THE_WORD = re.compile(r"['’]s$|[^\w+-]|-(?=.)", re.DOTALL)
_known: dict[str, dict[int, str]] = {}
"""For each language, the stems of words by their hashes."""


class Analysis:
    """The terms of some texts. A language that medkey lacks is read as English."""

    def __init__(self, texts: Sequence[str], language: str) -> None:
        self.tokens = tokenize(texts, language if language in LANGUAGES else "en")
        self._stems, self._words = _stems(self.tokens)
        names, self._inside = scan(self.tokens)
        self._names = names[:, names[2] & GENERIC == 0]

    @lazy
    def stems(self) -> list[str]:
        """One for each token."""
        return self._stems_of(self._words)

    @lazy
    def mentions(self) -> list[list[Mention]]:
        """For each text, its concepts, less those as vague as "disease"."""
        return listed(self.tokens, self._names)

    @lazy
    def implied(self) -> list[list[Mention]]:
        """For each text, the diseases inside those concepts' names, with the whole name's span."""
        return listed(self.tokens, self._inside)

    def fields(self) -> Iterator[tuple[str, str, str]]:
        """For each text, the terms of each of FIELDS, parted by spaces."""
        stop, bounds = self.tokens.stop, self.tokens.bounds
        content, small = (
            _joined(self._stems_of(self._words[kept]), totals(kept, np.intp)[bounds])
            for kept in (~stop, stop)
        )
        runs = np.hstack([self._names, self._inside])
        starts, _, senses = runs[:, runs[0].argsort()]
        ids = [bundled.concept(number).id for number in (senses >> CONCEPT_SHIFT).tolist()]
        return zip(content, small, _joined(ids, starts.searchsorted(bounds)), strict=True)

    def _stems_of(self, words: Indices) -> list[str]:
        stems: list[str] = np.array(self._stems, object).take(words).tolist()
        return stems


def _joined(terms: list[str], bounds: Indices) -> list[str]:
    return [" ".join(terms[low:high]) for low, high in pairwise(bounds.tolist())]


def _stems(tokens: Tokens) -> tuple[list[str], Indices]:
    """The stem of each distinct word, and which of those words each token is."""
    known = _known.get(tokens.language, {})
    if len(known) > _REMEMBERED:
        known = {}  # and not cleared, as another thread may be reading it
    _known[tokens.language] = known
    codes = np.frombuffer(tokens.text.encode("utf-32-le", "surrogatepass"), "<u4")
    hashes, words = np.unique(RunHasher(codes)(tokens.start, tokens.end), return_inverse=True)
    keys = hashes.tolist()
    if new := [at for at, key in enumerate(keys) if key not in known]:
        example = np.empty(len(keys), np.intp)
        example[words] = np.arange(len(words))
        places = map(slice, tokens.start[example[new]].tolist(), tokens.end[example[new]].tolist())
        form = load_language(tokens.language).form
        forms = [form(_plain(tokens.text[place])) for place in places]
        stems = Stemmer.Stemmer(tokens.language, 0).stemWords(forms)  # each serves one thread
        known.update(zip([keys[at] for at in new], stems, strict=True))
    return list(map(known.__getitem__, keys)), words


def _plain(word: str) -> str:
    word = fold(word[:_LONGEST])
    return word if word.isalnum() else _NOT_OF_THE_WORD.sub("", word)
