"""What a server is told when it starts, and its limits."""

import re
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple

from medkey.errors import UsageError

KEY_VARIABLE = "MEDKEY_API_KEY"
_SHORTEST_KEY = 16


class Queue(NamedTuple):
    """How many requests of a kind a process holds at once, and the bytes that each may have."""

    name: str
    places: int
    size: int


SHORT = Queue("short requests", 256, 20_000)
LONG = Queue("long requests", 16, 5_000_000)
FILES = Queue("files", 4, 50_000_000)

BATCH_DOCUMENTS = 1000
OUTPUT_BYTES = 200_000_000
PREVIEW_DOCUMENTS = 200
PATIENCE = 30.0
"""Seconds to wait for the next part of a body."""


@dataclass(frozen=True)
class Settings:
    """Where to listen, the key that requests must carry, the archive, and how many processes.

    Raises:
        UsageError: The key is weak, or is missing although other machines could connect.
    """

    host: str = "127.0.0.1"
    key: str | None = field(default=None, repr=False)
    index: Path | None = None
    workers: int = 1

    def __post_init__(self) -> None:
        if self.key is None and not is_loopback(self.host):
            raise UsageError(
                f"other machines can reach {self.host or 'every address'}, so it needs an API key:"
                f" set {KEY_VARIABLE}, or give --key-file"
            )
        if self.key is not None and not re.fullmatch(f"[!-~]{{{_SHORTEST_KEY},}}", self.key):
            raise UsageError(
                f"an API key needs at least {_SHORTEST_KEY} ASCII characters, and no spaces"
            )


def is_loopback(host: str) -> bool:
    """Whether a name or address can only mean this machine. No name is looked up."""
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False
