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
_STYLE = re.compile(r':styleId="([^"]*)"[^<>]*>\s*<\w+:name \w+:val="([^"]*)"')
_TABLE = re.compile(rb"<(/?)w:tbl>")
_TEXT = re.compile(rb"<w:t(?: [^<>]*)?>([^<]*)")
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HEADING_LENGTH = 200
_FORM_LENGTH = 500
_TABLE_START = 30


def document_of(xml: bytes, styles: bytes, name: str) -> Document:
    """The manuscript with its tracked changes accepted, less tables, notes and text boxes."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, collect_ids=False)
    try:
        root = etree.fromstring(_without_tables(xml), parser)
    except etree.XMLSyntaxError:
        raise InputError(
            f"{name}: the document's XML is broken, or expands without limit"
        ) from None
    w = f"{{{etree.QName(root).namespace}}}"  # strict files have a namespace of their own
    known = _styles(styles)
    unseen = ("{*}Fallback", *(w + tag for tag in ("del", "moveFrom", "drawing", "pict", "tabs")))
    etree.strip_elements(root, *unseen, with_tail=False)
    blocks = [
        _block(paragraph, style, text, w)
        for paragraph, identifier, text in _paragraphs(root, w)
        if text and not _LEFT_OUT_STYLE.search(style := known.get(identifier, identifier.lower()))
    ]
    return manuscripts.document_of(blocks, name)


def _styles(xml: bytes) -> dict[str, str]:
    """Each style's name by its id. Ids follow Word's language; built-in names are English."""
    return {identifier: name.lower() for identifier, name in _STYLE.findall(xml.decode("latin-1"))}


def _without_tables(xml: bytes) -> bytes:
    """Tables of data go, unparsed. Those that lay out the abstract, or a whole form, stay."""
    kept, depth, start, outside = [], 0, 0, 0
    for edge in _TABLE.finditer(xml):
        depth += -1 if edge[1] else 1
        if depth == 1 and not edge[1]:
            kept.append(xml[start : edge.start()])
            outside += _text_length(kept[-1])
            start = edge.start()
        elif depth == 0:
            first = islice(_TEXT.finditer(xml, start, edge.end()), _TABLE_START)
            if any(labels.ABSTRACT.match(text[1].decode("latin-1")) for text in first):
                kept.append(xml[start : edge.end()])
            start = edge.end()
    kept.append(xml[start:])
    return b"".join(kept) if outside + _text_length(kept[-1]) > _FORM_LENGTH else xml


def _text_length(xml: bytes) -> int:
    return sum(len(text[1]) for text in islice(_TEXT.finditer(xml), _FORM_LENGTH))


def _paragraphs(root: Element, w: str) -> Iterator[tuple[Element, str, str]]:
    """Each paragraph with its style's id and its text, from one pass over the elements."""
    kinds = {w + tag: tag for tag in ("p", "t", "pStyle", "vertAlign", "vanish", *_CHARACTERS)}
    paragraph, style, pieces = root, "", list[str]()
    marked: Element | None = None  # the last run that is raised or hidden
    is_hidden = False
    for element in root.iter(*kinds):
        kind = kinds[str(element.tag)]
        if kind == "t":
            text = element.text or ""
            is_marked = marked is not None and element.getparent() is marked
            if not (is_marked and (is_hidden or is_note_mark(text, "".join(pieces[-2:])))):
                pieces.append(text)
        elif kind == "p":
            yield paragraph, style, "".join(pieces).strip()
            paragraph, style, pieces, marked = element, "", [], None
        elif kind == "pStyle":
            style = style or element.get(w + "val", "")
        elif kind in _CHARACTERS:
            pieces.append(_CHARACTERS[kind])
        elif element.get(w + "val") in ("superscript", None, "1", "true"):
            marked, is_hidden = next(element.iterancestors(w + "r"), None), kind == "vanish"
    yield paragraph, style, "".join(pieces).strip()


def _block(paragraph: Element, style: str, text: str, w: str) -> Block:
    if style in ("title", "subtitle"):
        return Block(text, TITLE)
    if heading := _HEADING_STYLE.fullmatch(style):
        return Block(text, int(heading[1]))
    if style == "abstract" and not labels.ABSTRACT.match(text):
        return Block(text, is_abstract=True)
    is_heading = len(text) < _HEADING_LENGTH and text[-1] != "." and _is_bold(paragraph, w)
    return Block(text, PLAIN_HEADING if is_heading else 0)


def _is_bold(paragraph: Element, w: str) -> bool:
    runs = (run for run in paragraph.iter(w + "r") if run.findtext(w + "t", "").strip())
    marks = (run.find(f"{w}rPr/{w}b") for run in runs)
    return all(mark is not None and mark.get(w + "val") not in ("0", "false") for mark in marks)
