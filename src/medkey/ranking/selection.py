"""From scored candidates to each text's list of Keyphrases."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from medkey.arrays import Floats, Indices
from medkey.findings import Findings
from medkey.ranking.candidates import Candidates
from medkey.ranking.entries import Entries, Ranking
from medkey.ranking.redundancy import distinct
from medkey.results import Keyphrase

DEFAULT_TOP = 10
_SPARE = 10  # rows fetched beyond `top`, in place of those that turn out to be redundant


def precedence(table: Candidates, scores: Floats) -> Indices:
    """What puts a text's rows in order: falling score, then the earliest, then the longest."""
    # The bits of floats that are not negative are in the order of their values; NaN goes last.
    level = np.fmax(scores, -1, dtype=np.float32).view(np.int32) * np.intp(1 << 31)
    keys: Indices = (table.first << 6) - table.length - level
    return keys


def select(ranking: Ranking, top: int | None, explain: bool) -> list[tuple[Keyphrase, ...]]:
    """Each text's best `top` rows as Keyphrases."""
    return list(map(tuple, findings(ranking, top, explain).keyphrases))


def findings(ranking: Ranking, top: int | None, explain: bool) -> Findings:
    """Each text's best `top` rows, with the means to fetch more."""
    table, texts = ranking.table, len(ranking.table.tokens.sizes)
    tops = [top] * texts if top else ranking.tops or [DEFAULT_TOP] * texts
    if not len(table):
        return Findings(table.tokens, [()] * texts, tops)
    best = partial(_best, ranking, precedence(table, ranking.scores), explain)
    found = best(dict(enumerate(tops)))
    return Findings(table.tokens, list(found.values()), tops, best, ranking.definitions)


def _best(
    ranking: Ranking, keys: Indices, explain: bool, tops: Mapping[int, int]
) -> dict[int, tuple[Keyphrase, ...]]:
    table = ranking.table
    found: dict[int, tuple[Keyphrase, ...]] = dict.fromkeys(tops, ())
    bounds, offsets = table.document_bounds.tolist(), table.tokens.offsets.tolist()
    spare = 0 if ranking.partner is None else _SPARE
    pending = list(tops)
    while pending:
        heads = [
            keys[bounds[at] : bounds[at + 1]].argsort()[: tops[at] + spare] + bounds[at]
            for at in pending
        ]
        entries = Entries(ranking, np.concatenate(heads), explain)
        short, start = [], 0
        for text, head in zip(pending, heads, strict=True):
            offered = entries.scored(start, start + len(head))
            chosen = offered if ranking.partner is None else distinct(entries, offered, tops[text])
            if len(chosen) < tops[text] < len(offered) == tops[text] + spare:
                short.append(text)
            else:
                found[text] = tuple([entries.keyphrase(entry, offsets[text]) for entry in chosen])
            start += len(head)
        pending, spare = short, 4 * spare
    return found
