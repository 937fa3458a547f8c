"""Batches shared between this process and workers, with their Results in order.

Each worker is a fresh interpreter that exchanges pickles with its parent over a pair of pipes.
Unlike the workers of `multiprocessing` it never imports the caller's main module, so a notebook,
a script with no ``__main__`` guard and a daemon process can all use it.

The parent is one of the jobs. It reads and writes, keeps each worker supplied, and runs a batch
itself whenever they all are, so N jobs keep N cores busy and no more. Only texts go out and only
plain tuples come back, since a dataclass takes many times longer to pickle.
"""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import starmap
from operator import attrgetter
from typing import IO, Any, cast

from medkey import faults
from medkey.documents import Document
from medkey.errors import MedkeyError, UsageError
from medkey.intake import Batch
from medkey.results import Keyphrase, Result
from medkey.threads import ONE_THREAD

Run = Callable[[Batch], list[Result]]

BATCHES_PER_WORKER = 3
"""One at work and two waiting, so that no worker idles while the parent runs a batch itself."""

BATCHES_PER_JOB = 5
"""How far ahead of its Results the input is read."""

_START = "import sys; sys.path[:] = sys.argv[1:]; from medkey.workers import serve; serve()"

_SENT = ("title", "abstract", "body", "origin", "error")
_sent_fields = attrgetter(*_SENT)
_phrase_fields = attrgetter(*Keyphrase.__match_args__)


def share(run: Run, batches: Iterator[Batch], jobs: int) -> Generator[Result, None, None]:
    """The Results of `run` on each batch, from `jobs` processes, of which this is one.

    The workers end with the generator. If `batches` raises, the Results of the batches already
    taken come out first.

    Raises:
        MedkeyError: A worker died, or `run` failed in one.
    """
    function = _pickle(run)
    workers = [_Worker(function)]  # it starts up while the first batch is read
    pending: deque[Future[list[Result]]] = deque()
    failure = None
    try:
        while True:
            try:
                batch = next(batches)
            except StopIteration:
                break
            except Exception as error:
                failure = error
                break
            if len(workers) < jobs - 1 and all(map(_Worker.load, workers)):
                workers.append(_Worker(function))
            worker = min(workers, key=_Worker.load)
            if worker.load() < BATCHES_PER_WORKER:
                pending.append(worker.submit(batch))
            else:
                pending.append(Future())
                pending[-1].set_result(run(batch))
            while pending and (len(pending) >= jobs * BATCHES_PER_JOB or pending[0].done()):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        for worker in workers:
            worker.close()
    if failure is not None:
        raise failure


class _Worker:
    """The parent's end of one process. A thread waits at each pipe, so neither side ever does."""

    def __init__(self, function: bytes) -> None:
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # a traceback could quote a text
                env=ONE_THREAD | dict(os.environ),
                start_new_session=True,  # Ctrl-C goes to the parent, which decides what ends
            )
        except OSError as error:
            raise MedkeyError(f"cannot start a worker process: {error.strerror}") from None
        self._requests = cast("IO[bytes]", self._process.stdin)
        self._replies = cast("IO[bytes]", self._process.stdout)
        self._sender, self._receiver = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._submitted = self._answered = 0
        self._sender.submit(_send, self._requests, _pickle(function))

    def load(self) -> int:
        """How many batches the worker has yet to answer."""
        return self._submitted - self._answered

    def submit(self, batch: Batch) -> Future[list[Result]]:
        request = _pickle((batch.start, list(map(_sent_fields, batch.documents))))
        self._submitted += 1
        self._sender.submit(_send, self._requests, request)  # if it fails, so will the receiver
        return self._receiver.submit(self._receive, batch.documents)

    def close(self) -> None:
        self._process.kill()
        self._sender.shutdown(cancel_futures=True)
        self._receiver.shutdown(cancel_futures=True)
        self._process.wait()
        self._replies.close()
        with suppress(OSError):
            self._requests.close()

    def _receive(self, documents: list[Document]) -> list[Result]:
        try:
            reply = pickle.load(self._replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._process.kill()
            raise MedkeyError(
                f"a worker process died (exit status {self._process.wait()}); "
                "if memory ran out, use fewer jobs"
            ) from None
        self._answered += 1
        if isinstance(reply, MedkeyError):
            raise reply
        return [
            Result(tuple(starmap(Keyphrase, found)), language, method, document.id, error, document)
            for document, (found, language, method, error) in zip(documents, reply, strict=True)
        ]


def serve() -> None:
    """A worker's life: answer requests until the parent closes the pipe."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not land among the replies
    function = pickle.load(sys.stdin.buffer)
    run: Run | None = None
    with suppress(EOFError):
        while True:
            request = pickle.load(sys.stdin.buffer)
            reply: object
            try:
                run = run or pickle.loads(function)
                reply = _answer(run, *request)
            except MedkeyError as error:
                reply = error
            except Exception as fault:
                reply = MedkeyError(f"a worker process failed: {faults.describe(fault)}")
            _send(replies, pickle.dumps(reply))


def _answer(run: Run, start: int, texts: list[tuple[Any, ...]]) -> list[tuple[object, ...]]:
    documents = [Document(**dict(zip(_SENT, text, strict=True))) for text in texts]
    return [
        (list(map(_phrase_fields, result)), result.language, result.method, result.error)
        for result in run(Batch(start, documents))
    ]


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(message)
    pipe.flush()


def _pickle(value: object) -> bytes:
    try:
        return pickle.dumps(value)
    except (pickle.PicklingError, AttributeError, TypeError):
        raise UsageError("several jobs need settings and documents that can be pickled") from None
