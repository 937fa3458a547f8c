"""Results as a pandas DataFrame."""

from collections.abc import Callable, Collection, Hashable, Iterable
from operator import attrgetter
from typing import TYPE_CHECKING

from medkey.errors import UsageError
from medkey.integrations import needs
from medkey.results import Keyphrase, Result
from medkey.writers import checked

if TYPE_CHECKING:
    from pandas import DataFrame

_TEXT = "string[python]"  # Arrow's strings refuse a lone surrogate, which an id may hold
_PHRASE: dict[str, tuple[str, Callable[[Keyphrase], object]]] = {
    "keyphrase": (_TEXT, attrgetter("text")),
    "score": ("float64", attrgetter("score")),
    "count": ("Int64", lambda phrase: len(phrase.spans)),
    "abbreviation": (_TEXT, attrgetter("abbreviation")),
    "type": (_TEXT, attrgetter("type")),
    "concept": (_TEXT, lambda phrase: phrase.concept and phrase.concept.id),
    "concept_name": (_TEXT, lambda phrase: phrase.concept and phrase.concept.name),
    "negated": ("boolean", attrgetter("negated")),
    "spans": ("object", attrgetter("spans")),
    "explanation": ("object", lambda phrase: dict(phrase.explanation) or None),
}
"""The dtype and the value of a keyphrase's columns, which are named as in CSV output."""

_DTYPES = {
    "position": "int64",
    "id": _TEXT,
    "rank": "Int64",
    **{name: dtype for name, (dtype, _) in _PHRASE.items()},
    **dict.fromkeys(("language", "method", "error"), _TEXT),
}


def to_frame(
    results: Result | Iterable[Result], index: Collection[Hashable] | None = None
) -> "DataFrame":
    """A row for each keyphrase, and one with `error` for each document that failed.

    As after ``Series.explode``, a row carries the label of its document.

    Args:
        results: Such as ``medkey.extract_many(posts["text"])``.
        index: A label for each Result, such as ``posts.index``. By default, the index of `results`
            if that is a Series, and otherwise their positions from 0.

    Raises:
        UsageError: An argument is wrong, or pandas is missing.
    """
    with needs("to_frame", "pandas", "pandas"):
        import pandas as pd

    if index is None and isinstance(results, pd.Series):
        index = results.index
    is_ordered = pd.api.types.is_list_like(index, allow_sets=False)
    if index is not None and (not is_ordered or isinstance(index, pd.DataFrame)):
        raise UsageError(f"index must be labels, such as frame.index, not {type(index).__name__}")
    rows: list[tuple[object, ...]] = []
    position = -1
    for position, result in enumerate(checked(results, "to_frame")):
        outcome = result.language, result.method, result.error
        for rank, phrase in enumerate(result, 1):
            cells = [cell(phrase) for _, cell in _PHRASE.values()]
            rows.append((position, result.id, rank, *cells, *outcome))
        if result.error is not None:
            rows.append((position, result.id, None, *[None] * len(_PHRASE), *outcome))
    labels = pd.RangeIndex(position + 1) if index is None else index
    labels = labels if isinstance(labels, pd.Index) else pd.Index(labels)
    if len(labels) != position + 1:
        raise UsageError(f"index has {len(labels):,} labels for {position + 1:,} results")
    frame = pd.DataFrame(rows, columns=list(_DTYPES), dtype=object).astype(_DTYPES)
    return frame.set_axis(labels.take(frame["position"]))
