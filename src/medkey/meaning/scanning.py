"""The terms anywhere in a batch of texts.

This reads every word, so Python sees only the terms that have conditions or several words.
"""

import numpy as np

from medkey.arrays import Indices, Mask, ranges
from medkey.meaning.bundled import OPPOSING, PLAIN
from medkey.meaning.linking import CONDITIONAL, Linker
from medkey.meaning.terms import Terms
from medkey.text import links

Runs = Indices
"""Three rows: the first token of each term, the token after its last, and its sense."""


class Scan:
    """A table's terms in a batch.

    Attributes:
        hits: Every term that cuts no compound and meets its conditions, in order of start.
        opposed: For each token, whether it follows a word such as "non".
    """

    def __init__(self, linker: Linker, terms: Terms) -> None:
        self._tokens = tokens = linker.tokens
        self._head_last = linker.wording.head_last
        loose, roles = linker.wording.describe(tokens)
        breaks = (tokens.link >= links.PAUSE).nonzero()[0]
        first = tokens.parted[:-1].nonzero()[0]
        room = np.minimum(breaks[1:].repeat(np.diff(breaks)).take(first) - first, terms.longest)
        start, last = first.repeat(room), ranges(first, room)
        senses = terms.of_runs(tokens.form, loose, start, last)
        at = senses.nonzero()[0]
        start, end, senses = start.take(at), last.take(at) + 1, senses.take(at)
        ends_well = tokens.parted | np.append(roles & PLAIN > 0, True)
        hits = np.array([start, end, senses])
        kept = ends_well.take(end)
        unsure = (kept & (senses & CONDITIONAL > 0)).nonzero()[0]
        kept[unsure] = [
            linker.holds(range(start, end), sense) for start, end, sense in hits.T[unsure].tolist()
        ]
        self.hits: Runs = hits[:, kept]
        self.opposed: Mask = np.append(False, roles & OPPOSING > 0) & (tokens.link < links.PAUSE)

    def terms(self) -> Runs:
        """The hits that lie in no longer one, and are not opposed."""
        longest = self.longest(self.hits)
        return longest[:, ~self.opposed[longest[0]]]

    def longest(self, hits: Runs) -> Runs:
        """Of two hits that overlap, the longer counts, or else the one that is nearer the head."""
        sizes, taken = hits[1] - hits[0], bytearray(len(self._tokens))
        long = (sizes > 1).nonzero()[0][:: -1 if self._head_last else 1]
        long = long[(-sizes[long]).argsort(kind="stable")]
        kept = np.zeros(len(sizes), np.bool_)
        for at, start, end in zip(long.tolist(), *hits[:2, long].tolist(), strict=True):
            if not (taken[start] or taken[end - 1]):  # what was taken is no shorter
                taken[start:end], kept[at] = b"\1" * (end - start), True
        return hits[:, kept | ((sizes == 1) & ~np.frombuffer(taken, np.bool_)[hits[0]])]
