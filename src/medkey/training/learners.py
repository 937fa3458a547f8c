"""What each method's training needs, and the function that does it."""

import sys
from collections.abc import Sequence
from importlib.util import find_spec
from typing import NamedTuple

from medkey import methods
from medkey.arguments import check_extra
from medkey.documents import Document
from medkey.errors import UsageError
from medkey.methods import AUTO, LANGUAGES, TAGGERS, TRAINABLE, UNTRAINED
from medkey.ranking.glossary import Glossary
from medkey.training.published import frequencies, hybrid, kea
from medkey.training.trained import Progress, Trained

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


def needs(method: str, has_glossary: bool = False) -> Needs:
    """What a method's training needs of the records."""
    if method == "article":
        from medkey.training.article import recipes

        return Needs(minimum=recipes.MINIMUM, distinct=True)
    return Needs(keywords=method != "kpminer" and not (method == "hybrid" and has_glossary))


def learn(
    method: str,
    records: Sequence[Document],
    progress: Progress,
    language: str,
    seed: int,
    glossary: Sequence[str] | None = None,
) -> Trained:
    """The model of a method that takes nothing but records: any but `FROM_FEATURES`."""
    match method:
        case "hybrid":
            given = None if glossary is None else Glossary.of(glossary, language)
            return hybrid.learn(records, progress, given, language)
        case "kpminer":
            return frequencies.learn_words(records, progress, language)
        case "kea":
            return kea.learn(records, progress, language)
        case "article":
            from medkey.training.article import recipes

            return recipes.adapt(records, seed, progress, language)
        case "post":
            from medkey.training.tagging import post

            return post.adapt(records, language, seed, progress)
    raise UsageError(f"{method} does not learn from records alone")


def check(method: str) -> None:
    """Refuse a method that cannot be trained, or not with the libraries at hand."""
    if method in UNTRAINED:
        raise UsageError(f"{method} has nothing to learn: use it as it is, or train another method")
    if method not in (AUTO, *TRAINABLE):
        raise UsageError(f"unknown method {method!r}: choose one of {', '.join(TRAINABLE)}")
    if method in (AUTO, *ADAPTED, *TAGGERS):
        name = " or ".join(ADAPTED) if method == AUTO else method
        modules = ("torch", "onnx", "pycrfsuite") if method == "crf" else ("torch", "onnx")
        check_extra(f"training {name}", "train", *modules)


def check_gensim() -> None:
    """Refuse to learn word vectors without gensim, which PyPI lacks for the newest Pythons."""
    if sys.version_info >= (3, 14) and find_spec("gensim") is None:
        raise UsageError(
            "learning word vectors needs gensim, which pip installs only up to Python 3.13: use"
            " that Python, or leave the unlabelled text out to use the bundled vectors"
        )
    check_extra("learning word vectors", "train", "gensim")


def check_start(method: str, language: str) -> None:
    """Refuse to adapt a method that has no bundled model for the language."""
    if method in ADAPTED and language not in methods.languages(method):
        raise UsageError(
            f"{method} has no bundled model for {LANGUAGES[language]} to start from: train another"
            " method"
        )
