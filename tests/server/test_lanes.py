import asyncio
import threading
import weakref

from medkey.documents import Document
from medkey.errors import ModelError
from medkey.server import lanes


def test_cancelled_work_is_freed_while_the_lane_is_busy():
    async def is_freed(lane):
        def upload():
            pass

        watched, release = weakref.ref(upload), threading.Event()
        lane.run(release.wait)
        lane.run(upload).cancel()
        del upload
        await asyncio.sleep(0)
        freed = watched() is None
        release.set()
        return freed

    with lanes.Lane() as lane:
        assert asyncio.run(is_freed(lane))


def test_a_text_that_breaks_the_shared_call_fails_alone(monkeypatch):
    fault = ModelError("no model")

    def extract_all(_, documents):
        if any(each.body == "b" for each in documents):
            raise fault
        return [each.body for each in documents]

    async def outcomes(gatherer):
        asked = [gatherer.extract("choice", Document(body=body)) for body in "abc"]
        return await asyncio.gather(*asked, return_exceptions=True)

    monkeypatch.setattr(lanes, "extract_all", extract_all)
    with lanes.Lane() as lane:
        assert asyncio.run(outcomes(lanes.Gatherer(lane))) == ["a", fault, "c"]
