"""How much each word and concept of a question weighs.

A word weighs 1 + emphasis × importance × n, in a question of n distinct words: the longer the
story, the more its keyphrases must stand out.
"""

from collections.abc import Callable
from typing import NamedTuple

from medkey.search.question import Question
from medkey.search.terms import CONCEPTS, STOP_WORDS, WORDS, Term
from medkey.text.language import load_language

_IMPLIED = 0.3
"""What a disease inside a longer name weighs, as a share of one of the name's words."""


class Settings(NamedTuple):
    """The ranking's settings; ``benchmarks/search.py`` chooses them by cross-validation.

    Attributes:
        synonym: What a concept weighs, as a share of the words that the question names it with.
        stop_word: What a stop word weighs. "Why" and "after" tell similar questions apart.
    """

    emphasis: float = 0.05
    synonym: float = 0.6
    stop_word: float = 0.4


class Weights(NamedTuple):
    """What to search for.

    Attributes:
        terms: The weight of every term.
        names: For each concept, the words that the question names it with.
    """

    terms: dict[Term, float]
    names: dict[Term, list[Term]]


def weigh(question: Question, respell: Callable[[str], str], settings: Settings) -> Weights:
    """The weights. `respell` is given the stem of each word that medkey has never seen."""
    size = len({stem for part in question.parts for stem in part.stems})
    usage = load_language(question.language).usage
    weights = Weights({}, {})
    for part in sorted((*question.parts, *question.alternatives), key=lambda p: -p.importance):
        weight, stems = 1 + settings.emphasis * part.importance * size, part.stems
        if not part.concept and not usage(question.text[slice(*part.span)].lower()):
            stems = list(map(respell, stems))
        words = [(WORDS, stem) for stem in stems]
        others = {STOP_WORDS: settings.stop_word, CONCEPTS: weight * _IMPLIED}
        own = {term: others[term[0]] for term in part.terms if term[0] != WORDS}
        own |= dict.fromkeys(words, weight)
        if part.concept:
            own[CONCEPTS, part.concept.id] = weight * settings.synonym * max(len(words), 1)
            weights.names.setdefault((CONCEPTS, part.concept.id), words)
        for term, value in own.items():
            weights.terms[term] = max(value, weights.terms.get(term, 0))
    return weights
