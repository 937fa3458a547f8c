"""What every request passes first: who sent it, how big it is, and whether there is room."""

import asyncio
import re
from collections import Counter
from hashlib import sha256
from hmac import compare_digest
from itertools import count

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from medkey.server import settings as limits
from medkey.server.replies import refusal
from medkey.server.settings import FILES, LONG, SHORT, Queue, Settings, is_loopback

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
    b" base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
    b" require-trusted-types-for 'script'"
)
_HEADERS = (
    (b"content-security-policy", _POLICY),
    (b"cache-control", b"no-store"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
)
_HOST = re.compile(r"(?:\[(.+)\]|([^:]+))(?::\d+)?")
_PAGES = ("/", "/docs")
_UPLOADS = ("/v1/file", "/v1/read")
_SHED_EVERY = 16


class Guard:
    """ASGI middleware. It lets no exception out, since a traceback could quote a text."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._local = is_loopback(settings.host)
        self._key = settings.key and _digest(settings.key)
        self._held: Counter[Queue] = Counter()
        self._has_peers = settings.workers > 1
        self._answers = count(1)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started = False

        async def send_guarded(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started, message["headers"] = True, [*message["headers"], *_HEADERS]
            await send(message)

        try:
            headers = Headers(scope=scope)
            if self._local:
                _check_sender(scope, headers)
            is_api = scope["path"].startswith("/v1")
            if self._key and is_api:
                _check_key(headers, self._key)
            if scope["method"] == "POST" and is_api:
                await self._admit(scope, headers, receive, send_guarded)
            else:
                await self._app(scope, receive, send_guarded)
        except Exception as error:
            response = refusal(error)
            if not started:
                await response(scope, receive, send_guarded)

    async def _admit(self, scope: Scope, headers: Headers, receive: Receive, send: Send) -> None:
        """Hold a place from before the body is read until the answer is sent."""
        size = int(headers.get("content-length", 0))
        if scope["path"] in _UPLOADS:
            queue = FILES
        else:
            queue = LONG if size > SHORT.size or "transfer-encoding" in headers else SHORT
        _check_size(size, queue)
        if self._held[queue] >= queue.places:
            cause = f"the server is busy with {queue.places} {queue.name}; try again shortly"
            raise HTTPException(503, cause, {"Retry-After": "1"})
        self._held[queue] += 1
        try:
            waiting = [await _whole_body(receive, queue)]

            async def replay() -> Message:
                return waiting.pop() if waiting else await receive()

            async def answer(message: Message) -> None:
                if message["type"] == "http.response.start" and self._sheds(queue):
                    message["headers"] = [*message["headers"], (b"connection", b"close")]
                await send(message)

            await self._app(scope, replay, answer)
        finally:
            self._held[queue] -= 1

    def _sheds(self, queue: Queue) -> bool:
        """Whether to end a connection, so that a less busy worker may take the client's next.

        A connection stays with the process that accepted it, and one may accept a whole burst.
        """
        crowded = self._has_peers and self._held.total() > 1
        return crowded and (queue is not SHORT or next(self._answers) % _SHED_EVERY == 0)


def _check_sender(scope: Scope, headers: Headers) -> None:
    """Keep out other sites' pages, which a browser on this machine would let reach loopback."""
    host = headers.get("host", "")
    named = _HOST.fullmatch(host)
    if not named or not is_loopback(named[1] or named[2]):
        raise HTTPException(403, "the Host header must be localhost or a loopback address")
    own = f"http://{host}"
    foreign = headers.get("origin", own) != own
    foreign |= headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    is_link = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
    if foreign and not (is_link and scope["path"] in _PAGES):
        raise HTTPException(403, "requests from other sites are refused")


def _check_key(headers: Headers, wanted: bytes) -> None:
    scheme, _, key = headers.get("authorization", "").partition(" ")
    if not (compare_digest(_digest(key.strip()), wanted) and scheme.lower() == "bearer"):
        cause = "the API key is missing or wrong; send Authorization: Bearer KEY"
        raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})


def _digest(key: str) -> bytes:
    """Digests are compared, so that the time does not tell even the key's length."""
    return sha256(key.encode()).digest()


def _check_size(size: int, queue: Queue) -> None:
    if size > queue.size:
        raise HTTPException(413, f"the body is larger than the limit of {queue.size:,} bytes")


async def _whole_body(receive: Receive, queue: Queue) -> Message:
    body, more = bytearray(), True
    while more:
        try:
            async with asyncio.timeout(limits.PATIENCE):
                message = await receive()
        except TimeoutError:
            raise HTTPException(408, "the body stopped arriving", {"Connection": "close"}) from None
        if message["type"] != "http.request":
            raise HTTPException(400, "the body was cut short")
        body += message.get("body", b"")
        _check_size(len(body), queue)
        more = message.get("more_body", False)
    return {"type": "http.request", "body": bytes(body)}
