"""An uploaded file, held in memory: a look at its records, or its results in another format."""

import asyncio
import json
import re
from base64 import b64encode
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import asdict
from io import BytesIO
from itertools import chain
from typing import TYPE_CHECKING, Any

from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from starlette.exceptions import HTTPException

from medkey import readers, writers
from medkey.documents import Document
from medkey.errors import InputError
from medkey.readers.formats import FORMATS
from medkey.results import Result
from medkey.server import settings
from medkey.server.lanes import Lane, noted
from medkey.server.replies import explain, reply
from medkey.server.schemas import Conversion, Upload, extractor_for
from medkey.writers.jsonl import json_line
from medkey.writers.tally import Tally

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_EXTENSIONS = tuple(extension for kind in FORMATS for extension in kind.extensions.split())
_PAUSE = 0.2
_PIECE_BYTES = 300_000


class _Output(BytesIO):
    """A small gzip file can hold any number of records, so the results have a limit too."""

    def write(self, data: "ReadableBuffer", /) -> int:
        if self.tell() + memoryview(data).nbytes > settings.OUTPUT_BYTES:
            limit = f"the results pass the limit of {settings.OUTPUT_BYTES:,} bytes"
            raise HTTPException(413, f"{limit}; split the file, or use medkey extract")
        return super().write(data)


class Job:
    """The work on one file. It stops at the next record once nobody waits for it."""

    def __init__(self, request: Request, lane: Lane) -> None:
        self._request, self._lane = request, lane
        self._tally = Tally()
        self._abandoned = False

    async def preview(self, upload: Upload) -> Response:
        """The file's first records, and their number."""
        content = await self._content()
        return await self._outcome(self._lane.run(lambda: self._list(content, upload)))

    async def convert(self, wanted: Conversion) -> Response:
        """The results as a file; or lines of progress that end with that file."""
        content = await self._content()
        work = self._lane.run(lambda: self._write(content, wanted))
        if wanted.progress:
            return StreamingResponse(self._events(work), media_type=writers.FORMATS["jsonl"].media)
        return await self._outcome(work)

    async def _content(self) -> bytes:
        if self._request.headers.get("content-type", "").lower().startswith("multipart/"):
            raise HTTPException(415, "send the file itself as the body: curl --data-binary @FILE")
        if not (content := await self._request.body()):
            raise InputError("the file is empty")
        return content

    async def _outcome(self, work: "asyncio.Future[Response]") -> Response:
        try:
            while not await _ends_soon(work):
                if await self._request.is_disconnected():
                    raise HTTPException(400, "the client has left")
            return work.result()
        finally:
            self._abandon(work)

    async def _events(self, work: "asyncio.Future[Response]") -> AsyncIterator[bytes]:
        try:
            while not await _ends_soon(work):
                yield json_line({"records": self._tally.total})
            finished = work.result()
            for at in range(0, len(finished.body), _PIECE_BYTES):
                yield json_line({"data": b64encode(finished.body[at : at + _PIECE_BYTES]).decode()})
            yield json_line({"summary": json.loads(finished.headers["medkey-summary"])})
        except Exception as error:
            yield json_line({"error": explain(error)[1]})
        finally:
            self._abandon(work)

    def _abandon(self, work: "asyncio.Future[Response]") -> None:
        self._abandoned = True
        work.cancel()

    def _documents(self, content: bytes, upload: Upload) -> Iterator[Document]:
        """The records. Messages call the file "upload", as its name may be a patient's."""
        label = re.split(r"[/\\]", upload.name)[-1]
        plain = label.lower().removesuffix(".gz")
        name = "upload" + next(filter(plain.endswith, _EXTENSIONS), "")
        columns = readers.Columns.of(upload.text_column, upload.id_column)
        documents = readers.read_stream(BytesIO(content), name, label or name, columns)
        if (first := next(documents, None)) is None:
            raise InputError("the file has no records")
        for document in chain([first], readers.keep_going(documents, name, label or name)):
            if self._abandoned:
                raise InputError("the client has left")
            yield document

    def _list(self, content: bytes, upload: Upload) -> Response:
        shown: list[dict[str, Any]] = []
        room, total = settings.LONG.size, 0
        with noted() as notes:
            for total, document in enumerate(self._documents(content, upload), 1):
                if total <= settings.PREVIEW_DOCUMENTS and room > 0:
                    shown.append(_record(document))
                    room -= len(document.text)
        return reply({"documents": shown, "total": total, "warnings": notes})

    def _write(self, content: bytes, wanted: Conversion) -> Response:
        write, output = writers.writer_for(wanted.format, None, wanted.per_keyphrase), _Output()
        with noted() as notes:
            results = extractor_for(wanted.choice).extract_many(self._documents(content, wanted))
            write(self._counted(results), output)
        kind = writers.FORMATS[wanted.format]
        extension = kind.extensions[0] or ".txt"
        headers = {
            "Content-Disposition": f'attachment; filename="keyphrases{extension}"',
            "Medkey-Summary": json.dumps(asdict(self._tally) | {"warnings": notes}),
        }
        return Response(output.getvalue(), 200, headers, kind.media)

    def _counted(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            self._tally.add(result)
            yield result


async def _ends_soon(work: "asyncio.Future[Response]") -> bool:
    await asyncio.wait([work], timeout=_PAUSE)
    return work.done()


def _record(document: Document) -> dict[str, Any]:
    parts = {"title": document.title, "abstract": document.abstract, "text": document.body}
    error = document.error
    if len(document.text) > settings.LONG.size:
        parts, error = (
            dict.fromkeys(parts, ""),
            "the text is too long to show; download the results",
        )
    return {"id": document.id, **parts, "error": error}
