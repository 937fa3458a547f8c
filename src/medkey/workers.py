"""An ordered, bounded map over worker processes.

Each worker is a fresh interpreter that exchanges pickles with its parent over a pair of pipes.
Unlike the workers of `multiprocessing` it never imports the caller's main module, so a notebook,
a script with no ``__main__`` guard and a daemon process can all use it.
"""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from operator import attrgetter
from queue import SimpleQueue
from typing import IO, Any, TypeVar, cast

from medkey import faults
from medkey.errors import MedkeyError, UsageError
from medkey.results import Keyphrase
from medkey.threads import ONE_THREAD

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

TASKS_PER_WORKER = 2
"""One at work and one waiting, so that no worker idles while the caller uses an outcome."""

_START = "import sys; sys.path[:] = sys.argv[1:]; from medkey.workers import serve; serve()"

_phrase_fields = attrgetter(*Keyphrase.__match_args__)


def map_in_order(
    function: Callable[[Task], Outcome], tasks: Iterator[Task], jobs: int
) -> Generator[Outcome, None, None]:
    """`function` of each task, computed by up to `jobs` processes that end with the generator.

    If `tasks` raises, the outcomes of the tasks already taken come out first.

    Raises:
        MedkeyError: A worker died, or `function` failed.
    """
    pickled = _pickle(function)
    idle: SimpleQueue[_Worker] = SimpleQueue()
    pending: deque[Future[Outcome]] = deque()

    def run(task: Task) -> Outcome:
        worker = idle.get()
        try:
            return cast("Outcome", worker.call(pickled, task))
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(jobs)
    workers: list[_Worker] = []
    failure = None
    try:
        while True:
            try:
                task = next(tasks)
            except StopIteration:
                break
            except Exception as error:
                failure = error
                break
            if len(workers) < jobs:
                workers.append(_Worker())
                idle.put(workers[-1])
            pending.append(threads.submit(run, task))
            while pending and (len(pending) >= jobs * TASKS_PER_WORKER or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for worker in workers:
            worker.kill()
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.close()
    if failure is not None:
        raise failure


class _Worker:
    """The parent's end of one process, which has at most one task at a time."""

    def __init__(self) -> None:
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
        self._has_function = False

    def call(self, function: bytes, task: object) -> object:
        request = _pickle(task)
        try:
            _send(self._requests, (None if self._has_function else function, request))
            self._has_function = True
            outcome, error = pickle.load(self._replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.kill()
            raise MedkeyError(
                f"a worker process died (exit status {self._process.wait()}); "
                "if memory ran out, use fewer jobs"
            ) from None
        if error is not None:
            raise error
        return outcome

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self._process.wait()
        self._replies.close()
        with suppress(OSError):
            self._requests.close()


def serve() -> None:
    """A worker's life: answer requests until the parent closes the pipe."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not land among the replies
    function: Any = None
    with suppress(EOFError):
        while True:
            pickled, task = pickle.load(sys.stdin.buffer)
            reply: tuple[object, MedkeyError | None]
            try:
                function = function or pickle.loads(pickled)
                reply = function(pickle.loads(task)), None
            except MedkeyError as error:
                reply = None, error
            except Exception as fault:
                reply = None, MedkeyError(f"a worker process failed: {faults.describe(fault)}")
            _send(replies, reply)


def _send(pipe: IO[bytes], message: object) -> None:
    pickler = pickle.Pickler(pipe)
    # A frozen dataclass's own pickling inspects its fields anew for every instance.
    pickler.dispatch_table = {Keyphrase: lambda phrase: (Keyphrase, _phrase_fields(phrase))}
    pickler.dump(message)
    pipe.flush()


def _pickle(value: object) -> bytes:
    try:
        return pickle.dumps(value)
    except (pickle.PicklingError, AttributeError, TypeError):
        raise UsageError("several jobs need settings and documents that can be pickled") from None
