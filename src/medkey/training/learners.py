"""What each method's training needs, and the function that does it."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import NamedTuple

from medkey import methods
from medkey.documents import Document
from medkey.errors import UsageError
from medkey.ranking.glossary import Glossary, Phrases, read_phrases
from medkey.training import frequencies, hybrid, kea
from medkey.training.trained import Progress, Trained

TRAINABLE = ("article", "hybrid", "kpminer", "kea")
MINIMUM = 10
"""The fewest records whose document frequencies say anything."""


class Learner(NamedTuple):
    """A method's training, how many records it needs, and whether they need keywords.

    Attributes:
        distinct: Whether copies of a record must be left out. A copy would show `article` the
            answer, both in the corpus's counts and among the records that are held back.
    """

    learn: Callable[[Sequence[Document], Progress], Trained]
    keywords: bool = True
    minimum: int = MINIMUM
    distinct: bool = False


def learner(method: str, seed: int = 0, glossary: Phrases | None = None) -> Learner:
    """The training of a method. Whatever can be refused before the work is refused here."""
    if method not in methods.METHODS:
        raise UsageError(f"unknown method {method!r}: choose one of {', '.join(TRAINABLE)}")
    if isinstance(seed, bool) or not isinstance(seed, int) or not 0 <= seed < 1 << 32:
        raise UsageError(f"seed must be a whole number from 0 to 2^32 - 1, not {seed!r}")
    if glossary is not None and method != "hybrid":
        raise UsageError(f"{method} has no glossary: leave it out, or train the method hybrid")
    match method:
        case "hybrid":
            given = None if glossary is None else Glossary.of(read_phrases(glossary))
            return Learner(lambda found, show: hybrid.learn(found, show, given), given is None)
        case "kpminer":
            return Learner(frequencies.learn_words, keywords=False)
        case "kea":
            return Learner(kea.learn)
        case "article":
            check_extra()
            from medkey.training import article

            return Learner(
                lambda found, show: article.adapt(found, seed, show),
                minimum=article.MINIMUM,
                distinct=True,
            )
    raise UsageError(f"{method} has nothing to learn: use it as it is, or train another method")


def check_extra() -> None:
    """Refuse to train `article` without the libraries that it needs."""
    if missing := [name for name in ("torch", "onnx") if find_spec(name) is None]:
        raise UsageError(
            f"training article needs {' and '.join(missing)}: in a clone of medkey, run"
            ' pip install ".[train]"'
        )
