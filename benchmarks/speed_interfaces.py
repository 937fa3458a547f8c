"""The ways into medkey, and its peers, each timed by the CPU time of all its processes.

Each function takes a method through its inputs in processes that have seen no other text.
"""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache, partial
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil
from common import command, in_fresh_process
from peers import PEERS
from speed_inputs import Input, Material

import medkey
from medkey import Document

TOP = 10
_MOST_FAILED = 0.05
"""A few real texts are in another language than their collection, and are refused."""
_PARTS = ("title", "abstract", "body")
_REQUEST = 100  # documents
_SPARK_WARM_UP = 5  # jobs, for the JVM's compiler
_workers = count()


class Timing(NamedTuple):
    """CPU seconds for some documents, and besides them for starting the command or the job."""

    seconds: float
    fixed: float = 0


Timings = dict[Input, Timing]


def timed(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    work()
    return clock() - start


def children_time() -> float:
    """The CPU time of the child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _timed_with(server: psutil.Process, work: Callable[[], object]) -> float:
    """The CPU time of this process, and of a running one with its descendants."""

    def spent() -> dict[int, float]:
        family = {server.pid, *(child.pid for child in server.children(recursive=True))}
        living = (each.info for each in psutil.process_iter(["pid", "cpu_times"]))
        return {each["pid"]: sum(each["cpu_times"][:2]) for each in living if each["pid"] in family}

    before = spent()
    own = timed(work)
    return own + sum(seconds - before.get(pid, 0) for pid, seconds in spent().items())


def _check(errors: Iterable[str | None], documents: Sequence[Document]) -> None:
    errors = list(errors)
    failed = list(filter(None, errors))
    if len(errors) != len(documents) or len(failed) > 1 + _MOST_FAILED * len(errors):
        raise RuntimeError(f"{len(errors)} results of {len(documents)} documents; {failed[:3]}")


def _in_turn(material: Material, seconds: Callable[[Sequence[Document]], float]) -> Timings:
    for documents in material.warm_up.values():
        seconds(documents)
    return {input: Timing(seconds(documents)) for input, documents in material.inputs.items()}


def _less_fixed(material: Material, seconds: Callable[[Sequence[Document]], float]) -> Timings:
    """Where each run has a fixed cost: the time by which documents lengthen that of the warm-up."""
    warm_up = material.warm_up
    fixed = {language: min(seconds(few), seconds(few)) for language, few in warm_up.items()}
    return {
        input: Timing(
            seconds([*warm_up[input.language], *documents]) - fixed[input.language],
            fixed[input.language],
        )
        for input, documents in material.inputs.items()
    }


def _function(batched: bool, method: str, material: Material) -> Timings:
    extractor = medkey.Extractor(method, top=TOP)

    def error(document: Document) -> str | None:
        try:
            return extractor.extract(document).error
        except medkey.InputError as refusal:
            return str(refusal)

    def run(documents: Sequence[Document]) -> None:
        results = (result.error for result in extractor.extract_many(documents))
        _check(results if batched else map(error, documents), documents)

    return _in_turn(material, lambda documents: timed(partial(run, documents)))


def _pandas(method: str, material: Material) -> Timings:
    def run(documents: Sequence[Document]) -> None:
        medkey.to_frame(medkey.extract_many(documents, method=method, top=TOP))

    return _in_turn(material, lambda documents: timed(partial(run, documents)))


def _sklearn(method: str, material: Material) -> Timings:
    from medkey.integrations.sklearn import KeyphraseVectorizer

    run = KeyphraseVectorizer(method=method, top=TOP, errors="ignore").fit_transform
    return _in_turn(material, lambda documents: timed(partial(run, documents)))


def _spacy(method: str, material: Material) -> Timings:
    """The component alone: spaCy has tokenised the texts before."""
    import spacy

    nlp = spacy.blank("xx")
    nlp.max_length = sys.maxsize
    nlp.add_pipe("medkey", config={"method": method, "top": TOP})
    nlp.set_error_handler(spacy.util.ignore_error)

    def seconds(documents: Sequence[Document]) -> float:
        docs = [nlp.make_doc(each.text) for each in documents]
        return timed(lambda: list(nlp.pipe(docs)))

    return _in_turn(material, seconds)


def _peer(name: str, material: Material) -> Timings:
    peer, timings = PEERS[name], {}
    for input, documents in material.inputs.items():
        setting = peer.best["fulltext" if input.kind == "fulltext" else "abstracts"]
        extract = peer.make(top=TOP, language=input.language, **setting)
        extract(material.warm_up[input.language][-1].text)
        texts = [each.text for each in documents]
        timings[input] = Timing(timed(partial(list, map(extract, texts))))
    return timings


def _record(document: Document) -> dict[str, str]:
    return {part: getattr(document, part) for part in _PARTS}


def _command(method: str, material: Material) -> Timings:
    """From a file of JSON Lines to JSON Lines."""

    def seconds(documents: Sequence[Document]) -> float:
        with TemporaryDirectory() as folder:
            given, found = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
            given.write_text("".join(f"{json.dumps(_record(each))}\n" for each in documents))
            arguments = ["extract", given, "--method", method, "--top", str(TOP), "-o", found]
            run = partial(subprocess.run, [command("medkey"), *arguments], capture_output=True)
            taken = timed(run, children_time)
            lines = found.read_bytes().splitlines()
        _check((json.loads(line).get("error") for line in lines), documents)
        return taken

    return _less_fixed(material, seconds)


def _http(method: str, material: Material) -> Timings:
    """Batches to /v1/batch. The client's time counts too."""
    from serve import server

    def errors(documents: Sequence[Document]) -> Iterator[str | None]:
        for at in range(0, len(documents), _REQUEST):
            part = documents[at : at + _REQUEST]
            records = [{"title": d.title, "abstract": d.abstract, "text": d.body} for d in part]
            body = json.dumps({"documents": records, "method": method, "top": TOP})
            client.request("POST", "/v1/batch", body, {"Content-Type": "application/json"})
            yield from (each.get("error") for each in json.load(client.getresponse())["results"])

    def seconds(documents: Sequence[Document]) -> float:
        return _timed_with(process, lambda: _check(errors(documents), documents))

    with server() as (port, process), closing(HTTPConnection("127.0.0.1", port)) as client:
        return _in_turn(material, seconds)


def _spark(method: str, material: Material) -> Timings:
    """From Parquet to Parquet, by one JVM and one Python worker."""
    import pyarrow as pa
    import pyarrow.parquet as parquet

    from medkey.integrations.spark import with_keyphrases

    def job(given: str, found: str) -> None:
        frame = spark.read.schema(", ".join(f"{part} string" for part in _PARTS)).parquet(given)
        columns = {part: part for part in _PARTS}
        with_keyphrases(frame, **columns, method=method, top=TOP).drop(*_PARTS).write.parquet(found)

    def seconds(documents: Sequence[Document]) -> float:
        with TemporaryDirectory() as folder:
            given, found = f"{folder}/in.parquet", f"{folder}/out"
            parquet.write_table(pa.Table.from_pylist(list(map(_record, documents))), given)
            taken = _timed_with(jvm, partial(job, given, found))
            _check(parquet.read_table(found)["keyphrases_error"].to_pylist(), documents)
        return taken

    spark, jvm = _session()
    # Spark starts a new Python worker for a new environment.
    spark.sparkContext.environment["MEDKEY_WORKER"] = str(number := next(_workers))
    for _ in range(1 if number else _SPARK_WARM_UP):
        seconds([each for few in material.warm_up.values() for each in few])
    return _less_fixed(material, seconds)


@cache
def _session() -> tuple[Any, psutil.Process]:
    from pyspark.sql import SparkSession

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
        # The optimising compiler would take more time from jobs this short than it saves.
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    spark = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
    return spark, psutil.Process(spark._jvm.ProcessHandle.current().pid())


peer = partial(in_fresh_process, _peer)

INTERFACES: dict[str, Callable[[str, Material], Timings]] = {
    "batch": partial(in_fresh_process, _function, True),
    "call": partial(in_fresh_process, _function, False),
    "command": _command,
    "http": _http,
    "spark": _spark,
    "pandas": partial(in_fresh_process, _pandas),
    "sklearn": partial(in_fresh_process, _sklearn),
    "spacy": partial(in_fresh_process, _spacy),
}
