"""medkey finds the keyphrases of medical text, offline."""

from typing import TYPE_CHECKING, Any

from medkey.documents import Document
from medkey.errors import InputError, MedkeyError, ModelError, UsageError
from medkey.extractor import Extractor, extract, extract_many
from medkey.readers import read
from medkey.results import Concept, Keyphrase, Result
from medkey.writers import write

if TYPE_CHECKING:
    from medkey.evaluation import evaluate
    from medkey.search.archive import Archive
    from medkey.search.syntax import build_query
    from medkey.training.runner import train
    from medkey.trends import find_trends

__all__ = [
    "Archive",
    "Concept",
    "Document",
    "Extractor",
    "InputError",
    "Keyphrase",
    "MedkeyError",
    "ModelError",
    "Result",
    "UsageError",
    "__version__",
    "build_query",
    "evaluate",
    "extract",
    "extract_many",
    "find_trends",
    "read",
    "train",
    "write",
]

__version__: str


def __getattr__(name: str) -> Any:
    """Load on demand what takes longer than importing all the rest of the package."""
    if name == "Archive":
        from medkey.search.archive import Archive

        return Archive
    if name == "build_query":
        from medkey.search.syntax import build_query

        return build_query
    if name == "evaluate":
        from medkey.evaluation import evaluate

        return evaluate
    if name == "find_trends":
        from medkey.trends import find_trends

        return find_trends
    if name == "train":
        from medkey.training.runner import train

        return train
    if name != "__version__":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib.metadata import version

    return version(__name__)
