"""PubMed XML, from one search result to a baseline file, a record at a time.

Each record is cut out of the file and parsed alone. So a broken one costs no other, and the file's
DOCTYPE never reaches the parser: no entity is fetched or expanded.
"""

import re
import warnings
from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree
from lxml.etree import _Element as Element

from medkey.documents import Document
from medkey.errors import InputError
from medkey.readers.citations import document_of
from medkey.readers.decoding import MAX_LINE, blocks_of, too_long
from medkey.readers.jats import with_known_entities
from medkey.readers.records import broken
from medkey.readers.spacing import one_line

_START = re.compile(r"<(PubmedArticle|PubmedBookArticle|DeleteCitation)[\s>]")
_LONGEST_START = 20
_PMID = re.compile(r"<PMID[^<>]*>\s*(\d+)")
_UNUSED = ("ReferenceList", "MeshHeadingList", "ChemicalList", "CommentsCorrectionsList", "History")
"""Lists that make up most of a record. They are left unparsed."""

_ARTICLE = {
    "title": ("Article/ArticleTitle", "Article/VernacularTitle"),
    "journal": ("Article/Journal/Title",),
    "year": ("Article/Journal/JournalIssue/PubDate",),
    "volume": ("Article/Journal/JournalIssue/Volume",),
    "issue": ("Article/Journal/JournalIssue/Issue",),
    "pages": ("Article/Pagination/MedlinePgn",),
}
_BOOK = {
    "title": ("ArticleTitle", "Book/BookTitle"),
    "journal": ("Book/BookTitle[../../ArticleTitle]",),
    "year": ("Book/PubDate",),
}
_COMMON = {
    "pmid": ("PMID",),
    "doi": ("../*/ArticleIdList/*[@IdType='doi']", "Article/ELocationID[@EIdType='doi']"),
}
_FINDERS = {
    kind: {role: [etree.XPath(path) for path in paths] for role, paths in (own | _COMMON).items()}
    for kind, own in (("MedlineCitation", _ARTICLE), ("BookDocument", _BOOK))
}
_ABSTRACT = etree.XPath("Article/Abstract/AbstractText | Abstract/AbstractText")
_OTHER_ABSTRACT = etree.XPath("OtherAbstract[1]/AbstractText")
_AUTHORS = etree.XPath("Article/AuthorList/Author | AuthorList[not(@Type='editors')]/Author")
_KEYWORDS = etree.XPath("KeywordList/Keyword")
_NAME_PARTS = ("LastName", "ForeName", "CollectiveName")


def read_pubmed(stream: BinaryIO, name: str) -> Iterator[Document]:
    """A Document for each article, book or chapter. Deleted citations are counted in a warning."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    count = deleted = 0
    for kind, xml in _records(stream, name):
        if kind == "DeleteCitation":
            deleted += len(_PMID.findall(xml))
            continue
        count += 1
        origin = f"{name}, record {count}"
        try:
            record = etree.fromstring(with_known_entities(_trimmed(xml, kind).encode()), parser)
            content = next(record.iterchildren(*_FINDERS))
        except (etree.XMLSyntaxError, StopIteration):
            problem = "the XML is broken or cut short, or uses entities of its own"
            yield broken(origin, problem, found[1] if (found := _PMID.search(xml)) else None)
        else:
            yield _document(content, origin)
    if deleted:
        problem = f"passed over the citations that it lists as deleted ({deleted:,})"
        warnings.warn(f"{name}: {problem}", stacklevel=2)


def _records(stream: BinaryIO, name: str) -> Iterator[tuple[str, str]]:
    """Each record's tag, and the XML from its start to the start of the next."""
    kind, carried, size = "", "", 0
    parts: list[str] = []
    is_set = False
    for block in blocks_of(stream, name):
        text, start, searched = carried + block, 0, 0
        is_set = is_set or (not kind and "<PubmedArticleSet>" in text)
        for found in _START.finditer(text):
            if kind:
                yield kind, "".join([*parts, text[start : found.start()]])
            kind, start, parts, size = found[1], found.start(), [], 0
            searched = found.end()
        cut = max(len(text) - _LONGEST_START, searched)  # a tag may straddle two blocks
        parts.append(text[start:cut])
        carried = text[cut:]
        if (size := size + len(block)) > MAX_LINE:
            raise too_long(name, "record")
    last = "".join([*parts, carried])
    if kind:
        yield kind, last
    if f"</{kind}>" in last and "</PubmedArticleSet>" not in last and is_set:
        raise InputError(f"{name}: the XML is cut short; download or copy it again")


def _trimmed(xml: str, kind: str) -> str:
    xml = xml[: xml.rfind(f"</{kind}>") + len(kind) + 3]
    for tag in _UNUSED:
        if 0 < (start := xml.find(f"<{tag}>")) < (end := xml.rfind(f"</{tag}>")):
            xml = xml[:start] + xml[end + len(tag) + 3 :]
    return xml


def _document(content: Element, origin: str) -> Document:
    values = {}
    for role, finders in _FINDERS[str(content.tag)].items():
        for find in finders:
            if (found := find(content)) and (value := _text(found[0], " " * (role == "year"))):
                values[role] = value
                break
    if content.tag == "BookDocument":
        values["type"] = "chapter" if "journal" in values else "book"
    sections = _ABSTRACT(content) or _OTHER_ABSTRACT(content)
    values["abstract"] = " ".join(filter(None, map(_section, sections)))
    authors = [
        ", ".join([part.text or "" for part in author.iterchildren(*_NAME_PARTS)])
        for author in _AUTHORS(content)
    ]
    return document_of(values, origin, authors, list(map(_text, _KEYWORDS(content))))


def _section(section: Element) -> str:
    text, label = _text(section), section.get("Label", "").rstrip(": ")
    return f"{label}: {text}" if text and label and label != "UNLABELLED" else text


def _text(element: Element, between: str = "") -> str:
    return one_line(between.join(element.itertext()) if len(element) else element.text or "")
