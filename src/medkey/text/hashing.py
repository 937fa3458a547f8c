"""64-bit hashes of words and of runs of values, the same in every process and on every machine.

Models store these hashes in place of words, so changing one changes the model format.
"""

from functools import cache
from hashlib import blake2b

import numpy as np

from medkey.arrays import Hashes, Indices, Integers, totals

_BASE = 0x9E3779B97F4A7C15
ALL_BITS = (1 << 64) - 1
_KEPT_POWERS = 1 << 18
_new_digest = blake2b(digest_size=8).copy  # twice as fast as setting one up


def hash_word(word: str) -> int:
    """The hash of one string."""
    digest = _new_digest()
    digest.update(word.encode("utf-8", "surrogatepass"))
    return int.from_bytes(digest.digest(), "little")


class RunHasher:
    """Hashes any run of a sequence in constant time, wherever in the sequence the run stands.

    A run's hash is the polynomial sum of v[i] · B^(i + 1) modulo 2^64, taken from prefix sums.
    """

    def __init__(self, values: Integers) -> None:
        size = len(values)
        powers = _kept_powers(size.bit_length()) if size < _KEPT_POWERS else _powers(size + 1)
        self._inverses = powers[1]
        self._sums = totals(values * powers[0][1 : size + 1], np.uint64)

    def __call__(self, starts: Indices, ends: Indices) -> Hashes:
        """The hashes of ``values[start:end]`` for each start and end."""
        return (self._sums[ends] - self._sums[starts]) * self._inverses[starts]

    def between(self, bounds: Indices) -> Hashes:
        """The hash of the run from each bound to the next."""
        sums = self._sums[bounds]
        return (sums[1:] - sums[:-1]) * self._inverses[bounds[:-1]]


def hash_singly(values: Hashes) -> Hashes:
    """What a RunHasher gives for each value as a run of one."""
    return values * np.uint64(_BASE)


def _powers(size: int) -> tuple[Hashes, Hashes]:
    """B^i and B^-i for i below `size`."""
    table = np.empty((2, size), np.uint64)
    table[0], table[1], table[:, 0] = _BASE, pow(_BASE, -1, 1 << 64), 1
    table.cumprod(axis=1, out=table)
    return table[0], table[1]


@cache
def _kept_powers(bits: int) -> tuple[Hashes, Hashes]:
    return _powers(1 << bits)
