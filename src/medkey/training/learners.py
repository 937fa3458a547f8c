"""What each method's training needs, and the function that does it."""

from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from typing import NamedTuple

from medkey import methods
from medkey.documents import Document
from medkey.errors import UsageError
from medkey.methods import AUTO, LANGUAGES, METHODS, TAGGERS
from medkey.ranking.glossary import Glossary
from medkey.training import frequencies, hybrid, kea
from medkey.training.trained import Progress, Trained

TRAINABLE = tuple(method for method in METHODS if method != "rake")
ADAPTED = ("article", "post")
"""The methods whose training starts from their bundled model."""
FROM_FEATURES = tuple(method for method in TAGGERS if method != "post")
"""The taggers of Saputra and others (2018), which a `tagging.trainer.Trainer` trains."""
MINIMUM = 10
"""The fewest records whose document frequencies or labels say anything."""


class Needs(NamedTuple):
    """How many records a method needs, and whether they need keywords.

    Attributes:
        distinct: Whether copies of a record must be left out. A copy would show `article` the
            answer, both in the corpus's counts and among the records that are held back.
    """

    keywords: bool = True
    minimum: int = MINIMUM
    distinct: bool = False


class Learner(NamedTuple):
    """A method's training."""

    learn: Callable[[Sequence[Document], Progress], Trained]


def needs(method: str, has_glossary: bool = False) -> Needs:
    """What a method's training needs of the records."""
    if method == "article":
        from medkey.training import article

        return Needs(minimum=article.MINIMUM, distinct=True)
    return Needs(keywords=method != "kpminer" and not (method == "hybrid" and has_glossary))


def learner(
    method: str, seed: int = 0, glossary: Sequence[str] | None = None, language: str = "en"
) -> Learner:
    """The training of a method that takes nothing but records: any but `FROM_FEATURES`."""
    match method:
        case "hybrid":
            given = None if glossary is None else Glossary.of(glossary, language)
            return Learner(lambda found, show: hybrid.learn(found, show, given, language))
        case "kpminer":
            return Learner(lambda found, show: frequencies.learn_words(found, show, language))
        case "kea":
            return Learner(lambda found, show: kea.learn(found, show, language))
        case "article":
            from medkey.training import article

            return Learner(lambda found, show: article.adapt(found, seed, show, language))
        case "post":
            from medkey.training.tagging import post

            return Learner(lambda found, show: post.adapt(found, language, seed, show))
    raise UsageError(f"{method} does not learn from records alone")


def check(method: str) -> None:
    """Refuse a method that cannot be trained, or not with the libraries at hand."""
    if method == "rake":
        raise UsageError("rake has nothing to learn: use it as it is, or train another method")
    if method not in (AUTO, *TRAINABLE):
        raise UsageError(f"unknown method {method!r}: choose one of {', '.join(TRAINABLE)}")
    if method in (AUTO, *ADAPTED, *TAGGERS):
        check_extra(method)


def check_seed(seed: object) -> None:
    """Refuse a seed that some library would."""
    if isinstance(seed, bool) or not isinstance(seed, int) or not 0 <= seed < 1 << 32:
        raise UsageError(f"seed must be a whole number from 0 to 2^32 - 1, not {seed!r}")


def check_start(method: str, language: str) -> None:
    """Refuse to adapt a method that has no bundled model for the language."""
    if method in ADAPTED and language not in methods.languages(method):
        raise UsageError(
            f"{method} has no bundled model for {LANGUAGES[language]} to start from: train another"
            " method"
        )


def check_extra(method: str = "article") -> None:
    """Refuse to train a network without the libraries that it needs."""
    modules = {"torch": "torch", "onnx": "onnx"}
    if method in TAGGERS:
        modules["gensim"] = "gensim"
    if method == "crf":
        modules["pycrfsuite"] = "python-crfsuite"
    check_modules(f"training {' or '.join(ADAPTED) if method == AUTO else method}", modules)


def check_modules(purpose: str, packages: Mapping[str, str]) -> None:
    """Say how to install those packages of the `train` extra whose modules are missing."""
    if missing := [package for module, package in packages.items() if find_spec(module) is None]:
        raise UsageError(
            f"{purpose} needs {' and '.join(missing)}: in a clone of medkey, run"
            ' pip install ".[train]"'
        )
