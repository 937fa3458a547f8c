"""Keyphrases as a column of a Spark DataFrame."""

import hashlib
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from medkey.documents import Document
from medkey.errors import UsageError
from medkey.extractor import Extractor, Options, extract
from medkey.integrations import UNPLACED, luggage, needs, problem
from medkey.results import Keyphrase, Result

with needs("with_keyphrases", "spark", "PySpark 4.1 or newer and PyArrow"):
    import pyarrow as pa
    from pyspark.sql import Column, DataFrame, functions, types
    from pyspark.sql.functions import arrow_udf  # type: ignore[attr-defined]
    from pyspark.sql.pandas.types import from_arrow_type

_TEXT = pa.string()
_KEYPHRASE = pa.struct(
    {
        "text": _TEXT,
        "score": pa.float64(),
        "spans": pa.list_(pa.struct({"start": pa.int32(), "end": pa.int32()})),
        "abbreviation": _TEXT,
        "type": _TEXT,
        "concept": pa.struct({"id": _TEXT, "name": _TEXT, "url": _TEXT}),
        "negated": pa.bool_(),
        "explanation": pa.map_(_TEXT, pa.float64()),
    }
)
_OUTCOME = ("language", "method", "error")
_RESULT = pa.struct({"keyphrases": pa.list_(_KEYPHRASE), **dict.fromkeys(_OUTCOME, _TEXT)})
_TEXT_TYPES = (types.StringType, types.BinaryType, types.NullType)

_KEPT = 8
_extractors: dict[bytes, Extractor] = {}
"""A worker's latest Extractors, by the digest of their options and files. It outlives its tasks."""


def with_keyphrases(
    frame: DataFrame,
    body: str | Column | None = None,
    *,
    title: str | Column | None = None,
    abstract: str | Column | None = None,
    output: str = "keyphrases",
    **options: Unpack[Options],
) -> DataFrame:
    """The DataFrame with each row's keyphrases, best first, as an array of structs.

    The columns ``<output>_language``, ``<output>_method`` and ``<output>_error`` come with it. A
    row that fails has an error and null keyphrases; a row without text has an empty array.

    Args:
        body, title, abstract: The columns of text, by name or as expressions; at least one.
        output: The name of the new column.
        options: Those of `Extractor`. Their files are read here, and sent to the executors.

    Raises:
        UsageError: An argument is wrong, or the DataFrame has one of the new columns already.
        ModelError: The model folder cannot be used.
    """
    if not isinstance(frame, DataFrame):
        kind = f"{type(frame).__module__}.{type(frame).__name__}"
        raise UsageError(f"expected a Spark DataFrame, not {kind}")
    parts = {"title": title, "abstract": abstract, "body": body}
    if all(column is None for column in parts.values()):
        raise UsageError("name a column of text: body, title or abstract")
    texts = [_bytes(frame, part, column) for part, column in parts.items()]
    added = {output: "keyphrases", **{f"{output}_{field}": field for field in _OUTCOME}}
    if taken := [name for name in frame.columns if name.lower() in map(str.lower, added)]:
        raise UsageError(f"there is a column {taken[0]!r} already: choose another output")

    options = luggage.anchored(options)
    extract("", **options)  # a wrong option fails now, and not in every task
    packed = luggage.pack(options)
    digest = hashlib.sha256(repr(options).encode() + packed).digest()

    def medkey(titles: pa.Array, abstracts: pa.Array, bodies: pa.Array) -> pa.Array:
        rows = zip(titles.to_pylist(), abstracts.to_pylist(), bodies.to_pylist(), strict=True)
        results = _extractor(digest, options, packed).extract_many(map(_document, rows))
        return pa.array(list(map(_row, results)), _RESULT)

    # Spark copies a deterministic function into each filter or explode that reads its result.
    function = arrow_udf(medkey, from_arrow_type(_RESULT)).asNondeterministic()
    fields = {name: _named(output)[field] for name, field in added.items()}
    return frame.withColumn(output, function(*texts)).withColumns(fields)


def _bytes(frame: DataFrame, part: str, column: str | Column | None) -> Column:
    """A column of text as bytes. Spark's strings may be bad UTF-8, which would fail a batch."""
    if column is None:
        return functions.lit(None).cast("binary")
    if isinstance(column, str):
        column = _named(column) if column in frame.columns else functions.col(column)
    if not isinstance(column, Column):
        raise UsageError(f"{part} must be a column or its name, not {type(column).__name__}")
    if not isinstance(kind := frame.select(column).schema[0].dataType, _TEXT_TYPES):
        raise UsageError(f"{part} must be a column of strings, not of {kind.simpleString()}")
    return column.cast("binary")


def _named(name: str) -> Column:
    """The column with exactly this name, dots and all."""
    return functions.col(f"`{name.replace('`', '``')}`")


def _extractor(digest: bytes, options: Options, packed: bytes) -> Extractor:
    if digest not in _extractors:
        if luggage.files(options):
            from pyspark import SparkFiles

            folder = Path(tempfile.mkdtemp(dir=SparkFiles.getRootDirectory()))  # Spark removes it
            luggage.unpack(packed, folder)
            options = luggage.within(folder, options)
        if len(_extractors) == _KEPT:
            del _extractors[next(iter(_extractors))]
        _extractors[digest] = Extractor(**options)
    return _extractors[digest]


def _document(cells: Iterable[bytes | None]) -> Document:
    try:
        title, abstract, body = [cell.decode() if cell else "" for cell in cells]
    except UnicodeDecodeError:
        return Document(origin=UNPLACED, error="the text is not valid UTF-8")
    return Document(None, title, abstract, body, origin=UNPLACED)


def _row(result: Result) -> tuple[object, ...]:
    entries = list(map(_entry, result)) if result.error is None else None
    return entries, result.language, result.method, problem(result)


def _entry(phrase: Keyphrase) -> tuple[object, ...]:
    concept = phrase.concept
    return (
        phrase.text,
        phrase.score,
        phrase.spans,
        phrase.abbreviation,
        phrase.type,
        concept and (concept.id, concept.name, concept.url),
        phrase.negated,
        phrase.explanation or None,
    )
