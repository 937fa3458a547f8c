"""Hits as a table, as JSON Lines, and as a TREC run."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING
from urllib.parse import quote

from medkey.errors import UsageError
from medkey.writers.jsonl import json_line
from medkey.writers.terminal import printable

if TYPE_CHECKING:
    from medkey.search.hits import Hit

Formatter = Callable[[str | None, Sequence["Hit"]], bytes]
"""Takes a question's id, if it has one, and its hits."""

_SPACE = re.compile(r"\s")


def formatter_for(name: str) -> Formatter:
    """The function that writes a format."""
    formats: dict[str, Formatter] = {"table": _table, "jsonl": _jsonl, "trec": _trec}
    if name not in formats:
        raise UsageError(f"unknown format {name!r}; choose {', '.join(formats)}")
    return formats[name]


def _table(question: str | None, hits: Sequence["Hit"]) -> bytes:
    lines = [] if question is None else [f"{question}:"]
    for rank, hit in enumerate(hits, 1):
        lines += [f"{rank:>2}. {hit.id}  {hit.score:.2f}  {hit.source}", f"    {hit.snippet}"]
        if hit.keyphrases:
            lines.append(f"    matched: {'; '.join(hit.keyphrases)}")
    return "".join(f"{printable(line.rstrip())}\n" for line in lines).encode()


def _jsonl(question: str | None, hits: Sequence["Hit"]) -> bytes:
    asked = {} if question is None else {"query": question}
    return b"".join(json_line(asked | {"rank": n} | hit.to_dict()) for n, hit in enumerate(hits, 1))


def _trec(question: str | None, hits: Sequence["Hit"]) -> bytes:
    """A run may name an id once for each question."""
    scores: dict[str, float] = {}
    for hit in hits:
        scores.setdefault(_token(hit.id), hit.score)
    return "".join(
        f"{_token(question or '1')} Q0 {name} {rank} {score:.4f} medkey\n"
        for rank, (name, score) in enumerate(scores.items(), 1)
    ).encode()


def _token(identifier: str) -> str:
    """Spaces part the columns, so those of an id are written as in a URL."""
    return printable(_SPACE.sub(lambda space: quote(space[0]), identifier))
