"""Looser matches than equality, between match keys."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence, Set

NEAR = 0.6


def is_near(first: str, second: str) -> bool:
    """Whether the F1 of two keys' words is at least `NEAR`."""
    ours, theirs = set(first.split()), set(second.split())
    return 2 * len(ours & theirs) >= NEAR * (len(ours) + len(theirs))


def partial_hits(keywords: Set[str], listed: Collection[str]) -> int:
    """The true positives of Saputra and others' (2018) partial match, where one word is enough.

    Equal phrases are paired first. Of the rest, as many as possible are paired with a phrase that
    shares a word. No phrase is in two pairs, and the order of the list plays no part.
    """
    exact = {key for key in listed if key in keywords}
    holders = defaultdict(list)
    for keyword in keywords - exact:
        for word in keyword.split():
            holders[word].append(keyword)
    partner: dict[str, str] = {}
    for key in set(listed) - exact:
        _pair(key, holders, partner)
    return len(exact) + len(partner)


def _pair(key: str, holders: Mapping[str, Sequence[str]], partner: dict[str, str]) -> None:
    """Give a key a keyword, if need be by moving earlier keys on to other keywords of theirs."""
    before: dict[str, str | None] = {}
    searched: set[str] = set()
    queue: list[str | None] = [None]
    for taken in queue:
        words = set((key if taken is None else partner[taken]).split()) - searched
        searched |= words
        for keyword in (each for word in words for each in holders.get(word, ())):
            if keyword in before:
                continue
            before[keyword] = taken
            if keyword not in partner:
                while (previous := before[keyword]) is not None:
                    partner[keyword], keyword = partner[previous], previous
                partner[keyword] = key
                return
            queue.append(keyword)
