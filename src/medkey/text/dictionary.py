"""A language's own list of medical terms, ``terms.tsv``."""

from typing import NamedTuple

from medkey.text.language import FOLDER


class Row(NamedTuple):
    """A term with its type and the id of its MeSH record, if any.

    Attributes:
        ambiguous: Not empty if the term has an everyday meaning too.
    """

    term: str
    type: str
    mesh: str
    ambiguous: str


def read_dictionary(language: str) -> list[Row]:
    """The rows below the header."""
    lines = (FOLDER / language / "terms.tsv").read_text("utf-8").splitlines()
    return [Row(*line.split("\t")) for line in lines[1:]]
