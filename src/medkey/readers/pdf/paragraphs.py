"""Blocks cut into paragraphs and headings."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from medkey.readers import labels
from medkey.readers.pdf.layout import Block
from medkey.readers.pdf.lines import Line

_SENTENCE_END = re.compile(r"[.?!:][\"”’)\]]*(?: ?[\[(][\d,–\- ]+[\])])?$")
_SMALL_WORD = re.compile(r"(?<!\S)[a-z]{2}")


class Style(NamedTuple):
    font: str
    size: float


@dataclass(slots=True)
class Paragraph:
    """A paragraph or heading, or as much of one as lies in one column.

    Attributes:
        text: Its lines, joined by line breaks.
        is_open: Whether its last line is full, so that it may go on in another column.
    """

    text: str
    lines: list[Line]
    block: Block
    page: int
    style: Style
    words: int
    is_open: bool

    @property
    def is_prose(self) -> bool:
        """Whether it reads as sentences, as against names, addresses or numbers."""
        return self.words >= 12 and len(_SMALL_WORD.findall(self.text)) > 0.5 * self.words

    @property
    def is_cut(self) -> bool:
        """Whether a column's end may have cut it within a sentence."""
        return self.is_open and not _ends_sentence(self.text)

    def has_size(self, size: float) -> bool:
        return abs(self.style.size - size) <= 0.04 * size

    def is_heading(self, body: Style) -> bool:
        if len(self.lines) > 3 or self.words > 20 or self.block.is_cell or self.text[0].islower():
            return False
        stands_out = self.style.font != body.font or self.style.size > 1.05 * body.size
        is_alone = len(self.lines) == 1 and not self.is_open and self.words <= 6
        return (stands_out or is_alone or self.text.isupper()) and not self.text.endswith(".")


def paragraphs_of(block: Block, page: int) -> list[Paragraph]:
    groups = [[block.lines[0]]]
    for above, line in pairwise(block.lines):
        if _starts_paragraph(above, line, block):
            groups.append([])
        groups[-1].append(line)
    paragraphs = []
    for lines in groups:
        text = "\n".join(line.text for line in lines)
        is_open = len(lines[-1].text) > 25 and block.right - lines[-1].right < 6 * lines[-1].size
        style = _main_style(lines)
        paragraphs.append(Paragraph(text, lines, block, page, style, len(text.split()), is_open))
    return paragraphs


def body_style(paragraphs: list[Paragraph]) -> Style:
    """The font and size of most of the running text."""
    prose = [each for each in paragraphs if each.is_prose and not is_reference(each)]
    return _main_style([line for each in prose or paragraphs for line in each.lines])


def is_reference(paragraph: Paragraph) -> bool:
    """Whether it is thick with the initials, years and page ranges of cited works."""
    return 25 * len(labels.CITED_WORK.findall(paragraph.text.replace("\n", " "))) > paragraph.words


def _ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-30:]) is not None


def _main_style(lines: list[Line]) -> Style:
    letters: Counter[tuple[str, float]] = Counter()
    for line in lines:
        letters[line.font, round(line.size, 1)] += len(line.text)
    return Style(*letters.most_common(1)[0][0])


def _starts_paragraph(above: Line, line: Line, block: Block) -> bool:
    if labels.KEYWORDS.match(line.text) or labels.REFERENCES.match(above.text):
        return True
    if line.text[0].islower() and not above.text.endswith("."):
        return False
    is_finished = _ends_sentence(above.text)
    first_word = line.text.partition(" ")[0]
    room = block.right - above.right - 0.6 * line.size * (len(first_word) + 1)
    is_centred = abs(above.left + above.right - line.left - line.right) < line.size
    if room > (0 if is_finished else 3 * line.size) and (is_finished or not is_centred):
        return True
    changes_font = above.font != line.font and above.is_uniform and line.is_uniform
    is_indented = line.left - above.left > 0.5 * line.size
    if is_finished:
        return changes_font or is_indented or labels.BACK_MATTER.match(line.text) is not None
    return changes_font and block.right - above.right > line.size and not is_centred
