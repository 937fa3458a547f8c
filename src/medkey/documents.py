"""What goes into an extractor."""

from dataclasses import dataclass, field

MAX_CHARACTERS = 20_000_000
"""The longest text of one document; a thick textbook has about five million characters."""

SEPARATOR = "\n\n"


@dataclass(frozen=True, slots=True)
class Document:
    """An article or a post.

    Attributes:
        id: The record's own identifier, which its Result repeats.
        keyphrases: The authors' keywords, for training and evaluation. Extraction ignores them.
        origin: Where the record was read, such as ``"export.jsonl, line 7"``, for messages.
        error: Why the record could not be read. It then stands in for the broken record, so that
            the records after it are not lost.
    """

    id: str | None = None
    title: str = ""
    abstract: str = ""
    body: str = ""
    keyphrases: tuple[str, ...] = ()
    origin: str | None = field(default=None, compare=False)
    error: str | None = None

    @property
    def text(self) -> str:
        """The title, abstract and body joined by blank lines: the text that spans point into."""
        return SEPARATOR.join(part for part in (self.title, self.abstract, self.body) if part)
