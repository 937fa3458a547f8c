"""Another tool's keyphrases, to be scored like a method's."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Self

from medkey.documents import Document
from medkey.errors import InputError, UsageError
from medkey.evaluation.matching import distinct_keys
from medkey.evaluation.metrics import CUTOFFS
from medkey.readers import streams
from medkey.readers.jsonl import read_jsonl
from medkey.readers.records import broken, from_record

_SHAPE = 'write each line as {"id": ..., "keyphrases": [...]}'


class Predictions:
    """Phrases, best first, by document id.

    Args:
        phrases: For each id, a list of strings.
        name: What reports call these predictions.
    """

    def __init__(self, phrases: Mapping[str, Iterable[str]], name: str = "predictions") -> None:
        if not hasattr(phrases, "items"):
            raise UsageError("expected a dict of phrases by id; for a file, use Predictions.read")
        self.name = name
        self._keys: dict[str, str] = {}  # one string a document is far smaller than a list
        for identifier, ranked in phrases.items():
            listed = list(ranked) if isinstance(ranked, Iterable) else [None]
            if isinstance(ranked, str) or not all(isinstance(phrase, str) for phrase in listed):
                raise UsageError(f"{name}: give a list of strings for each id, best first")
            self._add(str(identifier), listed)

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Self:
        """Read JSON Lines of ``id`` and ``keyphrases``, such as ``medkey extract`` writes.

        Raises:
            InputError: If the file is missing or empty, a line is broken, or an id repeats.
        """
        predictions = cls({}, str(path))
        with streams.explained(str(path)), Path(path).open("rb") as stream:
            _, content = streams.unpack(stream)
            for line in read_jsonl(content, str(path), _prediction):
                if line.error:
                    raise InputError(f"{line.error}; mend or remove the line")
                if line.id in predictions._keys:
                    raise InputError(
                        f"{line.origin}: an earlier line has this id; keep one line for each id"
                    )
                if line.id is not None:
                    predictions._add(line.id, line.keyphrases)
        if not predictions:
            raise InputError(f"{path}: the file has no predictions; {_SHAPE}")
        return predictions

    def __len__(self) -> int:
        return len(self._keys)

    def __contains__(self, identifier: object) -> bool:
        return identifier in self._keys

    def match_keys(self, identifier: str) -> list[str]:
        """The first distinct match keys of a document's phrases."""
        return self._keys[identifier].splitlines()

    def _add(self, identifier: str, phrases: Iterable[str]) -> None:
        self._keys[identifier] = "\n".join(distinct_keys(phrases)[: max(CUTOFFS)])


def _prediction(record: Mapping[str, object], origin: str) -> Document:
    """The line's id and phrases; no id if the line only says that the tool failed."""
    if record.get("error"):
        return Document(origin=origin)
    line = from_record({**record, "title": ""}, origin)
    has_phrases = not {"keyphrases", "keywords"}.isdisjoint(map(str.lower, record))
    if line.error or (line.id is not None and has_phrases):
        return line
    return broken(origin, 'a prediction needs "id" and "keyphrases"')
