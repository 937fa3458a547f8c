"""medkey finds the keyphrases of medical text, offline."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from medkey.documents import Document
from medkey.errors import InputError, MedkeyError, ModelError, UsageError
from medkey.extractor import Extractor, extract, extract_many
from medkey.readers import read
from medkey.results import Concept, Keyphrase, Result
from medkey.writers import write

if TYPE_CHECKING:
    from medkey.evaluation import evaluate
    from medkey.integrations.pandas import to_frame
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
    "to_frame",
    "train",
    "write",
]

__version__: str

_ON_DEMAND = {
    "Archive": "medkey.search.archive",
    "build_query": "medkey.search.syntax",
    "evaluate": "medkey.evaluation",
    "find_trends": "medkey.trends",
    "to_frame": "medkey.integrations.pandas",
    "train": "medkey.training.runner",
}
"""The modules of the names that take longer to import than all the rest of the package."""


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _ON_DEMAND:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_ON_DEMAND[name]), name)


def __dir__() -> list[str]:
    return __all__
