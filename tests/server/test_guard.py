import asyncio

import httpx
import pytest
from starlette.responses import Response

from medkey.server.guard import Guard
from medkey.server.settings import Settings


@pytest.mark.parametrize(
    ("workers", "clients", "sheds"), [(2, 32, True), (2, 1, False), (1, 32, False)]
)
def test_only_a_crowded_worker_with_peers_ends_some_connections(workers, clients, sheds):
    async def answers():
        together = asyncio.Barrier(clients)

        async def app(*call):
            await together.wait()
            await Response()(*call)

        transport = httpx.ASGITransport(Guard(app, Settings(workers=workers)))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            return await asyncio.gather(*(client.post("/v1/extract") for _ in range(32)))

    ended = sum(each.headers.get("connection") == "close" for each in asyncio.run(answers()))
    assert 0 < ended < 8 if sheds else ended == 0
