"""Keyphrases as the features of a scikit-learn model."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import attrgetter
from os import PathLike
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from medkey.documents import Document
from medkey.errors import InputError, UsageError
from medkey.extractor import Extractor, Options, Phrases
from medkey.identity import Key, keyed
from medkey.integrations import needs
from medkey.results import Keyphrase
from medkey.writers.notes import DENIED

with needs("KeyphraseVectorizer", "sklearn", "scikit-learn 1.6 or newer"):
    from joblib import effective_n_jobs
    from scipy.sparse import csr_matrix
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.utils import Tags
    from sklearn.utils.validation import check_is_fitted

Texts = Iterable[str | Document | None]

_Feature = tuple[Key, bool]
"""A phrase, and whether it is denied."""
_Row = list[tuple[_Feature, float]]

_VALUES: dict[str, Callable[[Keyphrase], float]] = {
    "binary": lambda phrase: 1,
    "count": lambda phrase: len(phrase.spans),
    "score": attrgetter("score"),
}
_CHOICES = {"value": tuple(_VALUES), "denied": ("apart", "drop"), "errors": ("raise", "ignore")}
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+\b")


class KeyphraseVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns texts into a sparse matrix with a column for each keyphrase.

    The forms of a phrase, such as "Kidney stones" and "kidney stone", share a column, which is
    named by the commonest. The arguments up to `exclude` are those of `Extractor`; so `vocabulary`
    is a file of concepts, and not the list of columns that it is for CountVectorizer.

    Args:
        value: A cell is 1, the number of the phrase's occurrences, or its score.
        concepts: Whether all phrases of one concept share a column, which has the concept's name.
        denied: A phrase that the text denies has its own column, "fever (denied)", or is dropped.
        min_df, max_df, max_features: As for CountVectorizer, by the number of documents.
        errors: Whether a document that fails raises InputError, or gives a row of zeros.
        n_jobs: How many processes extract. None means one, and -1 one for each core.

    Attributes:
        vocabulary_: Each feature's column, by name.
        extractor_: The Extractor.
    """

    def __init__(
        self,
        *,
        method: str = "auto",
        language: str = "auto",
        top: int | None = None,
        model: str | PathLike[str] | None = None,
        settings: Mapping[str, object] | None = None,
        type: str | Iterable[str] | None = None,
        vocabulary: str | PathLike[str] | None = None,
        only_vocabulary: bool = False,
        exclude: Phrases | None = None,
        value: Literal["binary", "count", "score"] = "count",
        concepts: bool = False,
        denied: Literal["apart", "drop"] = "apart",
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = None,
        errors: Literal["raise", "ignore"] = "raise",
        n_jobs: int | None = None,
        dtype: DTypeLike = np.float64,
    ) -> None:
        self.method = method
        self.language = language
        self.top = top
        self.model = model
        self.settings = settings
        self.type = type
        self.vocabulary = vocabulary
        self.only_vocabulary = only_vocabulary
        self.exclude = exclude
        self.value = value
        self.concepts = concepts
        self.denied = denied
        self.min_df = min_df
        self.max_df = max_df
        self.max_features = max_features
        self.errors = errors
        self.n_jobs = n_jobs
        self.dtype = dtype

    def fit(self, X: Texts, y: object = None) -> Self:
        """Learn the columns from texts or Documents."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Texts, y: object = None) -> Any:
        """Learn the columns and give the matrix, extracting once."""
        self._check()
        options = {k: v for k, v in self.get_params().items() if k in Options.__annotations__}
        extractor = Extractor(**options)
        wordings: defaultdict[_Feature, Counter[str]] = defaultdict(Counter)
        rows = list(self._rows(extractor, X, wordings))
        if not wordings:
            raise UsageError("the documents have no keyphrases, so there are no columns to learn")
        names = {feature: _name(feature, counts) for feature, counts in wordings.items()}
        cells = (self._cells(row, names) for row in rows)
        limits = {"min_df": self.min_df, "max_df": self.max_df, "max_features": self.max_features}
        self._columns = CountVectorizer(analyzer=list, **limits).fit(cells)
        self.extractor_, self.vocabulary_ = extractor, self._columns.vocabulary_
        self._names = {feature: name for feature, name in names.items() if name in self.vocabulary_}
        return self._matrix(rows)

    def transform(self, X: Texts) -> Any:
        """The matrix of texts or Documents. A phrase that has no column is left out."""
        check_is_fitted(self)
        self._check()
        return self._matrix(self._rows(self.extractor_, X))

    def inverse_transform(self, X: Any) -> list[NDArray[np.str_]]:
        """For each row of a matrix, the names of the features that it has."""
        check_is_fitted(self)
        return list(self._columns.inverse_transform(X))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The name of each column."""
        check_is_fitted(self)
        return np.asarray(self._columns.get_feature_names_out())

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.allow_nan = True
        tags.input_tags.two_d_array = False
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _check(self) -> None:
        for name, choices in _CHOICES.items():
            if (given := getattr(self, name)) not in choices:
                raise UsageError(f"unknown {name} {given!r}; choose {', '.join(choices)}")
        if self.value == "score" and not np.issubdtype(self.dtype, np.floating):
            raise UsageError('value="score" needs a floating-point dtype')

    def _rows(
        self,
        extractor: Extractor,
        texts: Texts,
        wordings: defaultdict[_Feature, Counter[str]] | None = None,
    ) -> Iterator[_Row]:
        """Each text's features and values. How they are worded is counted in `wordings`."""
        if getattr(texts, "ndim", 1) > 1:
            raise UsageError(
                "expected one column of texts, not a table; in a ColumnTransformer, name the column"
                ' as "text" and not as ["text"]'
            )
        results = extractor.extract_many(texts, effective_n_jobs(self.n_jobs))
        value = _VALUES[self.value]
        for result, keys in keyed(results, self.concepts):
            if result.error is not None and self.errors == "raise":
                raise InputError(f'{result.error} (errors="ignore" gives it a row of zeros)')
            row: _Row = []
            for phrase, key in zip(result, keys, strict=True):
                if phrase.negated and self.denied == "drop":
                    continue
                row.append(((key, phrase.negated), value(phrase)))
                if wordings is not None:
                    wordings[key, phrase.negated][self._wording(phrase)] += 1
            yield row

    def _matrix(self, rows: Iterable[_Row]) -> Any:
        """DictVectorizer's would have 64-bit indices, which SVMs and k-means refuse."""
        values: list[float] = []
        columns: list[int] = []
        ends = [0]
        for row in rows:
            cells = self._cells(row, self._names)
            values += cells.values()
            columns += map(self.vocabulary_.__getitem__, cells)
            ends.append(len(values))
        shape = len(ends) - 1, len(self.vocabulary_)
        return csr_matrix((values, columns, ends), shape, self.dtype).sorted_indices()

    def _wording(self, phrase: Keyphrase) -> str:
        text = phrase.concept.name if self.concepts and phrase.concept else phrase.text
        return text if text.islower() else _CAPITALISED.sub(lambda word: word[0].lower(), text)

    def _cells(self, row: _Row, names: Mapping[_Feature, str]) -> dict[str, float]:
        """Values by name. Where phrases share a column, counts add up and the best score holds."""
        cells: dict[str, float] = {}
        for feature, value in row:
            if name := names.get(feature):
                if name in cells:
                    value = (
                        cells[name] + value if self.value == "count" else max(cells[name], value)
                    )
                cells[name] = value
        return cells


def _name(feature: _Feature, wordings: Counter[str]) -> str:
    """The commonest wording; of equals, the shortest and the one with fewest capitals."""
    text = min(wordings, key=lambda each: (-wordings[each], len(each), each.swapcase()))
    return f"{text} ({DENIED})" if feature[1] else text
