"""Runs joined into printed lines, without their superscript citations."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise, product
from statistics import median

from medkey.readers.pdf.runs import Run

_GRID = 6
_LIST_MARK = re.compile(r"[^\w\s]|\d{1,3}(?:\.\d+)*\.|\d+(?:\.\d+)+|[\[(]?\w{1,3}[\])]")
_NOTE_MARKS = re.compile(r"[\d\s,;*∗†‡§¶\[\]()–—−-]+")
_BEFORE_CITATION = re.compile(r"(?:[^\W\d]{3}|[A-Z]{2}|[^\W\d]-?\d+|\d{4}|[.,;:)\]%”’\"])$")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ud800-\uf8ff\ufeff\ufffd-\uffff]")
_UNNAMED_SYMBOL = re.compile(rf"(?<!\S){_UNPRINTABLE.pattern}(?!\S)")


@dataclass(slots=True)
class Line:
    """One column's worth of text on a baseline, with the font that most of it is set in.

    Attributes:
        order: The line's place in the file, which is often but not always its reading order.
        is_uniform: Whether nearly all of it is in that font, as a heading is.
    """

    text: str
    left: float
    right: float
    y: float
    size: float
    font: str
    order: int
    is_uniform: bool


def lines_of(runs: list[Run]) -> list[Line]:
    """Join the runs that follow each other closely along a baseline."""
    groups: list[list[Run]] = []
    for run in _visible(runs):
        if groups and _continues(groups[-1], run):
            groups[-1].append(run)
        else:
            groups.append([run])
    lines = (_line(group, order) for order, group in enumerate(groups))
    return _steadied([line for line in lines if line.text])


def _steadied(lines: list[Line]) -> list[Line]:
    """Give one size to lines whose sizes waver, as in a text layer that OCR added to a scan."""
    long = [line.size for line in lines if len(line.text) > 25]
    if len({round(size, 1) for size in long}) > 8:
        usual = median(long)
        for line in lines:
            if abs(line.size - usual) < 0.2 * usual:
                line.size = usual
    return lines


def _visible(runs: list[Run]) -> list[Run]:
    """Leave out white text that lies across other text: it is hidden, unlike that on a banner."""
    if not any(run.is_white for run in runs):
        return runs
    inked = {cell for run in runs if not run.is_white for cell in _cells(run)}
    visible = []
    follows_hidden = False
    for run in runs:
        is_hidden = run.is_white and not inked.isdisjoint(_cells(run))
        if not is_hidden:
            visible.append(replace(run, after_space=False) if follows_hidden else run)
        follows_hidden = is_hidden
    return visible


def _cells(run: Run) -> list[tuple[int, int]]:
    """The squares of a coarse grid that the run covers."""
    rows = range(int((run.y - 0.7 * run.size) // _GRID), int(run.y // _GRID) + 1)
    columns = range(int(run.left // _GRID), int(run.right // _GRID) + 1)
    return list(product(rows[:10], columns[:200]))


def _continues(group: list[Run], run: Run) -> bool:
    last = group[-1]
    size = max(last.size, run.size)
    if abs(run.y - last.y) > min(0.7 * size, 1.1 * min(last.size, run.size)):
        return False
    is_item = len(group) == 1 and _LIST_MARK.fullmatch(last.text) and run.text[0].isalpha()
    return -size < run.left - last.right < (3.5 if is_item else 1.0) * size


def _line(runs: list[Run], order: int) -> Line:
    main, is_uniform = runs[0], True
    if len(runs) > 1:
        letters: Counter[tuple[str, float]] = Counter()
        for run in runs:
            letters[run.font, run.size] += len(run.text)
        style, count = letters.most_common(1)[0]
        main = next(run for run in runs if (run.font, run.size) == style)
        is_uniform = count > 0.85 * letters.total()
    text = _text(runs, main)
    if not text.isprintable():
        text = _UNPRINTABLE.sub("", _UNNAMED_SYMBOL.sub("•", text))
    text = " ".join(text.split())
    left, right = runs[0].left, runs[-1].right
    return Line(text, left, right, main.y, main.size, main.font, order, is_uniform)


def _text(runs: list[Run], main: Run) -> str:
    text, raised = runs[0].text, ""
    for last, run in pairwise(runs):
        is_apart = run.after_space or run.left - last.right > 0.11 * max(run.size, main.size)
        piece = " " + run.text if is_apart else run.text
        if run.size < 0.9 * main.size and run.y < main.y - 0.15 * main.size:
            raised += piece
            continue
        if raised and not _is_citation(text, raised, piece):
            text += raised
        text, raised = text + piece, ""
    return text if raised and _is_citation(text, raised, "") else text + raised


def _is_citation(before: str, raised: str, after: str) -> bool:
    """Tell "in adults¹²" from an exponent, a charge or an isotope: m², 10⁶, Ca²⁺, ¹⁸F."""
    if not _NOTE_MARKS.fullmatch(raised) or raised.strip()[0] in "–—−-":
        return False
    if raised[0] == " " and after[:1].isalpha():
        return False
    return _BEFORE_CITATION.search(before[-8:]) is not None
