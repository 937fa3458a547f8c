"""A page's lines gathered into blocks, and the blocks put in reading order."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from medkey.readers.pdf.lines import Line

_MAX_DEPTH = 30
_MAX_OPEN_BLOCKS = 40
"""Both keep the time linear on a page with thousands of scattered labels."""


@dataclass(slots=True)
class Block:
    """Lines of one size that stand under each other in a column."""

    lines: list[Line]
    left: float
    right: float
    is_cell: bool = False

    @property
    def top(self) -> float:
        return self.lines[0].y - 0.7 * self.lines[0].size

    @property
    def bottom(self) -> float:
        return self.lines[-1].y


def blocks_in_order(lines: list[Line]) -> list[Block]:
    """Columns from left to right, between whatever spans them."""
    blocks = _blocks(_with_drop_capitals(lines))
    _mark_cells(blocks)
    return _ordered(blocks, _MAX_DEPTH)


def _with_drop_capitals(lines: list[Line]) -> list[Line]:
    """Give a large initial back to the first word of the lines that it stands beside."""
    initials = set()
    for line, following in pairwise(lines):
        if (
            len(line.text) == 1
            and line.text.isupper()
            and line.size > 1.8 * following.size
            and -following.size < following.left - line.right < following.size
            and 0 < line.y - following.y < line.size
        ):
            following.text, following.left = line.text + following.text, line.left
            initials.add(line.order)
    return [line for line in lines if line.order not in initials]


def _blocks(lines: list[Line]) -> list[Block]:
    reach = _reach(lines)
    blocks: list[Block] = []
    open_blocks: list[Block] = []
    for line in sorted(lines, key=lambda line: (round(line.y), line.left)):
        for index in range(len(open_blocks) - 1, -1, -1):
            block = open_blocks[index]
            if line.left < block.right and block.left < line.right:
                if _take(block, line, reach):
                    del open_blocks[index]
                    break
                if line.y - block.bottom > 0.5 * line.size:
                    del open_blocks[index]
        else:
            block = Block([line], line.left, line.right)
            blocks.append(block)
        open_blocks.append(block)
        del open_blocks[:-_MAX_OPEN_BLOCKS]
    return blocks


def _reach(lines: list[Line]) -> float:
    """How far below a line, in ems, the next line of its block may lie: more if double-spaced."""
    steps = [
        (below.y - above.y) / above.size
        for above, below in pairwise(line for line in lines if len(line.text) > 25)
        if len(above.text) > 45 and 0.8 < (below.y - above.y) / above.size < 3
    ]
    return max(1.55, 1.2 * median(steps)) if steps else 1.55


def _take(block: Block, line: Line, reach: float) -> bool:
    """Add the line to the block if it belongs there."""
    last = block.lines[-1]
    if abs(line.size - last.size) > 0.06 * line.size:
        return False
    step = (line.y - last.y) / line.size
    if step < 0.5:  # the rest of a loosely justified line
        if line.order != last.order + 1 or not 0 < line.left - last.right < 4 * line.size:
            return False
        last.text, last.right, last.order = f"{last.text} {line.text}", line.right, line.order
    elif step <= reach:
        block.lines.append(line)
    else:
        return False
    block.left, block.right = min(block.left, line.left), max(block.right, line.right)
    return True


def _mark_cells(blocks: list[Block]) -> None:
    """Mark the narrow blocks that share a row with other narrow blocks, as a table's cells do."""
    rows: dict[int, list[Block]] = {}
    for block in blocks:
        if max(len(line.text) for line in block.lines) < 30:
            for line in block.lines:
                rows.setdefault(round(line.y), []).append(block)
    for block in blocks:
        beside = sum(
            sum(other is not block for other in rows.get(round(line.y), ())[:3])
            for line in block.lines
        )
        is_narrow = median(len(line.text) for line in block.lines) < 30
        block.is_cell = beside >= (2 if len(block.lines) < 3 or not is_narrow else 1) * len(
            block.lines
        )


def _ordered(blocks: list[Block], depth: int) -> list[Block]:
    if len(blocks) > 1 and depth:
        parts = _columns(blocks)
        if len(parts) == 1:
            parts = _bands(blocks)
        if len(parts) > 1:
            return [block for part in parts for block in _ordered(part, depth - 1)]
    return sorted(blocks, key=lambda block: block.lines[0].order)


def _columns(blocks: list[Block]) -> list[list[Block]]:
    """Split at each gutter that runs the whole height of the blocks."""
    return _apart(blocks, lambda block: (block.left, block.right))


def _apart(
    blocks: list[Block], extent: Callable[[Block], tuple[float, float]]
) -> list[list[Block]]:
    """The blocks in order along one axis, split wherever none of them covers it."""
    groups: list[list[Block]] = []
    edge = float("-inf")
    for block in sorted(blocks, key=lambda block: extent(block)[0]):
        start, end = extent(block)
        if start > edge or not groups:
            groups.append([])
        groups[-1].append(block)
        edge = max(edge, end)
    return groups


def _bands(blocks: list[Block]) -> list[list[Block]]:
    """Split at gaps that run the whole width, but not where columns go on below the gap."""
    strips = _apart(blocks, lambda block: (block.top, block.bottom))
    bands = [strips[0]]
    for above, strip in pairwise(strips):
        recent = bands[-1][-_MAX_OPEN_BLOCKS:]
        if len(_columns(recent)) > 1 and len(_columns(recent + strip)) > 1:
            bands[-1] += strip
        elif len(bands[-1]) > 1 and _is_heading_of(above, strip):
            bands.append([bands[-1].pop()])
            bands.append(strip)
        else:
            bands.append(strip)
    return bands


def _is_heading_of(above: list[Block], strip: list[Block]) -> bool:
    """Whether a lone line at the foot of a column belongs to what starts right below it."""
    line = above[0].lines[0]
    return len(above) == len(above[0].lines) == 1 and strip[0].top - line.y < 2 * line.size
