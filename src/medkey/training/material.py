"""Reading what the paper's features learn from: text, a dictionary, and tagged sentences."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path

from medkey.documents import Document
from medkey.errors import InputError, UsageError
from medkey.evaluation.sources import Sources, read_sources
from medkey.readers.lists import read_list
from medkey.tagging.dictionary import TYPES
from medkey.training.records import RecordCounts

Terms = str | PathLike[str] | Iterable[str] | Mapping[str, str]


def read_unlabelled(sources: Sources, counts: RecordCounts) -> list[Document]:
    """The texts. Each line of a plain text file is one, so that a copy in it is dropped alone."""
    texts = []
    for document in _readable(sources, counts, labels=False):
        if document.origin and not (document.fields or document.title or document.abstract):
            texts += [Document(body=line) for line in document.body.splitlines()]
        else:
            texts.append(document)
    texts = [each for each in texts if any(map(str.isalpha, each.text))]
    if not texts:
        raise InputError(_with_cause("the unlabelled text has no words", counts))
    return texts


def read_tagged(sources: Sources, counts: RecordCounts) -> list[Document]:
    """The sentences that have parts of speech."""
    sentences = [each for each in _readable(sources, counts) if each.tags]
    if not sentences:
        problem = 'no sentence has parts of speech: give CoNLL-U, or "tokens" and "tags" in JSON'
        raise InputError(_with_cause(problem, counts))
    return sentences


def read_entities(sources: Sources, counts: RecordCounts) -> list[Document]:
    """The texts, of which some must have entities."""
    texts = list(_readable(sources, counts))
    if not any(each.entities for each in texts):
        problem = (
            'no text has entities: give CoNLL with labels such as B-DRUG, or "entities" in JSON'
        )
        raise InputError(_with_cause(problem, counts))
    return texts


def read_terms(terms: Terms) -> dict[str, str]:
    """Each term with its type, which is "other" unless the next column names one of `TYPES`.

    Raises:
        UsageError: They are not `Terms`, their file cannot be read, or there is none.
    """
    rows: Iterable[Iterable[object]]
    if isinstance(terms, str | PathLike):
        try:
            rows = read_list(Path(terms)).values()
        except InputError as error:
            problem = f"the dictionary is a text file with one term a line; {error}"
            raise UsageError(problem) from None
    elif isinstance(terms, Mapping):
        rows = terms.items()
    else:
        rows = zip(terms if isinstance(terms, Iterable) else [terms])
    found = {}
    for term, *rest in rows:
        if not isinstance(term, str):
            raise UsageError("dictionary must be a file's path, a list of terms, or types by term")
        kind = str(rest[0]).strip().lower() if rest else ""
        if any(map(str.isalpha, term)):
            found[term.strip()] = kind if kind in TYPES else "other"
    if not found:
        raise UsageError("the dictionary has no terms: give one a line, or in the first column")
    return found


def _readable(sources: Sources, counts: RecordCounts, labels: bool = True) -> Iterator[Document]:
    for document in read_sources(sources):
        if error := document.error or (labels and document.label_error):
            counts.add_unreadable(error)
        else:
            yield document


def _with_cause(problem: str, counts: RecordCounts) -> str:
    return "; also ".join([problem, *counts.errors[-1:]])
