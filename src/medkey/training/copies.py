"""Keeping held-out texts, and their near-copies, out of what a model learns from."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from medkey.documents import Document

_WORD = re.compile(r"[^\W\d_]+|\d+")
_RUN = 3
_SHARE = 0.4
_FEWEST_RUNS = 8


def without_copies(documents: Iterable[Document], held_out: Iterable[Document]) -> list[Document]:
    """The documents, less those that nearly repeat a held-out one, hold one, or are part of one.

    Two texts are near-copies when they share 40% of the shorter one's runs of three words. A text
    of a few words may be a stock phrase of a longer one, so there the longer one's runs count.
    """
    copied = _originals(held_out)
    return [document for document in documents if not copied(document)]


def families(documents: Sequence[Document]) -> list[list[int]]:
    """The documents' numbers, in the smallest groups that keep near-copies together."""
    copied, groups = _originals(documents), []
    left = set(range(len(documents)))
    for first in range(len(documents)):
        if first in left:
            left.remove(first)
            group = [first]
            for number in group:
                group += (found := left.intersection(copied(documents[number])))
                left -= found
            groups.append(sorted(group))
    return groups


def _originals(held_out: Iterable[Document]) -> Callable[[Document], list[int]]:
    """What gives the numbers of those of these documents of which another is a near-copy."""
    holders: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    sizes = []
    for number, runs in enumerate(map(_runs, held_out)):
        sizes.append(len(runs))
        for run in runs:
            holders[run].append(number)

    def copied(document: Document) -> list[int]:
        runs, found = _runs(document), []
        shared = Counter(number for run in runs if run in holders for number in holders[run])
        for number, count in shared.items():
            fewer, more = sorted((len(runs), sizes[number]))
            if count >= _SHARE * (fewer if fewer >= _FEWEST_RUNS else more):
                found.append(number)
        return found

    return copied


def _runs(document: Document) -> set[tuple[str, ...]]:
    words = _WORD.findall(document.text.lower())
    return {tuple(words[at : at + _RUN]) for at in range(max(1, len(words) - _RUN + 1))}
