"""A text as HTML, with its keyphrases marked. Nothing else is added, and nothing is taken away."""

import html
from collections.abc import Iterable
from heapq import heapify, heappop, heappush

Mark = tuple[int, int, str]
"""The start, the end, and the opening ``<mark>`` tag."""


def escape(text: str) -> str:
    """`text` for an element or a quoted attribute. A parser would change a bare carriage return."""
    return html.escape(text).replace("\r", "&#13;")


def marked(text: str, marks: Iterable[Mark], start: int = 0, end: int | None = None) -> str:
    """``text[start:end]``, marked. Marks nest, and one that crosses another's end is cut in two."""
    end = len(text) if end is None else end
    waiting = [(max(first, start), -min(last, end), tag) for first, last, tag in marks]
    heapify(waiting)
    parts: list[str] = []
    open_ends: list[int] = []
    at = start
    while waiting or open_ends:
        if open_ends and not (waiting and waiting[0][0] < open_ends[-1]):
            parts += escape(text[at : open_ends[-1]]), "</mark>"
            at = open_ends.pop()
            continue
        first, negative, tag = heappop(waiting)
        last = -negative
        if first >= last:
            continue
        if open_ends and last > open_ends[-1]:
            last = open_ends[-1]
            heappush(waiting, (last, negative, tag))
        parts += escape(text[at:first]), tag
        at = first
        open_ends.append(last)
    return "".join(parts) + escape(text[at:end])
