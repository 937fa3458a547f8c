"""JSON Lines: one object for each Result, in UTF-8."""

import json
import re
from collections.abc import Iterable
from typing import BinaryIO

from medkey.results import Result

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode

_UNSAFE = re.compile("[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
"""What JSON allows bare, but a terminal obeys, a reader takes for a line's end, or UTF-8 lacks."""


def write_jsonl(results: Iterable[Result], stream: BinaryIO) -> None:
    """Write a line for each Result, failed ones included."""
    for result in results:
        stream.write(json_line(result.to_dict()))


def json_line(record: object) -> bytes:
    """One line of JSON that is safe to show."""
    line = _encode(record)
    if not line.isprintable():
        line = _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
    return f"{line}\n".encode()
