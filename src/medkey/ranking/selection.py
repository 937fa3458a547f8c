"""From scored candidates to each text's list of Keyphrases."""

from collections.abc import Mapping
from functools import partial
from math import isnan

import numpy as np

from medkey.arrays import Floats, Indices
from medkey.findings import Findings
from medkey.ranking.candidates import Candidates
from medkey.ranking.entries import Entries, Ranking
from medkey.ranking.redundancy import distinct
from medkey.results import Keyphrase

DEFAULT_TOP = 10


def precedence(table: Candidates, scores: Floats) -> Indices:
    """What puts a text's rows in order: falling score, then the earliest, then the longest."""
    # The bits of floats that are not negative are in the order of their values; NaN goes last.
    level = np.fmax(scores, -1, dtype=np.float32).view(np.int32) * np.intp(1 << 31)
    keys: Indices = (table.first << 6) - table.length - level
    return keys


def findings(ranking: Ranking, top: int | None, explain: bool) -> Findings:
    """Each text's best `top` rows, with the means to fetch more."""
    table, texts = ranking.table, len(ranking.table.tokens.sizes)
    tops = [top] * texts if top else ranking.tops or [DEFAULT_TOP] * texts
    if not len(table):
        return Findings(table.tokens, [()] * texts, tops)
    best = partial(_best, ranking, Entries(ranking, explain), precedence(table, ranking.scores))
    found = best(dict(enumerate(tops)))
    return Findings(table.tokens, list(found.values()), tops, best, ranking.definitions)


def _best(
    ranking: Ranking, entries: Entries, keys: Indices, tops: Mapping[int, int]
) -> dict[int, list[Keyphrase]]:
    tokens, bounds = ranking.table.tokens, ranking.table.document_bounds.data
    found = {}
    for text, top in tops.items():
        low, offset = bounds[text], tokens.offsets.item(text)
        rows = (keys[low : bounds[text + 1]].argsort() + low).data
        if ranking.partner is None:
            scored = (row for row in rows[:top] if not isnan(entries.scores[row]))
            found[text] = [entries.keyphrase(row, [entries.form(row)], offset) for row in scored]
        else:
            chosen = distinct(entries, rows, ranking.partner.data, tokens.stem.data, top)
            found[text] = [entries.keyphrase(row, forms, offset) for row, forms, _, _ in chosen]
    return found
