from pathlib import Path

import httpx
import pytest

import medkey


@pytest.fixture(scope="session")
def url(serving, tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    medkey.Archive(folder).add(medkey.read(Path(__file__).parents[2] / "examples/posts.jsonl"))
    with serving("--index", folder) as address:
        yield address


@pytest.fixture(scope="session")
def locked(serving, tmp_path_factory):
    """The address and the key of a server with two workers."""
    file = tmp_path_factory.mktemp("key") / "key.txt"
    file.write_text("a-key-for-the-tests\n")
    with serving("--key-file", file, "--workers", 2) as address:
        yield address, file.read_text().strip()


@pytest.fixture(scope="session")
def strict(serving):
    """A client of a server with little patience, and little room for results."""
    setup = "from medkey.server import settings as s; s.PATIENCE, s.OUTPUT_BYTES = 0.5, 50"
    with (
        serving(setup=setup) as address,
        httpx.Client(base_url=address, timeout=60, trust_env=False) as opened,
    ):
        yield opened


@pytest.fixture
def client(url):
    with httpx.Client(base_url=url, timeout=60, trust_env=False) as opened:
        yield opened
