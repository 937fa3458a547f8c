"""Parting records into folds, with near-copies on one side."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from medkey.documents import Document
from medkey.errors import InputError
from medkey.training.copies import families


class Split(NamedTuple):
    """Records to learn from, records to be tested on, and the seed of the training."""

    train: list[Document]
    test: list[Document]
    seed: int


class Splitter:
    """Deals the same records into folds."""

    def __init__(self, records: Sequence[Document]) -> None:
        self._records, self._families = records, families(records)

    def folds(self, count: int, seed: int) -> list[Split]:
        """A Split for each of `count` folds of about one size. Each fold has some keyphrase.

        Raises:
            InputError: There are too few different records.
        """
        if (distinct := sum(map(self._has_keyphrases, self._families))) < count:
            raise InputError(
                f"{count} folds need as many records with keyphrases that are not near-copies of"
                f" each other, and there are {distinct}: add more records"
            )
        groups = random.Random(seed).sample(self._families, len(self._families))
        groups.sort(key=lambda group: (not self._has_keyphrases(group), -len(group)))
        folds: list[set[int]] = [set() for _ in range(count)]
        for group in groups:
            min(folds, key=len).update(group)
        return [
            Split(
                [record for number, record in enumerate(self._records) if number not in fold],
                [self._records[number] for number in sorted(fold)],
                seed,
            )
            for fold in folds
        ]

    def _has_keyphrases(self, group: list[int]) -> bool:
        return any(self._records[number].keyphrases for number in group)
