"""The examples that the `article` networks learn from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from medkey.arrays import Floats
from medkey.documents import Document
from medkey.ranking.article import shortlist
from medkey.ranking.article.corpus import Corpus
from medkey.ranking.article.pool import Pool, contenders, pool
from medkey.ranking.article.ranker import screen
from medkey.ranking.article.survey import survey
from medkey.training.article.tally import own_counts, without
from medkey.training.keywords import Keywords
from medkey.training.trained import Progress, in_batches

Lessons = dict[str, NDArray[Any]]
View = Callable[[Document], Document]

NEGATIVES_KEPT = 0.1
_COMPACT = {"numbers": np.float16, "relations": np.int8, "words": np.int32}


def as_users_give(random: np.random.Generator) -> View:
    """Turns an article into one of the poorer shapes in which users also bring theirs."""

    def view(article: Document) -> Document:
        title, abstract, body = article.title, article.abstract, article.body
        sentences = abstract.split(". ")
        sentence = sentences[random.integers(len(sentences))] + ". "
        shapes = [
            ("", "", sentence),
            ("", "", sentence * int(2 ** random.uniform(0, 7))),
            (title, "", ""),
            ("", "", abstract),
            ("", "", abstract),
            ("", "", f"{title.removesuffix('.')}. {abstract}"),
        ]
        if body:
            shapes += [("", "", article.text), (title, "", body), (title, abstract, "")] * 2
        title, abstract, body = shapes[random.integers(len(shapes))]
        shaped = replace(article, title=title, abstract=abstract, body=body)
        return shaped if shaped.text.strip() else article

    return view


def for_screen(pools: Iterator[tuple[Pool, Keywords]], random: np.random.Generator) -> Lessons:
    """The measures of every keyword, and of a share of the other phrases."""
    lessons = []
    for measured, keywords in pools:
        chosen = keywords.chosen(measured.table)
        kept = measured.eligible & (chosen | (random.random(len(chosen)) < NEGATIVES_KEPT))
        lessons.append({"measures": measured.measures.T[:-1][kept], "chosen": chosen[kept]})
    return _joined(lessons)


def for_judge(
    pools: Iterator[tuple[Pool, Keywords]], network: Callable[[Floats], Floats]
) -> Lessons:
    """Each article's shortlist, with which of it the authors chose and how near the rest come."""
    lessons = []
    for measured, keywords in pools:
        screened = screen(measured, network)
        rows = shortlist.shortlist(measured, screened)
        seen = shortlist.evidence(measured, rows, screened)
        lesson = {
            name: part.astype(_COMPACT.get(name, part.dtype), order="C").reshape(*rows.shape, -1)
            for name, part in seen.items()
        }
        lesson["chosen"] = keywords.chosen(measured.table)[rows] & (rows >= 0)
        near = keywords.nearness(measured.table.take(rows.ravel() % len(measured.table)))
        lesson["nearness"] = near.reshape(*rows.shape, -1)
        lessons.append(lesson)
    return _joined(lessons)


def measure(
    articles: Sequence[Document],
    language: str,
    corpus: Corpus,
    stage: str,
    progress: Progress,
    view: View | None,
) -> Iterator[tuple[Pool, Keywords]]:
    """Batches of articles, as if the corpus, in which they are counted, had not seen each."""
    for batch in in_batches(articles, stage, progress):
        keywords, whole = Keywords(batch, language), survey(batch, language)
        surveyed = whole if view is None else survey([view(each) for each in batch], language)
        table = contenders(surveyed)
        if not (len(table) and len(whole.table)):
            continue
        facts = corpus.about(table.key)
        rows, found = whole.table.rows_of(table.document, table.key)
        without(facts[:-1], own_counts(whole, keywords)[rows] & found[:, None])
        yield pool(surveyed, table, facts), keywords


def _joined(lessons: list[Lessons]) -> Lessons:
    names = list(lessons[0]) if lessons else []
    return {name: np.concatenate([each.pop(name) for each in lessons]) for name in names}
