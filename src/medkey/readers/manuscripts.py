"""The headings and paragraphs of a manuscript or a web page, sorted into a Document's parts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from medkey.documents import SEPARATOR, Document
from medkey.readers import keywords, labels
from medkey.readers.markup import NOTICE, without_notices
from medkey.readers.spacing import one_line

TITLE = -1
PLAIN_HEADING = 9
"""The level of a heading that only bold type or its words mark as one."""

_LABEL_LENGTH, _PROSE_LENGTH, _TITLE_LENGTH = 60, 150, 300
_NOTE_LENGTH, _ABSTRACT_LENGTH = 700, 5000
_TITLE_LABEL = re.compile(r"(?:full )?(?:title|judul)\s*:\s*", re.IGNORECASE)
_KEYWORDS = re.compile(
    r"\W{0,2}(?:key[ -]?words?|index terms|kata[ -]kunci|palabras claves?)(?:\s*$|\s*[:.—–-]\s*)",
    re.IGNORECASE,
)
_LEFT_OUT = re.compile(
    r"(?:appendi(?:x|ces)|lampiran|anexos?)\b.*|(?:figure|table)s?(?: legends?| captions?)?\W*"
    r"|(?:table of )?contents|daftar isi|footnotes|associated data|cited by.*"
    r"|(?:similar|related|recommended) (?:articles|papers|content|posts)|artikel terkait"
    r"|additional information and .*|author and article information|about this article"
    r"|rights and permissions|conflictos de interés",
    re.IGNORECASE,
)
_FRONT_NOTE = re.compile(
    r"(?:authors?|autores|penulis|(?:running|short) (?:title|head)|word count|t[ií]tulo)\s*:",
    re.IGNORECASE,
)
_HANDLE = re.compile(r"main (?:article )?text|(?:go|back) to(?: top)?\W*", re.IGNORECASE)
_NUMBERS = re.compile(r"[\d\s,–-]+")
_BEFORE_MARK = re.compile(r"(?:[a-z]{4}|[.,;:]|[a-z]{2}\))\Z")


class Block(NamedTuple):
    """A paragraph (level 0) or a heading. `is_abstract` is what the file's own markup says."""

    text: str
    level: int = 0
    is_abstract: bool = False


def is_note_mark(raised: str, before: str) -> bool:
    """Whether a superscript is a citation, as in "sepsis¹²", and not a power, as in "m²"."""
    return bool(_NUMBERS.fullmatch(raised) and _BEFORE_MARK.search(before[-4:]))


def is_label(text: str) -> bool:
    """Whether a heading names a usual part of an article, and so is no title."""
    return bool(_is_section(text) or labels.ABSTRACT_PART.fullmatch(text) or _KEYWORDS.match(text))


def document_of(blocks: list[Block], origin: str, title: str = "") -> Document:
    """The title, abstract, body and keywords, less authors, notes, captions and back matter."""
    blocks = [each for block in blocks for each in _with_plain_headings(block)]
    title, blocks = _title(blocks, title)
    start, end = _abstract_range(blocks)
    phrases: tuple[str, ...] = ()
    for index, block in enumerate(blocks):
        if label := _KEYWORDS.match(block.text):
            line, blocks[index] = block.text[label.end() :], Block("", block.level)
            if not line and _is_short_paragraph(following := blocks[index + 1 : index + 2]):
                line, blocks[index + 1] = following[0].text, Block("")
            phrases = phrases or keywords.split(line.rstrip(". "))
    if not end:
        start = end = next((i for i, b in enumerate(blocks) if b.level or _is_prose(b.text)), 0)
    if start < end and not blocks[start].text.lower().startswith("summary"):
        front = [block for block in blocks[:start] if _is_prose(block.text)]
    else:  # it may be no article, so only what is plainly front matter goes
        front = [block for block in blocks[:start] if not (title and _is_front_note(block.text))]
    return Document(
        title=one_line(title),
        abstract=without_notices(" ".join(_abstract(blocks[start:end]))),
        body=SEPARATOR.join(_body(front + blocks[end:])),
        keyphrases=phrases,
        origin=origin,
    )


def _is_short_paragraph(blocks: list[Block]) -> bool:
    return any(not block.level and len(block.text) < _TITLE_LENGTH for block in blocks)


def _with_plain_headings(block: Block) -> Iterator[Block]:
    """The block, with a keyword line that ends it split off, and a bare label as a heading."""
    text = block.text
    if len(text) < _LABEL_LENGTH and not block.level and (_is_section(text) or _is_left_out(text)):
        block = block._replace(level=PLAIN_HEADING)
    elif ":" in text[-_TITLE_LENGTH:]:
        found = labels.RUN_IN_KEYWORDS.search(tail := text[-_TITLE_LENGTH:].replace("\n", " "))
        if found:
            cut = len(text) - len(tail) + found.start()
            yield block._replace(text=text[:cut])
            block = Block(text[cut + 1 :])
    yield block


def _is_section(text: str) -> bool:
    return bool(labels.ABSTRACT.fullmatch(text) or labels.INTRODUCTION.fullmatch(text))


def _is_left_out(heading: str) -> bool:
    return bool(
        labels.REFERENCES.match(heading)
        or labels.BACK_MATTER.fullmatch(heading)
        or _LEFT_OUT.fullmatch(heading)
    )


def _title(blocks: list[Block], known: str) -> tuple[str, list[Block]]:
    """The title, and the blocks without it."""
    if marked := [block.text.rstrip(": ") for block in blocks if block.level == TITLE]:
        return known or ": ".join(marked[:2]), [block for block in blocks if block.level != TITLE]
    if known:
        return known, [block for block in blocks if block.text != known]
    for index, block in enumerate(blocks[:5]):
        if (label := _TITLE_LABEL.match(block.text)) and label.end() < len(block.text):
            return block.text[label.end() :], blocks[:index] + blocks[index + 1 :]
    if blocks and labels.ARTICLE_TYPE.match(blocks[0].text + "\nA"):
        blocks = blocks[1:]
    if not blocks or len(text := blocks[0].text) >= _TITLE_LENGTH or is_label(text):
        return "", blocks
    if blocks[0].level or (len(blocks) > 1 and text[-1] not in ".,:!"):
        return text, blocks[1:]
    return "", blocks


def _abstract_range(blocks: list[Block]) -> tuple[int, int]:
    """Where the abstract starts, with its label, and ends; (0, 0) if there is none."""
    before = 0
    for start, block in enumerate(blocks):
        label = labels.ABSTRACT.match(block.text)
        if label and (label.end() == len(block.text) or label[0].rstrip()[-1] in ":.—–"):
            if not before or "abstra" in label[0].lower():  # a summary may close a text
                return start, _abstract_end(blocks, start)
        elif block.is_abstract:
            ends = (index for index in range(start, len(blocks)) if not blocks[index].is_abstract)
            return start, next(ends, len(blocks))
        before += _is_prose(block.text) or bool(labels.INTRODUCTION.fullmatch(block.text))
    return 0, 0


def _abstract_end(blocks: list[Block], start: int) -> int:
    level = blocks[start].level or PLAIN_HEADING
    size = 0 if labels.ABSTRACT.fullmatch(blocks[start].text) else len(blocks[start].text)
    first_end, is_structured = start + 1 if size else 0, False
    for index in range(start + 1, len(blocks)):
        text, own_level, is_abstract = blocks[index]
        is_part = bool(labels.ABSTRACT_PART.fullmatch(text))
        if _KEYWORDS.match(text) or (size and blocks[index - 1].is_abstract and not is_abstract):
            return index
        if own_level and size and (_is_section(text) or _is_left_out(text)):
            return index
        if own_level and size and not (is_structured and (is_part or own_level > level)):
            return index
        if own_level or is_part:
            is_structured = True
            continue
        size, first_end = size + len(text), first_end or index + 1
        if size > _ABSTRACT_LENGTH and not is_abstract:  # no heading ends it
            return first_end
    return len(blocks)


def _abstract(blocks: list[Block]) -> Iterator[str]:
    """One paragraph, with each section's heading as a label, as JATS and PubMed give it."""
    for index, (text, level, _) in enumerate(blocks):
        if not index and (label := labels.ABSTRACT.match(text)):
            text = text[label.end() :]
        if text and not re.match(NOTICE, text):
            is_heading = level or labels.ABSTRACT_PART.fullmatch(text)
            yield one_line(text).rstrip(":. ") + ":" if is_heading else one_line(text)


def _is_lower_case(text: str) -> bool:
    """Whether most words are, as in a sentence and unlike in a list of names or an address."""
    words = text.split()
    return 2 * sum(map(str.islower, words)) > len(words)


def _is_prose(text: str) -> bool:
    if len(text) <= _PROSE_LENGTH or not _is_lower_case(text):
        return False
    return len(text) > _NOTE_LENGTH or not (labels.NOTE.search(text) or _FRONT_NOTE.match(text))


def _is_front_note(text: str) -> bool:
    is_address = labels.INSTITUTION.search(text) or labels.NOTE.search(text)
    return bool(_FRONT_NOTE.match(text) or (is_address and not _is_lower_case(text)))


def _body(blocks: list[Block]) -> Iterator[str]:
    skipped = 0  # the level of the section that is being left out
    for text, level, _ in blocks:
        if level and (not skipped or level <= skipped):
            skipped = level if _is_left_out(text) else 0
        elif skipped == PLAIN_HEADING and labels.ABSTRACT_PART.fullmatch(text):
            skipped = 0
        if text and not skipped and not _is_note(text):
            yield text


def _is_note(text: str) -> bool:
    label = labels.BACK_MATTER.match(text)
    return bool(
        _HANDLE.fullmatch(text)
        or (label and ":" in label[0])
        or labels.CAPTION.match(text)
        or (len(text) < _NOTE_LENGTH and re.match(NOTICE, text))
    )
