"""Which keyphrases of different documents are the same one."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from medkey.results import Keyphrase, Result
from medkey.text.hashing import RunHasher
from medkey.text.tokens import tokenize

_BATCH = 64  # Results

Key = str | int
"""A concept's id, or else the hash of a phrase's forms."""


def keyed(results: Iterator[Result], concepts: bool) -> Iterator[tuple[Result, list[Key]]]:
    """Each Result with the key of each of its keyphrases.

    Args:
        concepts: Whether all phrases of one concept share a key, besides the forms of one phrase.
    """

    def concept(phrase: Keyphrase) -> str | None:
        return phrase.concept.id if concepts and phrase.concept else None

    while batch := list(islice(results, _BATCH)):
        unlinked: defaultdict[str, set[str]] = defaultdict(set)
        for result in batch:
            unlinked[result.language].update(each.text for each in result if not concept(each))
        forms = {code: _forms(list(texts), code) for code, texts in unlinked.items() if texts}
        for result in batch:
            yield result, [concept(each) or forms[result.language][each.text] for each in result]


def _forms(texts: list[str], language: str) -> dict[str, int]:
    tokens = tokenize(texts, language)
    return dict(zip(texts, RunHasher(tokens.form).between(tokens.bounds).tolist(), strict=True))
