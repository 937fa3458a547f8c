"""Articles in JATS XML, the format of PubMed Central and of most publishers."""

import re
from collections.abc import Iterator
from html.entities import html5
from typing import BinaryIO, cast

from lxml import etree
from lxml.etree import _Element as Element

from medkey.documents import SEPARATOR, Citation, Document
from medkey.errors import InputError
from medkey.readers.citations import citation_of, year_of
from medkey.readers.markup import without_notices

_CHUNK = 1 << 16
_ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)(\w{1,32};)")
_CUT_ENTITY = re.compile(rb"&\w{0,32}\Z")

_LEFT_OUT = frozenset(
    {
        *("table-wrap", "table-wrap-group", "table", "array", "fig", "fig-group"),
        *("graphic", "inline-graphic", "media", "supplementary-material", "chem-struct-wrap"),
        *("disp-formula", "disp-formula-group", "inline-formula", "tex-math", "math"),
        *("ref-list", "element-citation", "mixed-citation", "citation", "fn", "fn-group", "ack"),
        *("glossary", "kwd-group", "sec-meta", "label", "object-id", "permissions", "index-term"),
    }
)
_BLOCKS = frozenset(
    {"sec", "title", "p", "list", "list-item", "def-item", "term", "disp-quote", "boxed-text"}
)
_STYLES = frozenset({"italic", "bold", "sub", "sup"})
_SIDE_ABSTRACT = re.compile(
    r"graphic|teaser|toc|highlight|pr[eé]cis|short|summary|synopsis|key.?(point|message)"
    r"|video|editor|author|plain|lay|significance",
    re.IGNORECASE,
)
_IDENTIFIERS = ("pmcid", "pmc", "pmid", "doi")
_CITED = {
    "volume": "volume",
    "issue": "issue",
    "pages": "fpage",
    "last_page": "lpage",
    **{kind: f"article-id[@pub-id-type='{kind}']" for kind in ("doi", "pmid")},
}

# XML cannot hold control characters, so these two marks never collide with an article's text.
_BREAK, _CITATION = "\x01", "\x02"
_NUMBERED = re.compile(r"(?!.*\d{4})[\W\d]*+(?:(?<=\d)[a-z]\W*)?")  # not the year of "Lee, 2019"
_CITATIONS = re.compile(r"\x02(?:[ ,;–—−‐-]*\x02)*")
_BRACKETED = re.compile(r"\[ ?\x02 ?[\])]|\( ?\x02 ?[\])]")
_KEYWORD_LINE = re.compile(r"key ?words?\s*:", re.IGNORECASE)


def read_jats(stream: BinaryIO, name: str) -> Iterator[Document]:
    """Yield each article of a JATS file or a `<pmc-articleset>`, holding one in memory at a time.

    Raises:
        InputError: The XML is broken, or holds no JATS article.
    """
    count = 0
    try:
        for article in _articles(stream):
            if article.find("{*}front") is None and article.find("{*}body") is None:
                continue
            count += 1
            alone = article.getparent() is None
            yield _document(article, name if alone else f"{name}, article {count}")
            _release(article)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name}: {_fault(error)}") from None
    if not count:
        raise InputError(
            f"{name}: this XML is not JATS or PubMed's: it has no <article> with a front or body"
        )


def _articles(stream: BinaryIO) -> Iterator[Element]:
    """Each `<article>` as it closes, those just before a fault in the XML included."""
    parser = etree.XMLPullParser(
        tag="{*}article",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    while chunk := stream.read(_CHUNK):
        while _CUT_ENTITY.search(chunk[-40:]) and (byte := stream.read(1)):
            chunk += byte
        try:
            parser.feed(with_known_entities(_without_references(chunk)))
        finally:
            yield from (cast(Element, article) for _, article in parser.read_events())
    parser.close()


def _without_references(chunk: bytes) -> bytes:
    """Whole references go unparsed, being half of an article's tags. Their line ends stay."""
    parts = chunk.split(b"ref-list")
    for index, part in enumerate(parts):
        start, end = part.find(b"<ref id="), part.rfind(b"</ref>")
        if 0 <= start < end and part.find(b"</article>", start, end) < 0:
            lines = b"\n" * part.count(b"\n", start, end)
            parts[index] = part[:start] + b"<ref>" + lines + part[end:]
    return b"ref-list".join(parts)


def with_known_entities(xml: bytes) -> bytes:
    """`xml` with `&alpha;` turned into `&#945;`, which needs no DTD."""
    return _ENTITY.sub(_as_numbers, xml)


def _as_numbers(entity: re.Match[bytes]) -> bytes:
    characters = html5.get(entity[1].decode(), "")
    return b"".join(b"&#%d;" % ord(each) for each in characters) or entity[0]


def _fault(error: etree.XMLSyntaxError) -> str:
    """The cause in our own words, since the parser's message may quote the text."""
    if re.search("amplification|entity reference loop|entity nesting", error.msg):
        return "the XML's entities expand without limit"
    if re.search("(?i)encoding|UTF-8", error.msg):
        return "the XML is not in the encoding that it declares; save it as UTF-8"
    return f"the XML is broken or cut short at line {max(error.lineno or 1, 1)}"


def _release(article: Element) -> None:
    article.clear()
    for element in (article, *article.iterancestors()):
        while (parent := element.getparent()) is not None and element.getprevious() is not None:
            del parent[0]


def _document(article: Element, origin: str) -> Document:
    meta = "{*}front/{*}article-meta/{*}"
    keywords = map(_line, article.iterfind(meta + "kwd-group//{*}kwd"))
    return Document(
        id=_identifier(article.findall(meta + "article-id")),
        title=": ".join(
            _line(part)
            for tag in ("article-title", "subtitle")
            for part in article.iterfind(meta + "title-group/{*}" + tag)
        ).strip(": "),
        abstract=_abstract(article.findall(meta + "abstract")),
        body=SEPARATOR.join(
            paragraph for body in article.iterfind("{*}body") for paragraph in _paragraphs(body)
        ),
        keyphrases=tuple(dict.fromkeys(filter(None, keywords))),
        origin=origin,
        year=year_of(article.findtext(meta + "pub-date/{*}year", "")),
        citation=_citation(article, meta),
    )


def _citation(article: Element, meta: str) -> Citation:
    values = {role: article.findtext(meta + path, "").strip() for role, path in _CITED.items()}
    values["journal"] = article.findtext("{*}front/{*}journal-meta//{*}journal-title", "").strip()
    names = article.iterfind(meta + "contrib-group/{*}contrib[@contrib-type='author']/{*}name")
    authors = [", ".join(part.text for part in name[:2] if part.text) for name in names]
    return citation_of(values, authors)


def _identifier(elements: list[Element]) -> str | None:
    found = {element.get("pub-id-type"): _line(element) for element in elements}
    for kind in _IDENTIFIERS:
        if value := found.get(kind):
            return "PMC" + value.removeprefix("PMC") if kind.startswith("pmc") else value
    return None


def _abstract(abstracts: list[Element]) -> str:
    """The main abstract as one paragraph, with each section's title as a label."""
    main = [each for each in abstracts if not _SIDE_ABSTRACT.search(each.get("abstract-type", ""))]
    # "summary" is a lay summary beside another abstract, but the main one when it stands alone.
    main += [each for each in abstracts if each.get("abstract-type") == "summary"]
    return without_notices(" ".join(_labelled(main[0]))) if main else ""


def _labelled(section: Element) -> Iterator[str]:
    if section.text and section.text.strip():
        yield _line(section)
        return
    for child in section.iterchildren("{*}*"):
        if _tag(child) == "sec":
            yield from _labelled(child)
        elif _tag(child) != "title":
            yield from _paragraphs(child)
        elif _tag(section) == "sec" and (label := _line(child).rstrip(":. ")):
            yield label + ":"


def _line(element: Element) -> str:
    return " ".join(_paragraphs(element))


def _paragraphs(element: Element) -> list[str]:
    pieces: list[str] = []
    _collect(element, pieces)
    text = " ".join("".join(pieces).split())
    if _CITATION in text:
        text = _BRACKETED.sub(_CITATION, _CITATIONS.sub(_CITATION, text))
        text = text.replace(" " + _CITATION, "").replace(_CITATION, "")
    paragraphs = (paragraph.strip() for paragraph in text.split(_BREAK))
    return [each for each in paragraphs if each and not _KEYWORD_LINE.match(each)]


def _collect(element: Element, pieces: list[str]) -> None:
    """Add the element's text as a reader sees it, with marks for breaks and citations."""
    if isinstance(element, etree._Entity):  # the file's own, or any in UTF-16
        pieces.append(html5.get(f"{element.name};", ""))
        return
    tag = _tag(element)
    if tag in _LEFT_OUT:
        return
    if tag in _STYLES and not len(element):
        pieces.append(element.text or "")
        return
    start = len(pieces)
    edge = _BREAK if tag in _BLOCKS else " " if tag == "break" else ""
    pieces += (edge, element.text or "")
    for child in element:
        _collect(child, pieces)
        pieces.append(child.tail or "")
    pieces.append(edge)
    if tag == "xref" and _is_mark(element.get("ref-type"), text := "".join(pieces[start:])):
        pieces[start:] = [_CITATION, text[len(text.rstrip()) :]]


def _is_mark(target: str | None, text: str) -> bool:
    """Whether a cross-reference is a note mark or a numbered citation, as against running text."""
    if target in ("fn", "author-notes", "aff"):
        return True
    return target in ("bibr", "ref") and _NUMBERED.fullmatch(text) is not None


def _tag(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]
