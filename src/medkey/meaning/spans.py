"""The occurrences of phrases that become one entry."""

from collections.abc import Iterable

from medkey.documents import Span


def united(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The spans in order, less each that overlaps an earlier or a longer one."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not kept or span[0] >= kept[-1][1]:
            kept.append(span)
    return tuple(kept)
