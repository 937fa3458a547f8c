"""The application: the API and the page, behind the guard."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

import medkey
from medkey.server import api, schemas
from medkey.server.guard import Guard
from medkey.server.lanes import warnings_diverted
from medkey.server.replies import refusal, reply
from medkey.server.settings import Settings

_MEDIA = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_ADDRESSES = {"index.html": "/", "docs.html": "/docs"}


def create_app(settings: Settings) -> FastAPI:
    """An ASGI application. It records no telemetry, whatever the environment asks for."""
    cleanup = AsyncExitStack()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with cleanup:
            with warnings_diverted():
                yield

    app = FastAPI(
        title="medkey",
        version=medkey.__version__,
        description="Keyphrases of medical text in English and Indonesian.",
        docs_url=None,  # FastAPI's own pages load their scripts from another host
        redoc_url=None,
        redirect_slashes=False,
        lifespan=lifespan,
        exception_handlers={HTTPException: _refuse, RequestValidationError: _refuse},
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.add_middleware(Guard, settings=settings)
    app.include_router(api.routes(settings, cleanup))

    @app.get("/health", response_model=schemas.Health)
    async def health() -> Response:
        """Whether the server is up. It needs no key, and waits for no other request."""
        return reply({"status": "ok"})

    for file in Path(__file__).with_name("static").iterdir():
        if file.suffix in _MEDIA:
            _add_file(app, file)
    if settings.key:
        _declare_key(app.openapi())
    return app


async def _refuse(_: Request, error: Exception) -> Response:
    return refusal(error)


def _add_file(app: FastAPI, file: Path) -> None:
    """Each file has a route of its own, so no part of a request is ever used as a path."""
    content = file.read_bytes()

    async def send(_: Request) -> Response:
        return Response(content, media_type=_MEDIA[file.suffix])

    app.add_route(_ADDRESSES.get(file.name, f"/static/{file.name}"), send, include_in_schema=False)


def _declare_key(document: dict[str, Any]) -> None:
    document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{"key": []}]
    document["paths"]["/health"]["get"]["security"] = []
