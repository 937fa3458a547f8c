import os
import sys
from importlib import import_module

import pytest

import medkey
from medkey import Document, MedkeyError, UsageError
from medkey.intake import Batch
from medkey.workers import share

RUNS = """
import os, time
from medkey import Result

def run(batch):
    (document,) = batch.documents
    match document.body.split():
        case ["sleep", seconds]:
            time.sleep(float(seconds))
        case ["exit"]:
            os._exit(9)
        case ["print"]:
            print("x" * 100_000)
        case ["chest", "pain"]:
            raise ValueError(document.body)
    return [Result((), str(os.getpid()), str(batch.start), None, repr(document.fields), document)]
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """A function that a worker can import. It obeys its document, and tells where it ran."""
    (tmp_path / "runs.py").write_text(RUNS)
    monkeypatch.syspath_prepend(tmp_path)
    yield import_module("runs").run
    del sys.modules["runs"]


def batches(*texts):
    return (Batch(start, [Document(body=text)]) for start, text in enumerate(texts))


@pytest.mark.parametrize("jobs", [2, 3])
def test_the_parent_is_one_of_the_jobs_and_the_order_is_kept(run, jobs):
    results = list(share(run, batches("sleep 0.2", "sleep 0.2", "print", *[""] * 30), jobs))
    assert [int(result.method) for result in results] == list(range(33))
    processes = {int(result.language) for result in results}
    assert (len(processes), os.getpid() in processes) == (jobs, True)


def test_a_record_stays_with_the_parent(run):
    document = Document(id="a", body="gout", fields=(("unpicklable", lambda: 0),))
    (result,) = share(run, iter([Batch(0, [document])]), 2)
    assert (result.id, result.error) == ("a", "()")
    assert result.document is document


def test_two_jobs_give_what_one_gives():
    items = ["Multiple myeloma (MM) damages bone.", None, 7, Document(origin="a", error="broken")]
    one, two = (
        list(medkey.extract_many(items, jobs, method="hybrid", explain=True)) for jobs in (1, 2)
    )
    assert one == two
    assert [result.document for result in one] == [result.document for result in two]


def test_a_dead_worker_is_reported(run):
    with pytest.raises(MedkeyError, match=r"worker process died \(exit status 9\)"):
        list(share(run, batches("exit", *[""] * 30), 2))


def test_a_failure_in_a_worker_does_not_quote_its_text(run):
    with pytest.raises(MedkeyError, match="unexpected ValueError") as caught:
        list(share(run, batches("chest pain"), 2))
    assert "chest" not in str(caught.value)


def test_an_interrupt_does_not_wait_for_busy_workers(run):
    def interrupted():
        yield from batches("sleep 3600", "more than a pipe holds " * 10_000)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(share(run, interrupted(), 2))


def test_what_cannot_be_pickled_is_a_wrong_call():
    with pytest.raises(UsageError, match="pickled"):
        list(share(lambda batch: [], batches(""), 2))
