"""The weight of each term of a question. A record's score is the weighted sum of their BM25.

A word weighs 1 + emphasis × importance × n, in a question of n distinct words: the longer the
story, the more its keyphrases must stand out. A concept takes its share from each word of its name.
"""

from collections.abc import Callable
from typing import NamedTuple

from medkey.search.question import Question
from medkey.search.terms import CONCEPTS, WORDS, Term
from medkey.text.language import load_language


class Settings(NamedTuple):
    """The ranking's settings; ``benchmarks/search.py`` chooses them by cross-validation.

    Attributes:
        concept: Above a third, a synonym of "heart attack" weighs more than "attack" does.
        stop_word: What a stop word weighs. "Why" and "after" tell similar questions apart.
    """

    emphasis: float = 0.05
    concept: float = 0.35
    stop_word: float = 0.4


def weigh(
    question: Question, respell: Callable[[str], str], settings: Settings
) -> dict[Term, float]:
    """The weights. `respell` is given the stem of each word that medkey has never seen."""
    size = len({stem for part in question.parts for stem in part.stems})
    usage = load_language(question.language).usage
    weights: dict[Term, float] = {}
    for part in (*question.parts, *question.alternatives):
        weight = 1 + settings.emphasis * part.importance * size
        own = {term: weight if term[0] == WORDS else settings.stop_word for term in part.terms}
        if part.concept:
            own |= {(WORDS, stem): weight * (1 - settings.concept) for stem in part.stems}
            own[CONCEPTS, part.concept.id] = weight * settings.concept * max(len(part.stems), 1)
        elif part.stems and not usage(question.text[slice(*part.span)].lower()):
            own = {(WORDS, respell(part.stems[0])): weight}
        for term, value in own.items():
            if value > weights.get(term, 0):
                weights[term] = value
    return weights
