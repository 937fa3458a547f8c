"""The zip archives that hold spreadsheets and Word documents."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from medkey.documents import Document
from medkey.errors import InputError
from medkey.readers.columns import USUAL, Columns

MAX_PACKED = 200_000_000
MAX_WORKBOOK = 500_000_000
MAX_MANUSCRIPT = 100_000_000
"""Limits in bytes: for the file, and for the parts of each kind that are unpacked."""

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def read_office(stream: BinaryIO, name: str, columns: Columns = USUAL) -> Iterator[Document]:
    """The documents of an XLSX or DOCX file, whichever the content is."""
    data = stream.read(MAX_PACKED + 1)
    if len(data) > MAX_PACKED:
        raise InputError(f"{name}: the file is larger than the limit of {MAX_PACKED // 10**6} MB")
    if data.startswith(_COMPOUND_FILE):
        raise InputError(f"{name}: locked, or of an old format; save it as plain XLSX or DOCX")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        names = archive.namelist()
        if is_workbook := "xl/workbook.xml" in names:
            wanted = [part for part in names if part.endswith((".xml", ".rels"))]
        else:
            wanted = [p for p in names if p.startswith(("word/document", "word/styles."))]
        limit = MAX_WORKBOOK if is_workbook else MAX_MANUSCRIPT
        if sum(archive.getinfo(part).file_size for part in wanted) > limit:
            raise unpacks_too_far(name, limit)
        parts = {part: _unpacked(archive, part) for part in wanted}
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        RuntimeError,
        ValueError,
    ):
        raise InputError(f"{name}: not an XLSX or DOCX file, or damaged or locked") from None
    if is_workbook:
        from medkey.readers.xlsx import documents_of

        yield from documents_of(parts, name, columns)
    elif main := next((part for part in parts if part.startswith("word/document")), None):
        from medkey.readers.docx import document_of

        yield document_of(parts[main], parts.get("word/styles.xml", b""), name)
    else:
        raise InputError(f"{name}: an archive, but not XLSX or DOCX; unpack it first")


def unpacks_too_far(name: str, limit: int) -> InputError:
    return InputError(f"{name}: the file unpacks to more than the limit of {limit // 10**6} MB")


def _unpacked(archive: zipfile.ZipFile, part: str) -> bytes:
    """No more than the size that the archive declares, even where that is a lie."""
    info = archive.getinfo(part)
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError
    with archive.open(info) as file:
        return file.read(info.file_size)
