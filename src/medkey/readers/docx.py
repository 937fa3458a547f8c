"""Word documents, read from their XML: python-docx leaves out tracked insertions."""

import re
from collections.abc import Iterator
from itertools import islice

from lxml import etree
from lxml.etree import _Element as Element

from medkey.documents import Document
from medkey.errors import InputError
from medkey.readers import labels, manuscripts
from medkey.readers.manuscripts import PLAIN_HEADING, TITLE, Block, is_note_mark

_LEFT_OUT_STYLE = re.compile(
    r"bibliograph|caption|\btoc\b|table of|^authors?$|aff?il|^date$|footnote|source code"
)
_HEADING_STYLE = re.compile(r"heading ?(\d)")
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HEADING_LENGTH = 200
_FORM_LENGTH = 500
_TABLE_START = 30


def document_of(xml: bytes, styles: bytes | None, name: str) -> Document:
    """The manuscript with its tracked changes accepted, less tables, notes and text boxes."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, collect_ids=False)
    try:
        root = etree.fromstring(xml, parser)
        known = dict(_styles(etree.fromstring(styles, parser))) if styles else {}
    except etree.XMLSyntaxError:
        raise InputError(
            f"{name}: the document's XML is broken, or expands without limit"
        ) from None
    w = root.tag[: root.tag.find("}") + 1]
    unseen = ("{*}Fallback", *(w + tag for tag in ("del", "moveFrom", "drawing", "pict", "tabs")))
    etree.strip_elements(root, *unseen, with_tail=False)
    _drop_tables(root, w)
    blocks = (_block(paragraph, w, known) for paragraph in root.iter(w + "p"))
    return manuscripts.document_of([block for block in blocks if block.text], name)


def _styles(root: Element) -> Iterator[tuple[str, str]]:
    """Each style's name by its id. Ids follow Word's language; built-in names are English."""
    w = root.tag[: root.tag.find("}") + 1]
    for name in root.iterfind(f"{w}style/{w}name"):
        if (style := name.getparent()) is not None:
            yield style.get(w + "styleId", ""), name.get(w + "val", "").lower()


def _drop_tables(root: Element, w: str) -> None:
    """Tables of data go. Those that lay out the abstract, or the whole of a form, stay."""
    prose = sum(len(text.text or "") for text in root.iterfind(f"{w}body/{w}p/{w}r/{w}t"))
    for table in list(root.iter(w + "tbl")) if prose > _FORM_LENGTH else ():
        starts = (text.text or "" for text in islice(table.iter(w + "t"), _TABLE_START))
        if not any(map(labels.ABSTRACT.match, starts)):
            table.clear()


def _block(paragraph: Element, w: str, styles: dict[str, str]) -> Block:
    style, pieces = "", []
    raised = hidden = None
    tags = ("t", "pStyle", "vertAlign", "vanish", *_CHARACTERS)
    for element in paragraph.iter(*(w + tag for tag in tags)):
        tag = element.tag[len(w) :]
        if tag == "t":
            text = element.text or ""
            run = element.getparent() if raised is not None or hidden is not None else paragraph
            if run is not hidden and not (
                run is raised and is_note_mark(text, "".join(pieces[-2:]))
            ):
                pieces.append(text)
        elif tag == "pStyle":
            identifier = element.get(w + "val", "")
            style = style or styles.get(identifier, identifier.lower())
        elif tag in _CHARACTERS:
            pieces.append(_CHARACTERS[tag])
        elif element.get(w + "val") in ("superscript", None, "1", "true"):
            run = next(element.iterancestors(w + "r"), None)
            raised, hidden = (run, hidden) if tag == "vertAlign" else (raised, run)
    text = "" if _LEFT_OUT_STYLE.search(style) else "".join(pieces).strip()
    if style in ("title", "subtitle"):
        return Block(text, TITLE)
    if heading := _HEADING_STYLE.fullmatch(style):
        return Block(text, int(heading[1]))
    if style == "abstract" and text and not labels.ABSTRACT.match(text):
        return Block(text, is_abstract=True)
    is_heading = 0 < len(text) < _HEADING_LENGTH and text[-1] != "." and _is_bold(paragraph, w)
    return Block(text, PLAIN_HEADING if is_heading else 0)


def _is_bold(paragraph: Element, w: str) -> bool:
    runs = (run for run in paragraph.iter(w + "r") if run.findtext(w + "t", "").strip())
    marks = (run.find(f"{w}rPr/{w}b") for run in runs)
    return all(mark is not None and mark.get(w + "val") not in ("0", "false") for mark in marks)
