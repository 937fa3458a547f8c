"""A stored record, and what makes two records the same one."""

import hashlib
import json
import os
from functools import lru_cache
from typing import NamedTuple

from medkey.documents import Document
from medkey.results import Concept, Keyphrase, Result

UNNAMED = ""
"""The source of whatever was not read from a file."""

_DIGEST_LENGTH = 16
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Record(NamedTuple):
    """A row of the table ``records``, less its number."""

    source: str
    id: str
    digest: str
    title: str
    abstract: str
    body: str
    language: str
    keyphrases: str

    @property
    def document(self) -> Document:
        """The text and its id."""
        return Document(self.id, self.title, self.abstract, self.body)

    def is_whole(self) -> bool:
        """Whether the text is what was stored, and the keyphrases can be read."""
        try:
            self.phrases()
            return self.digest == _digest(self.title, self.abstract, self.body)
        except (ValueError, LookupError, TypeError):
            return False

    def phrases(self) -> list[Keyphrase]:
        """The keyphrases, as extraction gave them."""
        return [
            Keyphrase(
                each["text"],
                each["score"],
                tuple(map(tuple, each["spans"])),
                each["abbreviation"],
                type=each["type"],
                concept=each["concept"] and Concept(**each["concept"]),
                negated=each["negated"],
            )
            for each in json.loads(self.keyphrases)
        ]


class Recorder:
    """Makes the Records of one run. Their source is `source`, or else their file's real path."""

    def __init__(self, source: str | None) -> None:
        self._source = source
        self._real_file = lru_cache(maxsize=8)(real_file)

    def __call__(self, document: Document, result: Result) -> Record:
        # UTF-8 has no lone surrogates. A question mark for each leaves the offsets true.
        parts = (document.title, document.abstract, document.body)
        title, abstract, body = [part.encode(errors="replace").decode() for part in parts]
        digest = _digest(title, abstract, body)
        source, identifier = self._identify(document)
        return Record(
            storable(source if self._source is None else self._source),
            storable(identifier or digest),
            digest,
            title,
            abstract,
            body,
            result.language,
            _encode([phrase.to_dict() for phrase in result]),
        )

    def _identify(self, document: Document) -> tuple[str, str | None]:
        """The source and id. A reader's "posts.csv, line 7" is no id: rows move."""
        origin = document.origin or ""
        identifier = "" if document.id is None else str(document.id)
        names = document.possible_files()
        name = next(filter(self._real_file, names), origin.partition(", ")[0])
        source, place = self._real_file(name), origin[len(name) :]
        file = os.path.basename(name)  # noqa: PTH119
        if origin and (identifier.endswith(file + place) or identifier == f"stdin{place}"):
            return source, file if source and not place else None
        return source, identifier


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:_DIGEST_LENGTH]


def real_file(name: str) -> str:
    """A file's absolute path with links followed; UNNAMED if there is no such file."""
    return os.path.realpath(name) if os.path.isfile(name) else UNNAMED  # noqa: PTH113


def storable(name: str) -> str:
    """A name with the bytes that were not UTF-8 spelled out."""
    return name.encode(errors="backslashreplace").decode()
