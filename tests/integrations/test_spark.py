"""On a real cluster: two executors, each a process of its own, on loopback."""

import os
import shutil
import sys
from pathlib import Path

import pytest

import medkey
from medkey import Document, UsageError

pyspark = pytest.importorskip("pyspark", reason="needs the spark extra")
if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
    pytest.skip("Spark needs Java 17 or newer", allow_module_level=True)

from pyspark.sql import SparkSession, functions  # noqa: E402

from medkey.integrations.spark import with_keyphrases  # noqa: E402


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Spark's home, into which the executors write their logs."""
    folder = tmp_path_factory.mktemp("spark")
    for name in ("bin", "jars"):
        (folder / name).symlink_to(Path(pyspark.__file__).with_name(name))
    return folder


@pytest.fixture(scope="module")
def spark(home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.cores.max": "2",
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.sql.execution.arrow.maxRecordsPerBatch": "3",
            "spark.driver.extraJavaOptions": quick_start,
            "spark.executor.extraJavaOptions": quick_start,
        }
        builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
        with builder.getOrCreate() as session:
            yield session


def as_json(row):
    """A row's new columns in the form of `Result.to_dict`."""
    phrases = [phrase.asDict(recursive=True) for phrase in row.keyphrases]
    for phrase in phrases:
        phrase["spans"] = [[span["start"], span["end"]] for span in phrase["spans"]]
        if phrase["explanation"] is None:
            del phrase["explanation"]
    language, method = row.keyphrases_language, row.keyphrases_method
    return {"id": None, "language": language, "method": method, "keyphrases": phrases}


@pytest.mark.parametrize("options", [{}, {"top": 2, "explain": True}])
def test_executors_give_what_one_process_gives(spark, texts, options):
    rows = [(None, None, text) for text in texts] + [("Gout", text, None) for text in texts[1:]]
    rows += [(None, None, None), ("", "", "\0"), ("Gout 😭", texts[1], texts[3])]
    frame = spark.createDataFrame(rows, "title string, abstract string, text string")
    found = with_keyphrases(frame, "text", title="title", abstract="abstract", **options).collect()
    expected = medkey.extract_many([Document(None, *row) for row in rows], **options)
    assert [row[:3] for row in found] == rows
    assert list(map(as_json, found)) == [result.to_dict() for result in expected]
    assert {row.keyphrases_error for row in found} == {None}


def test_a_bad_row_gets_an_error_and_no_text_is_logged(spark, french, home):
    surrogate = "douleur \ud83d".encode(errors="surrogatepass")
    cells = [b"I have gout.", french.encode(), b"douleur \xe9", surrogate, b"I have gout."]
    frame = spark.createDataFrame([(cell,) for cell in cells], "raw binary")
    found = with_keyphrases(frame, frame.raw.cast("string")).drop("raw").collect()
    with pytest.raises(medkey.InputError) as refusal:
        medkey.extract(french)
    errors = [None, str(refusal.value), *["the text is not valid UTF-8"] * 2, None]
    assert [row.keyphrases_error for row in found] == errors
    assert [row.keyphrases is None for row in found] == list(map(bool, errors))
    logs = [path.read_bytes() for path in home.glob("work/*/*/stderr")]
    assert [(b"Executor" in log, b"douleur" in log) for log in logs] == [(True, False)] * 2


def test_the_users_files_travel_and_load_once_in_each_worker(spark, texts, own):
    frame = spark.createDataFrame([(texts[3],)], "text string").crossJoin(spark.range(0, 8, 1, 8))
    result = medkey.extract(texts[3], **own.options)
    assert "OWN:1" in [phrase.concept.id for phrase in result if phrase.concept]
    extracted = with_keyphrases(frame, "text", **own.options)
    own.remove()
    assert list(map(as_json, extracted.collect())) == [result.to_dict()] * 8

    def copies(_):
        from pyspark import SparkFiles

        return len(list(Path(SparkFiles.getRootDirectory()).glob("*/model")))

    assert max(spark.sparkContext.parallelize(range(2), 2).map(copies).collect()) == 1


def test_odd_column_names(spark):
    frame = spark.createDataFrame([("I have gout.", ("asthma",), 1, 2)], ["a.b `c`", "s", "x", "x"])
    extracted = with_keyphrases(frame, "a.b `c`", title="s._1", output="key.phrases")
    added = ["key.phrases", "key.phrases_language", "key.phrases_method", "key.phrases_error"]
    assert extracted.columns == [*frame.columns, *added]
    assert {phrase.text for phrase in extracted.collect()[0]["key.phrases"]} == {"gout", "asthma"}


def test_a_filter_or_an_explode_does_not_extract_again(spark, capsys):
    extracted = with_keyphrases(spark.createDataFrame([], "text string"), "text")
    extracted.where("keyphrases_error is null").select(functions.inline("keyphrases")).explain()
    assert capsys.readouterr().out.count("ArrowEvalPython") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "name a column of text"),
        ({"body": "year"}, "strings, not of int"),
        ({"title": ["text"]}, "title must be a column"),
        ({"body": "text", "output": "TEXT"}, "column 'text' already"),
        ({"body": "text", "method": "magic"}, "unknown method"),
        ({"body": "text", "jobs": 2}, "unknown option"),
        ({"body": "text", "vocabulary": "missing.csv"}, "missing.csv"),
    ],
)
def test_mistakes_are_refused_before_any_job(spark, arguments, message):
    with pytest.raises(UsageError, match=message):
        with_keyphrases(spark.createDataFrame([], "text string, year int"), **arguments)
