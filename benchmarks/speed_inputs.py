"""The documents that speed.py times. No text is in two inputs.

English articles come from the split itself. The other collections have none, so "dev" is one half
and "test" the other; word lists and vectors were built from their unlabelled text. There are no
Indonesian full texts, so runs of health pages stand in.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from typing import NamedTuple

from common import SEED, Record, document, load, scorer, shared

from medkey.documents import SEPARATOR, Document

LONGER = 10
KINDS = ("title", "post", "abstract", "fulltext")
_COUNTS = {
    "en": {"title": (1000, 50), "post": (1000, 50), "abstract": (1500, 40), "fulltext": (100, 4)},
    "id": {"title": (1000, 100), "post": (1000, 50), "abstract": (150, 15), "fulltext": (10, 1)},
}
"""How many documents an input has, at their own length and ten times as long."""
_WARM_UP = 3
_PAGES = 20
"""So many health pages are about as long as an English full text."""


class Input(NamedTuple):
    kind: str
    language: str
    long: bool = False

    def __str__(self) -> str:
        return f"{self.kind} {self.language}{f' ×{LONGER}' * self.long}"


class Material(NamedTuple):
    """The documents of each input, and for each language a few others that load the models."""

    inputs: dict[Input, list[Document]]
    warm_up: dict[str, list[Document]]


def material(split: str, share: float) -> Material:
    """All inputs, each with this share of its documents."""
    found = Material({}, {language: [] for language in _COUNTS})
    streams = {"en": _english(split), "id": _indonesian(split)}
    for kind in KINDS:
        for language, counts in _COUNTS.items():
            stream = streams[language][kind]
            single, long = (max(1, round(size * share)) for size in counts[kind])
            if kind != "fulltext":
                found.warm_up[language] += islice(stream, _WARM_UP)
            found.inputs[Input(kind, language)] = list(islice(stream, single))
            found.inputs[Input(kind, language, True)] = [_joined(stream) for _ in range(long)]
    return found


def characters(documents: Sequence[Document]) -> int:
    return sum(len(each.text) for each in documents)


def first(documents: Sequence[Document], budget: float) -> list[Document]:
    """About as many of the documents as have so many characters; at least one."""
    return list(documents[: max(1, round(len(documents) * budget / characters(documents)))])


def _english(split: str) -> dict[str, Iterator[Document]]:
    abstracts = iter(_shuffled(load(f"abstracts-{split}")))
    return {
        "title": (Document(body=record["title"]) for record in abstracts),
        "post": map(_post, _half("english/posts", split)),
        "abstract": map(document, abstracts),
        "fulltext": map(document, _shuffled(load(f"fulltext-{split}"))),
    }


def _indonesian(split: str) -> dict[str, Iterator[Document]]:
    from medkey.training.collections import halve

    posts = iter(_half("indonesian/posts", split))
    pages = map(_post, _half("indonesian/health-articles", split))
    abstracts = halve(list(map(document, _read("indonesian/abstracts"))))[split == "test"]
    return {
        "title": (Document(body=record["title"]) for record in posts if record["title"]),
        "post": map(_post, posts),
        "abstract": iter(abstracts),
        "fulltext": (_joined(pages, _PAGES) for _ in count()),
    }


def _joined(stream: Iterator[Document], size: int = LONGER) -> Document:
    """The next document, with the texts of those after it added to its last part."""
    one = next(stream)
    part = "body" if one.body else "abstract"
    texts = [getattr(one, part), *(next(stream).text for _ in range(size - 1))]
    return replace(one, **{part: SEPARATOR.join(texts)})


def _post(record: Record) -> Document:
    return Document(body=scorer().full_text(record))


def _read(name: str) -> list[Record]:
    return scorer().read(str(shared(f"data/{name}.jsonl.gz")))


def _half(name: str, split: str) -> list[Record]:
    return _shuffled(_read(name))[split == "test" :: 2]


def _shuffled(records: list[Record]) -> list[Record]:
    return random.Random(SEED).sample(records, len(records))
