"""The front of an article: its title, abstract and keywords, without authors and addresses."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, takewhile

from medkey.readers import labels
from medkey.readers.pdf.paragraphs import Paragraph, Style

_FRONT_PAGES = 3
"""Cover sheets and long author lists can push the abstract to the third page."""

_ABSTRACT_WORDS = 1200
_ABSTRACT_REACH = 12
"""How many notes may stand between the label "Abstract" and its text."""

_CONTENT_WORD = re.compile(r"[^\W\d]{4,}")
_KEYWORD_SEPARATORS = [
    re.compile(each) for each in (r"[;·•|∙⋅▪■]", r",(?!\d)", r"\s[–—/.Á-]\s", r"(?<!-)\n")
]


@dataclass(slots=True)
class Front:
    title: str
    abstract: str
    keywords: list[str]


def split_front(paragraphs: list[Paragraph], body: Style) -> tuple[Front, list[Paragraph]]:
    """Return the front, and the paragraphs that are left for the body."""
    first_page = paragraphs[0].page
    opening = list(takewhile(lambda each: each.page < first_page + _FRONT_PAGES, paragraphs))
    title = _title(opening, paragraphs, body)
    keyword_lines, keywords = _keywords(paragraphs, len(opening))
    abstract = _abstract(opening, title, keyword_lines, body)

    taken = {id(each) for each in (*title, *keyword_lines, *abstract)}
    if abstract:
        before = takewhile(lambda each: each is not abstract[0], opening)
        taken.update(id(each) for each in before if not _is_running_text(each, body))
    text, *run_in = labels.RUN_IN_KEYWORDS.split(_abstract_text(abstract), maxsplit=1)
    front = Front(_title_text(title), text, keywords + _split_keywords("".join(run_in)))
    return front, [each for each in paragraphs if id(each) not in taken]


def _joined(paragraphs: list[Paragraph]) -> str:
    return "\n".join(each.text for each in paragraphs)


def _title_text(title: list[Paragraph]) -> str:
    parts = (_joined(list(part)) for _, part in groupby(title, key=lambda each: each.style.size))
    text = ": ".join(part.rstrip(":") for part in parts)
    kind = labels.ARTICLE_TYPE.match(text)
    return text[kind.end() :] if kind else text


def _is_running_text(paragraph: Paragraph, body: Style) -> bool:
    return paragraph.is_prose and paragraph.has_size(body.size)


def _title(opening: list[Paragraph], paragraphs: list[Paragraph], body: Style) -> list[Paragraph]:
    """The first page's most prominent block whose words the text goes on to use.

    Size alone would often choose the journal's name.
    """
    uses = Counter(_CONTENT_WORD.findall(_joined(paragraphs[:300]).lower()))

    def score(candidate: list[Paragraph]) -> float:
        words = Counter(_CONTENT_WORD.findall(_joined(candidate).lower()))
        topical = sum(uses[word] > count for word, count in words.items()) / max(len(words), 1)
        return candidate[0].style.size * math.sqrt(min(words.total(), 5)) * (1 + topical)

    page = [each for each in opening if each.page == opening[0].page]
    candidates: list[list[Paragraph]] = []
    for _, group in groupby(page, key=lambda each: (id(each.block), each.style.size)):
        parts = list(group)
        if candidates and _goes_on(candidates[-1][-1], parts[0]):
            candidates[-1] += parts
        else:
            candidates.append(parts)
    prose_top = min((p.block.top for p in page if p.words > 50 and p.is_prose), default=1e9)
    fitting = [
        each
        for each in candidates
        if (each[0].style.size > 1.04 * body.size or _heads_page(each[0], page, body))
        and sum(part.words for part in each) <= 60
        and (each[0].block.top < prose_top or each[0].style.size > 1.4 * body.size)
        and not any(
            label.fullmatch(each[0].text) for label in (labels.ABSTRACT, labels.INTRODUCTION)
        )
    ]
    if not fitting:
        return []
    title = max(fitting, key=score)
    following = candidates[[id(each) for each in candidates].index(id(title)) + 1 :]
    return title + following[0] if following and _is_subtitle(following[0], title, body) else title


def _is_subtitle(below: list[Paragraph], title: list[Paragraph], body: Style) -> bool:
    """Large type right under the title that is not a list of names."""
    words = _joined(below).split()
    size = title[0].style.size
    return (
        max(0.7 * size, 1.25 * body.size) < below[0].style.size < size
        and 0 < below[0].lines[0].y - title[-1].lines[-1].y < 2 * size
        and 2 * sum(word.islower() and len(word) > 1 for word in words) > len(words)
    )


def _goes_on(above: Paragraph, below: Paragraph) -> bool:
    """Whether two blocks are the widely spaced lines of one title."""
    step = below.lines[0].y - above.lines[-1].y
    return above.style == below.style and 0 < step < 2.1 * above.style.size


def _heads_page(paragraph: Paragraph, page: list[Paragraph], body: Style) -> bool:
    """A manuscript's title is often no larger than its text, only bold."""
    is_bold = paragraph.style.font != body.font and paragraph.has_size(body.size)
    return is_bold and paragraph.words >= 4 and any(paragraph is each for each in page[:3])


def _keywords(paragraphs: list[Paragraph], opening: int) -> tuple[list[Paragraph], list[str]]:
    """The printed keyword lines and their keywords: all on the opening pages, or else the first."""
    taken: list[Paragraph] = []
    keywords: list[str] = []
    for index, paragraph in enumerate(paragraphs):
        if keywords and index >= opening:
            break
        label = labels.KEYWORDS.match(paragraph.lines[0].text)
        if not label or (index >= opening and ":" not in label[0]):  # it may head a table's column
            continue
        parts = [paragraph]
        for following in paragraphs[index + 1 : index + 20]:
            if not _lists_more(parts[-1], following):
                break
            parts.append(following)
        found = _split_keywords(_joined(parts)[label.end() :])
        if all(len(each.split()) <= (20 if ":" in label[0] else 12) for each in found):
            taken += parts
            keywords += found
    return taken, keywords


def _split_keywords(line: str) -> list[str]:
    """Split at the most telling kind of separator that the line has."""
    line = line.strip(" \n.")
    separator = next((each for each in _KEYWORD_SEPARATORS if each.search(line)), None)
    return [
        each.strip(" \n.,") for each in (separator.split(line) if separator else [line]) if each
    ]


def _lists_more(last: Paragraph, following: Paragraph) -> bool:
    if following.page != last.page or _ends_abstract(following):
        return False
    if labels.KEYWORDS.fullmatch(last.text):
        return True
    is_list = following.block is last.block and following.style == last.style
    return is_list and following.words <= 8 * len(following.lines) and not last.text.endswith(".")


def _abstract(
    opening: list[Paragraph], title: list[Paragraph], keywords: list[Paragraph], body: Style
) -> list[Paragraph]:
    aside = {id(each) for each in (*title, *keywords)}
    for index, paragraph in enumerate(opening):
        if labels.ABSTRACT.match(paragraph.lines[0].text) and id(paragraph) not in aside:
            is_summary = "summ" in paragraph.text[:16].lower().replace(" ", "")
            earlier = sum(each.words for each in opening[:index] if _is_running_text(each, body))
            if is_summary and earlier > 150:  # a closing section
                continue
            if found := _extent(opening[index:], aside, body):
                return found
    return _unlabelled_abstract(opening, aside, body) if title else []


def _unlabelled_abstract(opening: list[Paragraph], aside: set[int], body: Style) -> list[Paragraph]:
    """The first running text, if its type or the headings around it set it apart."""
    for index, paragraph in enumerate(opening):
        if id(paragraph) in aside or labels.NOTE.search(paragraph.text):
            continue
        if labels.INTRODUCTION.fullmatch(paragraph.text) or paragraph.page > opening[0].page:
            break
        is_structured = labels.ABSTRACT_PART.match(paragraph.text) and paragraph.is_prose
        if is_structured or (paragraph.is_prose and paragraph.words >= 50):
            found = _extent(opening[index:], aside, body)
            ends_there = any(
                labels.INTRODUCTION.fullmatch(each.text) or labels.KEYWORDS.match(each.text)
                for each in opening[index + 1 : index + len(found) + 15]
            )
            return found if is_structured or ends_there or paragraph.style != body else []
    return []


def _extent(paragraphs: list[Paragraph], aside: set[int], body: Style) -> list[Paragraph]:
    """The abstract that starts at the first paragraph: as far as its type and labels go on."""
    found: list[Paragraph] = []
    waiting: list[Paragraph] = []  # labels on lines of their own, kept only if text follows
    parts: set[str] = set()
    last: Paragraph | None = None
    for index, paragraph in enumerate(paragraphs):
        if last is None and index > _ABSTRACT_REACH:
            break
        part = labels.ABSTRACT_PART.match(paragraph.lines[0].text)
        is_cut = last is not None and last.is_cut
        if id(paragraph) in aside and last and not is_cut:
            break
        if paragraph is paragraphs[0] and labels.ABSTRACT.fullmatch(paragraph.text):
            waiting.append(paragraph)
            continue
        if id(paragraph) in aside or (not part and _is_note(paragraph)):
            continue
        if (
            last
            and is_cut
            and not paragraph.text[0].isalnum()
            and paragraph.block is not last.block
        ):
            continue  # the bullets of a box that stands in the next column's way
        if last and paragraph.text.lower().startswith("abbreviations"):
            break
        name = part[0].strip(" :.").lower() if part else ""
        if last and (name in parts or labels.INTRODUCTION.fullmatch(paragraph.text)):
            break
        is_structured = bool(parts or name) if last is None else bool(parts)
        if name and is_structured:
            parts.add(name)
        if paragraph.is_heading(body) and not (part and paragraph.words > 4):
            if part and is_structured:
                waiting.append(paragraph)
            elif last and paragraph.style.size >= last.style.size and not is_cut:
                break
            continue
        is_sentence = bool(waiting) and paragraph.text.endswith(".")
        if last is None and not (paragraph.is_prose or part or is_sentence):
            continue
        if last and not paragraph.has_size(last.style.size):
            if is_cut or (parts and not _is_running_text(paragraph, body)):
                continue
            break
        is_linked = last is None or is_cut or paragraph.block is last.block
        if last and not is_linked:
            is_next_part = parts and (part or waiting or last.style != body)
            if not is_next_part and (paragraph.style != last.style or last.style == body):
                break
        if sum(each.words for each in found) > _ABSTRACT_WORDS:
            break
        found += (*waiting, paragraph)
        waiting, last = [], paragraph
    return found


def _is_note(paragraph: Paragraph) -> bool:
    return paragraph.words < 60 and labels.NOTE.search(paragraph.text) is not None


def _ends_abstract(paragraph: Paragraph) -> bool:
    ends = (labels.ABSTRACT, labels.INTRODUCTION, labels.BACK_MATTER, labels.KEYWORDS, labels.NOTE)
    return any(label.match(paragraph.text) for label in ends)


def _abstract_text(paragraphs: list[Paragraph]) -> str:
    """The text without the word "Abstract", and with its labels as "Methods: "."""
    lines = [line.text for paragraph in paragraphs for line in paragraph.lines]
    if lines and (label := labels.ABSTRACT.match(lines[0])):
        lines[0] = lines[0][label.end() :]
    for index, line in enumerate(lines):
        part = labels.ABSTRACT_PART.match(line)
        starts_sentence = not index or lines[index - 1][-1:] in ("", ".")
        if part and starts_sentence and line[0].isupper() and not line[part.end() :][:1].isdigit():
            lines[index] = f"{part[0].rstrip(' :.—–|')}: {line[part.end() :]}"
    return "\n".join(lines)
