"""The routes under ``/v1``. Their docstrings are the API's documentation."""

from contextlib import AsyncExitStack
from pathlib import PurePath
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from starlette.exceptions import HTTPException

import medkey
from medkey import methods
from medkey.documents import Document
from medkey.errors import InputError
from medkey.server import schemas
from medkey.server.lanes import Gatherer, Lane, extract_all, noted
from medkey.server.replies import JSON, reply
from medkey.server.settings import FILES, SHORT, Settings
from medkey.server.uploads import Job
from medkey.writers import FORMATS
from medkey.writers.jsonl import json_line

_ORIGIN = "request"
_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": schemas.Error, "description": "The request is refused."},
    503: {"model": schemas.Error, "description": "The queue is full; try again."},
}
_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_FILE = {"requestBody": {"required": True, "content": _BYTES}}
_CONVERTED: dict[int | str, dict[str, Any]] = {
    200: {"description": "The results.", "content": {kind.media: {} for kind in FORMATS.values()}}
}


def routes(settings: Settings, cleanup: AsyncExitStack) -> APIRouter:
    """The routes, whose threads end with `cleanup`."""
    router = APIRouter(prefix="/v1", responses=_ERRORS)
    archive = None if settings.index is None else medkey.Archive(settings.index)
    short, long, files, questions = lanes = [Lane() for _ in range(4)]
    for lane in lanes:
        cleanup.callback(lane.shutdown, wait=False, cancel_futures=True)
    gatherer = Gatherer(short)

    def lane_for(documents: list[Document]) -> Lane:
        return short if sum(len(each.text) for each in documents) <= SHORT.size else long

    @router.post("/extract", response_model=schemas.Result)
    async def extract(body: schemas.Extraction) -> Response:
        """The keyphrases of one text, as `medkey extract --format jsonl` writes them."""
        document = body.document(_ORIGIN)
        if lane_for([document]) is short:
            result = await gatherer.extract(body.choice, document)
        else:
            [result] = await long.run(lambda: extract_all(body.choice, [document]))
        if result.error is not None:
            raise InputError(result.error.removeprefix(f"{_ORIGIN}: "))
        return reply(result.to_dict())

    @router.post("/batch", response_model=schemas.Results)
    async def batch(body: schemas.Batch) -> Response:
        """The keyphrases of many texts. One that fails has an `error`, and the rest go on."""
        documents = [each.document(f"documents.{at}") for at, each in enumerate(body.documents)]

        def answer() -> Response:
            # One at a time, or the garbage collector would walk all their dicts again and again.
            lines = [json_line(result.to_dict()) for result in extract_all(body.choice, documents)]
            return Response(b'{"results": [\n%s]}\n' % b",".join(lines), media_type=JSON)

        return await lane_for(documents).run(answer)

    @router.post("/file", response_class=Response, responses=_CONVERTED, openapi_extra=_FILE)
    async def file(request: Request, wanted: Annotated[schemas.Conversion, Query()]) -> Response:
        """The keyphrases of every record of a file, which is sent as the body.

        The header `Medkey-Summary` counts the records that are done, empty and failed, and lists
        warnings. With `progress`, the answer is JSON Lines: `records` so far, then pieces of the
        file in Base64 as `data`, and last `summary` or `error`.
        """
        return await Job(request, files).convert(wanted)

    @router.post("/read", response_model=schemas.Preview, openapi_extra=_FILE)
    async def read(request: Request, upload: Annotated[schemas.Upload, Query()]) -> Response:
        """The text of the first records of a file, which is sent as the body."""
        return await Job(request, files).preview(upload)

    @router.post("/query", response_model=schemas.Query)
    async def query(body: schemas.QueryRequest) -> Response:
        """A patient's question as a query for PubMed or Lucene."""

        def answer() -> Response:
            with noted() as notes:
                built = medkey.build_query(body.question, body.syntax, body.language)
            return reply({"query": built, "warnings": notes})

        return await questions.run(answer)

    @router.post("/search", response_model=schemas.Hits)
    async def search(body: schemas.SearchRequest) -> Response:
        """The archive's records that suit a question best. The server needs `--index`."""
        if archive is None:
            raise HTTPException(404, "there is no archive; start the server with --index DIR")

        def answer() -> Response:
            hits = [
                {"rank": rank, **hit.to_dict(), "text": hit.document.text}
                | {"source": PurePath(hit.source).name}
                for rank, hit in enumerate(
                    archive.search(body.question, body.top, body.language), 1
                )
            ]
            return reply({"hits": hits})

        return await questions.run(answer)

    @router.get("/methods", response_model=schemas.Methods, name="methods")
    async def list_methods() -> Response:
        """The methods with their languages, and what else this server offers."""
        listed = [
            {
                "name": name,
                "kind": "ranker" if name in methods.RANKERS else "tagger",
                "languages": methods.languages(name),
            }
            for name in methods.METHODS
        ]
        return reply({"methods": listed, "search": archive is not None, "file_bytes": FILES.size})

    return router
