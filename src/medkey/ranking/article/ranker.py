"""The `article` method: a screen scores every phrase, and a judge compares the best.

    score = P(the authors would choose the phrase as a keyword)

The screen is a small network over a phrase's measures (`pool`). The judge is a two-layer
transformer over each text's shortlist, which also sees the phrases' words and relatives
(`shortlist`). Both are defined in `medkey.training.article.networks`.
"""

from collections.abc import Callable, Sequence

import numpy as np

from medkey.arrays import Floats, Integers
from medkey.documents import Document
from medkey.networks import Network
from medkey.ranking.article import shortlist
from medkey.ranking.article.corpus import COUNTS, Corpus
from medkey.ranking.article.pool import Pool, contenders, pool
from medkey.ranking.article.survey import BODY, TITLE, survey
from medkey.ranking.entries import Ranking
from medkey.ranking.ranker import Ranker
from medkey.storage import Model

_ONE = np.float32(1)
_LEAST = np.float32(0.005)
"""Unless `top` asks for them, a short text's leftovers ("showed", "low") are not listed."""
_ARTICLES, _CHOSEN = map(COUNTS.index, ("articles", "chosen"))


class ArticleRanker(Ranker):
    """The learned ranker."""

    method = "article"

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.corpus = Corpus.load(model)
        self.vectors: Integers = model.array("vectors")
        self.screen = Network(model.path("screen").read_bytes())
        self.judge = Network(model.path("judge").read_bytes(), few_shapes=True)

    def rank(self, documents: Sequence[Document], top: int | None, explain: bool) -> Ranking:
        surveyed = survey(documents, self.language)
        table = contenders(surveyed)
        if not len(table):
            return Ranking(table, np.empty(0))
        measured = pool(surveyed, table, self.corpus.about(table.key))
        screened = screen(measured, lambda measures: self.screen(measures=measures))
        rows = shortlist.shortlist(measured, screened)
        seen = shortlist.evidence(measured, rows, screened)
        judged = self.judge(vectors=self.vectors.take(seen.pop("words"), axis=0), **seen)

        logits = np.concatenate((screened, screened[:1]))  # a spare place for the padding's
        logits[rows.ravel()] = judged
        scores = _probability(logits[:-1])
        scores[scores < _LEAST if top is None else ~measured.eligible] = np.nan
        parts = _parts(measured, screened) if explain else {}
        return Ranking(
            table, scores, parts, partner=measured.partner, definitions=surveyed.definitions
        )


def screen(measured: Pool, network: Callable[[Floats], Floats]) -> Floats:
    """The screen's log-odds for each row; ABSENT for one that is not eligible."""
    scores = network(measured.measures)[:-1]
    scores[~measured.eligible] = shortlist.ABSENT
    return scores


def _probability(logits: Floats) -> Floats:
    odds: Floats = np.exp(logits)
    return odds / (odds + _ONE)


def _parts(measured: Pool, screened: Floats) -> dict[str, Floats]:
    """A network's score is no sum of parts: these are its first opinion and its main evidence."""
    table, facts = measured.table, measured.facts[:-1]
    zone = measured.survey.zone[table.first]
    return {
        "screen": _probability(screened),
        "in title": (zone == TITLE).astype(np.float32),
        "in lead": (zone < BODY).astype(np.float32),
        "corpus articles": facts[:, _ARTICLES].astype(np.float32),
        "chosen in corpus": facts[:, _CHOSEN].astype(np.float32),
    }
