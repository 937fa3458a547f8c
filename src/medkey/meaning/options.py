"""The Extractor's options for meaning, checked and loaded."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from medkey.errors import InputError, UsageError
from medkey.meaning.annotation import Annotator
from medkey.results import TYPES

_LISTS = (".txt", ".csv", ".tsv")


def annotator(
    type: object, vocabulary: object, only_vocabulary: object, exclude: object
) -> Annotator:
    """The Annotator for these arguments of `Extractor`. Their files are read now.

    Raises:
        UsageError: An argument is wrong, or its file cannot be used.
    """
    types = [kind.lower() if isinstance(kind, str) else kind for kind in _several(type)]
    for kind in types:
        if not isinstance(kind, str) or kind not in TYPES:
            raise UsageError(f"unknown type {kind!r}; choose {', '.join(TYPES)}")
    if not isinstance(vocabulary, str | PathLike | None):
        raise UsageError("vocabulary must be the path of a CSV, TSV, OBO or MeSH XML file")
    if only_vocabulary and vocabulary is None:
        raise UsageError("only_vocabulary needs a vocabulary: name its file")
    unwanted = _several(exclude)
    if vocabulary is None and not unwanted:
        return Annotator(frozenset(map(str, types)))

    from medkey.meaning.vocabulary import Exclusions, Vocabulary
    from medkey.meaning.vocabulary_files import read_vocabulary
    from medkey.readers.lists import read_list

    phrases = []
    try:
        for item in unwanted:
            if not isinstance(item, str | PathLike):
                raise UsageError("exclude must be phrases, or the path of a file with one a line")
            rows = read_list(_path(item)).values() if names_file(item) else [[str(item)]]
            phrases += [cell for row in rows for cell in row]
        own = None if vocabulary is None else Vocabulary(read_vocabulary(_path(vocabulary)))
    except InputError as error:
        raise UsageError(str(error)) from None
    exclusions = Exclusions(phrases) if phrases else None
    return Annotator(frozenset(map(str, types)), own, bool(only_vocabulary), exclusions)


def names_file(item: object) -> bool:
    """Whether an item of `exclude` is a file of phrases, and not a phrase."""
    return item.lower().endswith(_LISTS) if isinstance(item, str) else isinstance(item, PathLike)


def _several(value: object) -> list[object]:
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _path(name: "str | PathLike[str]") -> Path:
    if "\0" in str(name):
        raise UsageError("a file's name cannot hold a NUL character")
    return Path(name)
