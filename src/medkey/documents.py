"""What goes into an extractor."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

MAX_CHARACTERS = 20_000_000
"""The longest text of one document; a thick textbook has about five million characters."""

SEPARATOR = "\n\n"

Span = tuple[int, int]
TypedSpan = tuple[int, int, str]
Fields = tuple[tuple[str, object], ...]


class Citation(NamedTuple):
    """Where an article was published. What the record does not say is empty.

    Attributes:
        type: A RIS reference type, such as ``JOUR``, ``BOOK``, ``CHAP`` or ``CONF``.
        authors: One name each, as the record writes it.
        pages: One page, or a range such as ``101-109``.
        rest: All else that the record says, as ``(name, value)``, so that it can be written again.
    """

    type: str = ""
    authors: tuple[str, ...] = ()
    journal: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    doi: str = ""
    pmid: str = ""
    url: str = ""
    rest: Fields = ()


class Entry(NamedTuple):
    """A piece of a BibTeX file, cut around the value of its entry's ``keywords`` field.

    Attributes:
        keywords: That value. If it is None the field is missing, and would go between the two.
    """

    before: str
    keywords: str | None = None
    after: str = ""


@dataclass(frozen=True, slots=True)
class Document:
    """An article or a post.

    Extraction reads `title`, `abstract` and `body` alone. Labels are for training and evaluation;
    their offsets count code points of `text`, and the end is exclusive. The attributes from `year`
    on, like `origin`, describe the record and take no part in equality or hashing.

    Attributes:
        id: The record's own identifier, which its Result repeats.
        keyphrases: The authors' keywords; or else the text of each of `spans`, repeats kept.
        origin: Where the record was read, such as ``"export.jsonl, line 7"``, for messages.
        error: Why the record could not be read. It then stands in for the broken record, so that
            the records after it are not lost, and keeps what it can of `fields` and `ris`.
        spans: The occurrences of keyphrases, in order of position.
        entities: Spans with a type in lower case, such as ``symptom``; empty if none is given.
        sentences: Spans with a type in lower case, such as ``question``.
        tags: Every token with its part of speech, as the record writes it.
        labelled: Whether the record lists its spans, so that having none means no keyphrase.
        label_error: Why the record's offsets or tags could not be used; it names the record. The
            five attributes above are then empty. Extraction goes on, and whatever learns from
            labels or scores them must treat the record as broken.
        year: The year of publication or posting.
        fields: The ``(name, value)`` pairs of a table's row or a JSON object, in the file's order;
            empty for other formats. Names are as written, so they may repeat or be empty. Every
            row of a table has a pair for each header cell, then one with an empty name for each
            surplus cell, then ``sheet`` in a workbook of several. Values are as typed: strings from
            CSV; also int, float, bool, date, time, datetime and timedelta from XLSX; any JSON value
            from JSON. An empty cell is ``""``.
        separator: For a row of CSV, what divides its cells.
        citation: For a bibliographic record, or a row with such columns.
        ris: For RIS input, the record's own lines from ``TY`` to ``ER``, each ended by ``"\\n"``.
            The ``ER`` line is added if the file lacks it.
        bibtex: For BibTeX input, the entry with the text around it; together they are the file.
    """

    id: str | None = None
    title: str = ""
    abstract: str = ""
    body: str = ""
    keyphrases: tuple[str, ...] = ()
    origin: str | None = field(default=None, compare=False)
    error: str | None = None
    spans: tuple[Span, ...] = ()
    entities: tuple[TypedSpan, ...] = ()
    sentences: tuple[TypedSpan, ...] = ()
    tags: tuple[TypedSpan, ...] = ()
    labelled: bool = field(default=False, compare=False)
    label_error: str | None = field(default=None, compare=False)
    year: int | None = field(default=None, compare=False)
    fields: Fields = field(default=(), compare=False, repr=False)
    citation: Citation | None = field(default=None, compare=False, repr=False)
    ris: str | None = field(default=None, compare=False, repr=False)
    bibtex: Entry | None = field(default=None, compare=False, repr=False)
    separator: str = field(default="", compare=False, repr=False)

    @property
    def text(self) -> str:
        """The title, abstract and body joined by blank lines: the text that spans point into."""
        return SEPARATOR.join(part for part in (self.title, self.abstract, self.body) if part)

    def possible_files(self) -> Iterator[str]:
        """The ways to read a file's name from `origin`, shortest first; a name may have commas."""
        return accumulate((self.origin or "").split(", "), "{}, {}".format)
