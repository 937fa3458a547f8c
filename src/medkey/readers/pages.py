"""Saved web pages, and Markdown by way of its HTML.

Libraries that find a page's main text take many times as long as the extraction, and do not tell
an abstract from the body.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import BinaryIO

from lxml import etree
from lxml.etree import _Element as Element

from medkey.documents import Document
from medkey.errors import InputError
from medkey.readers import citations, keywords, manuscripts
from medkey.readers.decoding import blocks_of, joined
from medkey.readers.manuscripts import PLAIN_HEADING, TITLE, Block, is_note_mark
from medkey.readers.markup import plain
from medkey.readers.spacing import one_line

_UNSEEN = (
    *("head", "script", "style", "noscript", "template", "svg", "math", "iframe", "object"),
    *("nav", "aside", "dialog", "button", "select", "textarea", "label", "figure", "figcaption"),
    "img",
)
_FURNITURE_TAGS = frozenset({"header", "footer", "table", "form", "pre", "address"})
_FURNITURE = re.compile(
    r"(?<![a-z])(?:nav|navbar|navigation|menu|sidebar|breadcrumbs?|footer|banner|cookies?|consent"
    r"|modal|dialog|dropdown|popup|tooltip|share|social|related|comments?|ads?|advert\w*|promo"
    r"|newsletter|toolbar|toc|hidden|hide|sr-only|fig|figure|caption|table-wrap|tw|disp-formula"
    r"|ref-list|references|bibliography|footnotes?|footnote-definition|fn-group|contrib-group"
    r"|authors?|affiliations?|copyright|license|permissions|self-citation)(?![a-z])"
)
_ABSTRACT = re.compile(r"(?<![a-z])abstra[ck]t?(?![a-z])")
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(
    {
        *("p", "div", "section", "article", "main", "body", "blockquote", "center", "hgroup", "hr"),
        *("ul", "ol", "li", "dl", "dt", "dd", "tbody", "tr", "td", "th", "details", "summary"),
        *_FURNITURE_TAGS,
        *_HEADINGS,
    }
)
_CITATION = re.compile(r"\[?\d{1,3}(?:[,–-] ?\d{1,3})*\]?")
_MARKS = r"[ ,;–-]*\x02[ ,;–\x02-]*[\])]"
# Alternatives that each begin with one character are searched for several times faster.
_EMPTIED = re.compile(rf"\[{_MARKS}|\({_MARKS}|\x02(?:[,–-] ?\x02)*")
_REFERENCES = re.compile(
    r"References</h\d>(?:\s*+<(?:div|section)[^<>]*+>)*+\s*+<([ou]l)\b[^<>]*+>"
)
_MAIN_SHARE, _MENU_SHARE = 0.8, 0.7
_META = {
    "citation_title": "title",
    "dc.title": "title",
    "citation_abstract": "abstract",
    "citation_publication_date": "year",
    "citation_date": "year",
    "dc.date": "year",
    "citation_journal_title": "journal",
    "citation_volume": "volume",
    "citation_issue": "issue",
    "citation_firstpage": "pages",
    "citation_lastpage": "last_page",
    "citation_doi": "doi",
    "citation_pmid": "pmid",
    "citation_fulltext_html_url": "url",
}
_FRONT_MATTER = re.compile(r"\s*--- *\n\s*(\w[\w -]*:.*?\n)(?:---|\.\.\.) *\n", re.DOTALL)
_ENTRY = re.compile(r"^(title|abstract|keywords|date): *[|>]?-?(.*(?:\n[ \t-].*)*)", re.MULTILINE)


def read_html(stream: BinaryIO, name: str) -> Iterator[Document]:
    """The article or post of a page, less the site around it."""
    root = _parsed(_without_references(joined(blocks_of(stream, name), name)), name)
    tags: dict[str, list[str]] = {}
    for meta in root.iter("meta"):
        if content := meta.get("content", "").strip():
            tags.setdefault(meta.get("name", "").lower(), []).append(content)
    values = {role: tags[tag][0] for tag, role in reversed(_META.items()) if tag in tags}
    window_title = one_line(root.findtext("head/title", ""))
    blocks = _Page(root).blocks()
    title = one_line(plain(values.get("title", "")))
    document = manuscripts.document_of(blocks, name, title)
    listed = ";".join(tags.get("citation_keywords", []) + tags.get("citation_keyword", []))
    cited = citations.document_of(values, name, tags.get("citation_author", ()))
    yield replace(
        document,
        id=cited.id,
        title=document.title or window_title,
        abstract=document.abstract or ("" if cited.abstract in document.body else cited.abstract),
        keyphrases=document.keyphrases or keywords.split(listed),
        year=cited.year,
        citation=cited.citation if values else None,
    )


def read_markdown(stream: BinaryIO, name: str) -> Iterator[Document]:
    """The text as it is rendered, less code and tables. A YAML header may give the title."""
    import pyromark

    text = joined(blocks_of(stream, name), name)
    values = {}
    if header := _FRONT_MATTER.match(text):
        text = text[header.end() :]
        for key, value in _ENTRY.findall(header[1]):
            value = re.sub(r"\n\s*- ", ";", value) if key == "keywords" else value
            values[key] = one_line(value).strip("\"'[]")
    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
    root = _parsed(pyromark.html(text, options=options), name)
    blocks = _Page(root, is_site=False).blocks()
    document = manuscripts.document_of(blocks, name, values.get("title", ""))
    listed = keywords.split(values.get("keywords", ""))
    yield replace(
        document,
        abstract=document.abstract or values.get("abstract", ""),
        keyphrases=document.keyphrases or tuple(phrase.strip("\"'") for phrase in listed),
        year=citations.year_of(values.get("date", "")),
    )


def _without_references(html: str) -> str:
    """The list under the last such heading goes unparsed; it has a quarter of an article's tags."""
    if found := _REFERENCES.match(html, max(html.rfind("References</h"), 0)):
        end = html.find(f"</{found[1]}>", found.end())
        if end > 0 and html.find(f"<{found[1]}", found.end(), end) < 0:
            return html[: found.end()] + html[end:]
    return html


def _parsed(html: str, name: str) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False, huge_tree=True
    )
    root = etree.fromstring(html.encode() or b" ", parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        raise InputError(f"{name}: the page is nested too deeply, or damaged")
    return etree.Element("html") if root is None else root


class _Page:
    """The blocks of a page's main part, which is where nearly all its paragraphs' text is."""

    def __init__(self, root: Element, is_site: bool = True) -> None:
        etree.strip_elements(root, *_UNSEEN, with_tail=False)
        self._is_site = is_site
        self._blocks: list[Block] = []
        self._pieces: list[str] = []
        self._linked = 0
        self._weights: Counter[Element] = Counter()
        parents: Counter[Element | None] = Counter()
        for paragraph in root.iter("p"):
            parents[paragraph.getparent()] += len(paragraph.text or "")
        if not parents.total():  # text that only line breaks divide
            parents.update({each: len(each.text or "") for each in root.iter("div", "td", "pre")})
        for parent, weight in parents.items():
            for element in (
                (parent, *parent.iterancestors()) if weight and parent is not None else ()
            ):
                self._weights[element] += weight
        self._total = self._weights[root]
        self._title = heading = _title_heading(root) if is_site else None
        self._headed = set() if heading is None else {heading, *heading.iterancestors()}
        holders = (
            element
            for element in ([] if heading is None else heading.iterancestors())
            if self._weights[element] > _MAIN_SHARE * self._total
        )
        self._main = next(holders, root)

    def blocks(self) -> list[Block]:
        abstracts = [False]
        walk = etree.iterwalk(self._main, events=("start", "end"))
        for event, element in walk:
            tag = element.tag
            if event == "end":
                if tag in _BLOCKS:
                    level = TITLE if element is self._title else _HEADINGS.get(tag, 0)
                    self._close(level, abstracts.pop())
                if (tail := element.tail) and element is not self._main:
                    self._add(tail)
            elif tag in _BLOCKS:
                self._close(0, abstracts[-1])
                names = f"{element.get('class', '')} {element.get('id', '')}".lower()
                is_part = 2 * self._weights.get(element, 0) <= self._total
                may_be_abstract = is_part and "abstra" in names and tag not in _HEADINGS
                abstracts.append(abstracts[-1] or bool(may_be_abstract and _ABSTRACT.search(names)))
                if is_part and element not in self._headed and _is_furniture(element, names):
                    walk.skip_subtree()
                elif _is_bold(element):
                    self._pieces.append(_text(element))
                    self._close(PLAIN_HEADING, abstracts[-1])
                    walk.skip_subtree()
                elif text := element.text:
                    self._add(text)
            elif tag in ("a", "sup") and self._is_mark(element):
                self._pieces.append("\x02")
                walk.skip_subtree()
            else:
                self._pieces.append("\x01" if tag == "br" else element.text or "")
        self._close(0, False)
        return self._blocks

    def _add(self, text: str) -> None:
        if self._pieces or not text.isspace():
            self._pieces.append(text)

    def _is_mark(self, element: Element) -> bool:
        """Whether a link or superscript is a numbered citation. A link's length is noted."""
        text = _text(element).strip()
        if element.tag == "sup":
            is_linked = len(element) > 0 and element[0].tag == "a"
            return is_linked or is_note_mark(text, "".join(self._pieces[-2:]))
        self._linked += len(text) if "href" in element.attrib else 0
        return "#" in element.get("href", "") and bool(_CITATION.fullmatch(text))

    def _close(self, level: int, is_abstract: bool) -> None:
        if not self._pieces:
            return
        text, linked = one_line("".join(self._pieces)), self._linked
        self._pieces.clear()
        self._linked = 0
        is_menu = self._is_site and not level and linked > _MENU_SHARE * len(text)
        if text and not is_menu:
            text = _without_citations(text) if "\x02" in text else text
            lines = filter(None, map(str.strip, text.split("\x01")))
            parts = [" ".join(lines)] if level else lines
            self._blocks += (Block(part, level, is_abstract) for part in parts if part)


def _title_heading(root: Element) -> Element | None:
    """The first ``h1`` of several words, since a site's name is often one too, or else the last."""
    found = None
    for heading in root.iter("h1"):
        if manuscripts.is_label(text := one_line(_text(heading))):
            break
        found = heading
        if text.count(" ") > 1:
            break
    return found


def _without_citations(text: str) -> str:
    return _EMPTIED.sub("\x02", text).replace(" \x02", "").replace("\x02", "")


def _is_furniture(element: Element, names: str) -> bool:
    return bool(
        element.tag in _FURNITURE_TAGS
        or (len(names) > 1 and any(map(_is_furniture_name, names.split())))
        or element.get("hidden") is not None
        or element.get("role") in ("navigation", "banner", "contentinfo", "dialog")
        or "display:none" in element.get("style", "").replace(" ", "")
    )


@lru_cache(maxsize=1024)
def _is_furniture_name(name: str) -> bool:
    return _FURNITURE.search(name) is not None


def _is_bold(element: Element) -> bool:
    """Whether a paragraph is one bold phrase, which serves as a heading."""
    if element.tag != "p" or element.text or len(element) != 1 or element[0].tail:
        return False
    return element[0].tag in ("b", "strong") and not _text(element).endswith(".")


def _text(element: Element) -> str:
    return "".join(element.itertext()) if len(element) else element.text or ""
