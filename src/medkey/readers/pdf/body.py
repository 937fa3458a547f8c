"""The body of a document, without notes, captions, tables, references and back matter."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from medkey.readers import labels
from medkey.readers.pdf.paragraphs import Paragraph, Style, is_reference

_YEAR = re.compile(r"\b(?:19|20)\d\d")
_BACK_SECTION_WORDS = 250
"""A section under a heading such as "Funding" is left out for no longer than this."""


def body_of(paragraphs: list[Paragraph], style: Style, has_abstract: bool) -> list[str]:
    """The text of each heading and paragraph, joined again where a column or page cut it.

    Only an article, which has an abstract or a reference list, is thinned any further: in other
    documents small print and tables may be all there is.
    """
    kept = list(_without_references(paragraphs, style))
    if has_abstract or len(kept) < len(paragraphs):
        kept = list(_without_asides(list(_without_back_matter(kept, style)), style))
    return _rejoined(kept, style)


def _without_references(paragraphs: list[Paragraph], style: Style) -> Iterator[Paragraph]:
    """Leave out each list of cited works; what follows one, such as a chapter, stays."""
    start = None
    for index, paragraph in enumerate(paragraphs):
        if labels.REFERENCES.match(paragraph.text):
            if any(map(_is_entry, paragraphs[index + 1 : index + 7])):
                start = index
        elif start is not None and _resumes(paragraph, style):
            start, heading = None, paragraphs[index - 1]
            if heading.is_heading(style) and not labels.REFERENCES.match(heading.text):
                yield heading
        if start is None:
            yield paragraph


def _is_entry(paragraph: Paragraph) -> bool:
    return labels.NUMBERED_WORK.match(paragraph.text) is not None or is_reference(paragraph)


def _resumes(paragraph: Paragraph, style: Style) -> bool:
    """Whether running text starts again: the smaller its type, the more of it is needed."""
    if paragraph.style.size < 0.96 * style.size:
        needed = 120
    else:
        needed = 60 if _YEAR.search(paragraph.text) or paragraph.text[0].islower() else 20
    return paragraph.words >= needed and paragraph.is_prose and not _is_entry(paragraph)


def _without_back_matter(paragraphs: list[Paragraph], style: Style) -> Iterator[Paragraph]:
    allowance = 0
    size = 0.0
    for paragraph in paragraphs:
        label = labels.BACK_MATTER.match(paragraph.lines[0].text)
        if label and not paragraph.text[0].islower():
            is_alone = label.end() == len(paragraph.text)
            allowance, size = (_BACK_SECTION_WORDS if is_alone else 0), 0.0
            continue
        size = size or paragraph.style.size
        goes_on_from_before = paragraph.text[0].islower() and paragraph.page < 2
        is_over = paragraph.is_heading(style) or not paragraph.has_size(size) or goes_on_from_before
        allowance = 0 if is_over else allowance - paragraph.words
        if allowance <= 0:
            yield paragraph


def _without_asides(paragraphs: list[Paragraph], style: Style) -> Iterator[Paragraph]:
    """Leave out notes, captions, tables, and small print other than whole sections of it."""
    candidates = []
    caption = None
    cells = Counter(paragraph.page for paragraph in paragraphs if paragraph.block.is_cell)
    pages_with_floats = {page for page, count in cells.items() if count > 3}
    for paragraph in paragraphs:
        if labels.CAPTION.match(paragraph.lines[0].text) and not _is_sentence(paragraph, style):
            caption = paragraph
            pages_with_floats.add(paragraph.page)
        elif caption and caption.block is paragraph.block and paragraph.style != style:
            continue
        elif not _is_aside(paragraph, style):
            candidates.append(paragraph)

    prose: Counter[float] = Counter()
    for paragraph in candidates:
        is_sentences = paragraph.is_prose and paragraph.text.endswith(".")
        if is_sentences and paragraph.page not in pages_with_floats:
            prose[paragraph.style.size] += paragraph.words
    text_sizes = {size for size, words in prose.items() if words > max(300, 0.1 * prose.total())}

    def is_text(paragraph: Paragraph) -> bool:
        size = paragraph.style.size
        return size > 0.94 * style.size or (size in text_sizes and paragraph.is_prose)

    for paragraph, below in zip_longest(candidates, candidates[1:]):
        if is_text(paragraph) or (below and is_text(below) and _heads(paragraph, below, style)):
            yield paragraph


def _heads(paragraph: Paragraph, below: Paragraph, style: Style) -> bool:
    """Whether small type is the heading of the text right below it."""
    step = below.lines[0].y - paragraph.lines[-1].y
    is_above = paragraph.page == below.page and 0 < step < 2.2 * style.size
    return is_above and paragraph.is_heading(style) and not below.text[0].islower()


def _is_sentence(paragraph: Paragraph, style: Style) -> bool:
    """Whether "Table 2." is the end of a sentence that a column break cut off."""
    return paragraph.style == style and paragraph.lines[0].is_uniform and paragraph.words > 60


def _is_aside(paragraph: Paragraph, style: Style) -> bool:
    text = paragraph.text
    if paragraph.block.is_cell or 2 * sum(map(str.isalpha, text[:40])) < min(len(text), 20):
        return not paragraph.is_prose
    if labels.NUMBERED_WORK.match(text) and is_reference(paragraph):
        return True
    is_long = paragraph.is_prose and paragraph.words > 40
    if paragraph.style == style and (is_long or (text[0].islower() and paragraph.words > 3)):
        return False
    if labels.NOTE.search(text) or (not paragraph.has_size(style.size) and is_reference(paragraph)):
        return True
    is_address = text.count(",") >= 2 and labels.INSTITUTION.search(text) is not None
    return is_address and paragraph.page < 2 and not paragraph.is_prose


def _rejoined(paragraphs: list[Paragraph], style: Style) -> list[str]:
    joined: list[list[str]] = []
    cut: dict[Style, tuple[int, Paragraph]] = {}
    for paragraph in paragraphs:
        index, last = cut.pop(paragraph.style, (0, None))
        if last and _goes_on(last, paragraph, len(joined) - 1 - index, style):
            joined[index].append(paragraph.text)
        else:
            index = len(joined)
            joined.append([paragraph.text])
        if paragraph.is_cut:
            cut[paragraph.style] = index, paragraph
    return ["\n".join(parts) for parts in joined]


def _goes_on(last: Paragraph, paragraph: Paragraph, between: int, style: Style) -> bool:
    if paragraph.block is last.block or paragraph.page > last.page + 3:
        return False
    if paragraph.text[0].islower():
        return True
    return not between and last.is_prose and not paragraph.is_heading(style)
