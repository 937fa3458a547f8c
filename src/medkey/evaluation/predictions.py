"""Another tool's keyphrases, to be scored like a method's."""

from collections.abc import Iterable, Mapping
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Self

from medkey.documents import Document
from medkey.errors import InputError, UsageError
from medkey.evaluation.matching import distinct_keys
from medkey.readers import streams
from medkey.readers.jsonl import read_jsonl
from medkey.readers.records import broken, from_record

Predicted = str | tuple[str, float] | tuple[float, str]

_SHAPE = 'write each line as {"id": ..., "keyphrases": [...]}'


class Predictions:
    """Phrases, best first, by document id.

    Args:
        phrases: For each id, a list of strings, or of pairs of a string and its score.
        name: What reports call these predictions.
    """

    def __init__(
        self, phrases: Mapping[str, Iterable[Predicted]], name: str = "predictions"
    ) -> None:
        if not hasattr(phrases, "items"):
            raise UsageError("expected a dict of phrases by id; for a file, use Predictions.read")
        self.name = name
        self._phrases: dict[str, str] = {}  # one string a document is far smaller than a list
        for identifier, ranked in phrases.items():
            entries = list(map(_without_score, ranked)) if isinstance(ranked, Iterable) else [None]
            listed = [entry for entry in entries if isinstance(entry, str)]
            if isinstance(ranked, str) or len(listed) < len(entries):
                raise UsageError(f"{name}: give a list of strings for each id, best first")
            self._add(str(identifier), listed)

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Self:
        """Read JSON Lines of ``id`` and ``keyphrases``, such as ``medkey extract`` writes.

        Raises:
            InputError: If the file is missing or empty, a line is broken, or an id repeats.
        """
        predictions = cls({}, str(path))
        with streams.opened(Path(path)) as (_, content):
            for line in read_jsonl(content, str(path), _prediction):
                if line.error:
                    remedy = "mend or remove the line" if predictions else _SHAPE
                    raise InputError(f"{line.error}; {remedy}")
                if line.id in predictions._phrases:
                    raise InputError(
                        f"{line.origin}: an earlier line has this id; keep one line for each id"
                    )
                if line.id is not None:
                    predictions._add(line.id, line.keyphrases)
        if not predictions:
            raise InputError(f"{path}: the file has no predictions; {_SHAPE}")
        return predictions

    def __len__(self) -> int:
        return len(self._phrases)

    def __contains__(self, identifier: object) -> bool:
        return identifier in self._phrases

    def match_keys(self, identifier: str, language: str = "en") -> list[str]:
        """The distinct match keys of a document's phrases."""
        return distinct_keys(self._phrases[identifier].split("\n"), language)

    def _add(self, identifier: str, phrases: Iterable[str]) -> None:
        self._phrases[identifier] = "\n".join(phrase.replace("\n", " ") for phrase in phrases)


def _prediction(record: Mapping[str, object], origin: str) -> Document:
    """The line's id and phrases; no id if the line only says that the tool failed."""
    if record.get("error"):
        return Document(origin=origin)
    fields = {name.strip().lower(): value for name, value in record.items()}
    lists = {name: fields[name] for name in ("keyphrases", "keywords") if name in fields}
    for name, phrases in lists.items():
        if isinstance(phrases, list):
            lists[name] = list(map(_without_score, phrases))
        elif isinstance(phrases, str) and phrases.count(",") > 1 and ";" not in phrases:
            return broken(origin, f'"{name}" is one string with commas, not a list')
    line = from_record(
        {"id": fields.get("id"), "_id": fields.get("_id"), "title": ""} | lists, origin
    )
    if line.error or (line.id is not None and lists):
        return line
    return broken(origin, 'a prediction needs "id" and "keyphrases"')


def _without_score(entry: object) -> object:
    """The phrase of a pair, as YAKE, KeyBERT, pke and rake-nltk return them."""
    match entry:
        case (str(phrase), Real()) | (Real(), str(phrase)):
            return phrase
    return entry
