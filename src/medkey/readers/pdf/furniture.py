"""Running heads, footers, page numbers and line numbers, known by place and by repeating."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from medkey.readers.pdf.lines import Line

_MARGIN = 0.15
"""The share of a page's height, at its top and at its foot, in which furniture can stand."""

_EDGE_ROWS = 4
_NOT_LETTERS = re.compile(r"[\W\d]+")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d{1,5}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?\W*", re.I)


def without_furniture(pages: Sequence[list[Line]], heights: Sequence[float]) -> list[list[Line]]:
    """Leave out the lines that belong to no page's text."""
    edges = [list(_edge_lines(*page)) for page in zip(pages, heights, strict=True)]
    seen: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
    for number, lines in enumerate(edges):
        for line in lines:
            seen[_wording(line)].add(number)

    def is_furniture(line: Line) -> bool:
        is_repeated = len(seen[_wording(line)]) >= (2 if len(pages) <= 6 else 3)
        return is_repeated or _PAGE_NUMBER.fullmatch(line.text) is not None

    kept = []
    for lines, edge in zip(pages, edges, strict=True):
        furniture = {line.order for line in edge if is_furniture(line)}
        kept.append(
            [each for each in lines if not (each.order in furniture or each.text.isdigit())]
        )
    return kept


def _wording(line: Line) -> tuple[str, int]:
    """What stays the same from page to page. The size tells a title from a head that echoes it."""
    return _NOT_LETTERS.sub("", line.text).lower(), round(line.size)


def _edge_lines(lines: list[Line], height: float) -> Iterator[Line]:
    """The lines in the top and bottom margins that white space sets apart from the others."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.y):
        if rows and line.y - rows[-1][0].y < 0.4 * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    if not rows:
        return
    size = median(line.size for line in lines)
    steps = [below[0].y - above[0].y for above, below in pairwise(rows)]
    apart = max(1.6 * size, 1.25 * (median(steps) if len(steps) > 6 else 2 * size))
    for ordered, gaps in ((rows, steps), (rows[::-1], steps[::-1])):
        depth = 0
        for index, (row, gap) in enumerate(
            zip(ordered[:_EDGE_ROWS], [*gaps, height], strict=False)
        ):
            if _MARGIN * height < row[0].y < (1 - _MARGIN) * height:
                break
            if gap > apart:
                depth = index + 1
        for row in ordered[:depth]:
            yield from row
