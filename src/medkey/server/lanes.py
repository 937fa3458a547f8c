"""Work off the event loop. Each kind has a thread of its own, so none waits behind another."""

import asyncio
import threading
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from medkey.documents import Document
from medkey.results import Result
from medkey.server.replies import reworded
from medkey.server.schemas import Choice, extractor_for

Value = TypeVar("Value")

_MOST_WARNINGS = 5
_thread = threading.local()


class Lane(ThreadPoolExecutor):
    """One thread. The guard bounds what can wait for it."""

    def __init__(self) -> None:
        super().__init__(1)

    def run(self, work: Callable[[], Value]) -> "asyncio.Future[Value]":
        """What `work` returns, once it has had its turn. Cancelling frees `work` at once."""
        held = [work]  # the executor keeps a cancelled call until its turn
        future = self.submit(lambda: held.pop()())
        future.add_done_callback(lambda _: held.clear())
        return asyncio.wrap_future(future)


class Gatherer:
    """Extracts the short texts that arrived meanwhile in one call, which costs far less a text."""

    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._waiting: defaultdict[Choice, dict[asyncio.Future[Result], Document]]
        self._waiting = defaultdict(dict)
        self._task: asyncio.Task[None] | None = None

    def extract(self, choice: Choice, document: Document) -> "asyncio.Future[Result]":
        """The document's Result. A request that is alone waits for no other."""
        future = asyncio.get_running_loop().create_future()
        self._waiting[choice][future] = document
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain())
        return future

    async def _drain(self) -> None:
        while self._waiting:
            choice = next(iter(self._waiting))
            await self._answer(choice, self._waiting.pop(choice))

    async def _answer(self, choice: Choice, group: dict[asyncio.Future[Result], Document]) -> None:
        """If the shared call fails, each text is tried alone, so that only the cause fails."""
        work = self._lane.run(partial(extract_all, choice, [*group.values()]))
        await asyncio.wait([work])
        error = work.exception()
        for place, (future, document) in enumerate(group.items()):
            if future.cancelled():
                continue
            if error is None:
                future.set_result(work.result()[place])
            elif len(group) == 1:
                future.set_exception(error)
            else:
                await self._answer(choice, {future: document})


def extract_all(choice: Choice, documents: list[Document]) -> list[Result]:
    """A Result for each document."""
    return list(extractor_for(choice).extract_many(documents))


@contextmanager
def warnings_diverted() -> Iterator[None]:
    """Send warnings to `noted` in place of the terminal, since they describe a user's file."""

    def note(message: Warning | str, *_: object, **__: object) -> None:
        notes = getattr(_thread, "notes", None)
        if isinstance(message, UserWarning | UnicodeWarning) and notes is not None:
            notes.append(reworded(str(message)))
            del notes[_MOST_WARNINGS:]

    with warnings.catch_warnings(action="always"):
        warnings.showwarning = note
        yield


@contextmanager
def noted() -> Iterator[list[str]]:
    """The first warnings that this thread gives within the block."""
    _thread.notes = []
    try:
        yield _thread.notes
    finally:
        _thread.notes = None
