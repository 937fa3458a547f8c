"""Reading the files that the bundled models are built from."""

import re
from collections.abc import Iterable
from pathlib import Path

from medkey.documents import Document
from medkey.errors import InputError
from medkey.readers import read
from medkey.text.dictionary import read_dictionary


def path(folder: Path, name: str) -> Path:
    """Where a set of records is."""
    return folder / f"{name}.jsonl.gz"


def records(folder: Path, *names: str) -> list[Document]:
    """All the records of some sets, which must have no broken one."""
    documents = [document for name in names for document in read(path(folder, name))]
    if problem := next(filter(None, (d.error or d.label_error for d in documents)), None):
        raise InputError(problem)
    return documents


def number(record: Document) -> int:
    """The number that a record's id ends in."""
    return int(re.split(r"\D", record.id or "0")[-1])


def half(documents: Iterable[Document], *, odd: bool = False) -> list[Document]:
    """The even-numbered records, or the others, of a set that has no split of its own."""
    return [document for document in documents if number(document) % 2 == odd]


def answers(posts: Iterable[Document]) -> list[Document]:
    """The doctors' answers to forum posts, as texts of their own."""
    return [Document(body=str(text)) for post in posts if (text := dict(post.fields).get("answer"))]


def term_types(language: str) -> dict[str, str]:
    """Each term of the language's own dictionary, with its type."""
    return {row.term: row.type for row in read_dictionary(language)}
