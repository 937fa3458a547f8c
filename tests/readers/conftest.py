import io
import zipfile

import pytest

import medkey
from medkey.readers import Columns, read_stream


@pytest.fixture
def save(tmp_path):
    def save(name, data):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
        return path

    return save


@pytest.fixture(scope="session")
def read():
    """The Documents of a file with this name and content."""

    def read(name, content, text_column=None, id_column=None) -> list[medkey.Document]:
        stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
        return list(read_stream(stream, name, name, Columns.of(text_column, id_column)))

    return read


@pytest.fixture(scope="session")
def pack():
    """A zip archive of these parts."""

    def pack(parts):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in parts.items():
                archive.writestr(name, content)
        return data.getvalue()

    return pack
