"""Learning how far each word leans from English, and how to guess that from its spelling."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain, pairwise
from math import log
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from medkey.detection import lexicon
from medkey.detection.lexicon import Lean
from medkey.detection.reading import latin_words, lower
from medkey.text.language import fold
from medkey.training.detection import regression, sources

Frequencies = Mapping[str, float]

_MOST = 8.0
"""The most that one word counts against a language: any text may quote a word."""
_UNSEEN = 2e-8
_TERM = 3e-7
"""The least frequency in English of a word of a medical term."""
_ESTABLISHED = 2e-6
_BORROWED = 4.0
"""How much of a medical word's lean is put down to what the other texts happen to be about."""
_FUNCTION_WORD = 2e-3
_TOLERANCE = 3.0
_TYPES = 110_000
_CAUTION = 0.8


class Usage(NamedTuple):
    """Word frequencies. `everyday` is English outside medicine, `foreign` each word's highest."""

    everyday: Frequencies
    english: Frequencies
    indonesian: Frequencies
    foreign: Frequencies
    medical: frozenset[str]

    def lean(self, word: str) -> Lean:
        """A word's lean. Every language borrows English words, and rare ones most freely."""
        everyday = self.everyday.get(word, 0) + _UNSEEN
        english = self.english.get(word, 0) + _UNSEEN
        borrowed = -min(max(0.55 * log(everyday / 2e-7), 0.5), 6)
        leans = []
        for frequencies in (self.indonesian, self.foreign):
            frequency = frequencies.get(word, 0) + _UNSEEN
            lean = log(frequency / english)
            if lean > 0:
                discount = _BORROWED / (2 if frequency > _FUNCTION_WORD else 1)
                is_medical = word in self.medical or english > max(everyday, _ESTABLISHED)
                lean = max(0, lean - discount * is_medical)
            elif frequency > everyday / 3 and word in frequencies:
                lean = min(0, log(frequency / everyday))
            else:
                lean = borrowed if english > 2 * _UNSEEN else 0
            leans.append(lean)
        excess = max(0, max(leans) - _MOST)
        return Lean(*(max(lean - excess, min(lean, 0)) for lean in leans))


def words_of(text: str) -> list[str]:
    """A text's words, as the lexicon has them."""
    return latin_words(lower(text))


def usage(
    english: Iterable[list[str]],
    indonesian: Iterable[list[str]],
    terms: Iterable[list[str]],
    wordfreq: Path,
) -> Usage:
    """Mix each supported language's everyday frequencies with those of its health texts."""
    everyday = sources.frequencies(wordfreq, "en", "large")
    medical = frozenset(chain.from_iterable(terms))
    in_english = _mixed((everyday, 0.5), (_counted(english), 0.5))
    for word in medical:
        in_english[word] = max(in_english.get(word, 0), _TERM)
    in_indonesian = _mixed(
        (sources.frequencies(wordfreq, "id"), 0.4),
        (sources.frequencies(wordfreq, "ms"), 0.1),
        (_counted(indonesian), 0.5),
    )
    foreign: dict[str, float] = {}
    for language in sources.FOREIGN.split():
        for word, frequency in sources.frequencies(wordfreq, language).items():
            foreign[word] = max(foreign.get(word, 0), frequency)
            if not word.isascii():  # people also type it without its accents
                plain = fold(word)
                foreign[plain] = max(foreign.get(plain, 0), frequency / 5)
    return Usage(everyday, in_english, in_indonesian, foreign, medical)


def leans(used: Usage) -> dict[str, Lean]:
    """The lean of every word that is not very rare."""
    words = chain(
        (word for word, frequency in used.english.items() if frequency > 5e-8),
        used.indonesian,
        used.foreign,
    )
    return {word: used.lean(word) for word in sorted(set(words)) if latin_words(word) == [word]}


def english_pairs(
    texts: Iterable[list[str]], terms: Iterable[list[str]], known: Mapping[str, Lean], used: Usage
) -> list[str]:
    """The pairs of words that lean away from English and yet are used in it, like "de novo"."""
    leaning = {word for word, lean in known.items() if max(lean) > 1}

    def pairs(words: list[str]) -> set[tuple[str, str]]:
        return {pair for pair in pairwise(words) if pair[0] in leaning or pair[1] in leaning}

    def looks_foreign(pair: tuple[str, str]) -> bool:
        first, second = (known.get(word, Lean(0, 0)) for word in pair)
        commonness = (max(used.foreign.get(w, 0), used.indonesian.get(w, 0)) for w in pair)
        return (
            min(map(len, pair)) > 1
            and min(commonness) < _FUNCTION_WORD
            and max(first[0] + second[0], first[1] + second[1]) > 1
        )

    # A text that is partly in another language would lend its phrases.
    pure = (words for words in texts if sum(map(leaning.__contains__, words)) < len(words) / 8)
    counts = Counter(chain.from_iterable(map(pairs, pure)))
    found = {pair for pair, count in counts.items() if count >= 2}.union(*map(pairs, terms))
    return sorted(" ".join(pair) for pair in found if looks_foreign(pair))


def gram_weights(known: Mapping[str, Lean]) -> NDArray[np.int8]:
    """The n-grams' weights for Indonesian and for foreign, from the words of one language."""
    classes: tuple[list[str], ...] = [], [], []
    for word, lean in known.items():
        if max(lean) < 0:
            classes[0].append(word)
        elif max(lean) > 2:
            classes[1 if lean.indonesian > lean.foreign else 2].append(word)
    random = Random(0)
    classes = tuple(random.sample(words, min(len(words), _TYPES)) for words in classes)
    slots = [lexicon.gram_slots(word) for words in classes for word in words]
    labels = [label for label, words in enumerate(classes) for _ in words]
    size = lexicon.GRAM_SLOTS
    weights = regression.fit(slots, [1] * len(slots), labels, size, rate=0.15, epochs=3)
    units = (weights[1:] - weights[0]) * _CAUTION / lexicon.GRAM_UNIT
    rounded: NDArray[np.int8] = units.round().clip(-127, 127).astype(np.int8)
    return rounded


def records(
    known: Mapping[str, Lean], pairs: Iterable[str], grams: NDArray[np.int8], used: Usage
) -> NDArray[np.uint64]:
    """The lexicon: the pairs, the common words, and the rare ones that spelling misjudges."""
    rows = grams.tolist()

    def is_needed(word: str, lean: Lean) -> bool:
        if max(each.get(word, 0) for each in (used.english, used.indonesian)) > 2e-6:
            return True
        if used.foreign.get(word, 0) > 3e-5:
            return True
        slots = lexicon.gram_slots(word)
        sums = (sum(map(row.__getitem__, slots)) * lexicon.GRAM_UNIT for row in rows)
        guess = lexicon.guessed(*sums)
        if max(lean) <= 0:
            return max(guess) > 0.5
        is_indonesian = lean.indonesian > lean.foreign
        if is_indonesian != (guess.indonesian > guess.foreign):
            return True
        return abs(max(lean) - max(guess)) > _TOLERANCE

    kept = [lexicon.record(word, lean) for word, lean in known.items() if is_needed(word, lean)]
    kept += [lexicon.record(pair, Lean(0, 0)) for pair in pairs]
    return np.array(sorted(kept), np.uint64)


def _counted(texts: Iterable[list[str]]) -> dict[str, float]:
    """The frequencies of the words that occur more than once."""
    counts = Counter(chain.from_iterable(texts))
    total = counts.total()
    return {word: (count - 1) / total for word, count in counts.items() if count > 1}


def _mixed(*parts: tuple[Frequencies, float]) -> dict[str, float]:
    mixture: dict[str, float] = {}
    for frequencies, share in parts:
        for word, frequency in frequencies.items():
            mixture[word] = mixture.get(word, 0) + share * frequency
    return mixture
