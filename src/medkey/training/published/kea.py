"""Training `kea`: the frequencies of a corpus's phrases, and the counts of Naive Bayes."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from medkey.arrays import Floats, Mask
from medkey.documents import Document
from medkey.errors import InputError
from medkey.ranking import kea
from medkey.ranking.words import Words
from medkey.training.keywords import Keywords
from medkey.training.published.discretisation import discretise
from medkey.training.published.frequencies import as_model, count
from medkey.training.trained import Progress, Trained, in_batches


def learn(documents: Sequence[Document], progress: Progress, language: str = "en") -> Trained:
    """A model of which candidates the documents' authors chose."""
    frequencies, least = count(documents, kea.phrases, 1, progress, language)
    examples, chosen = [], []
    for batch in in_batches(documents, "Describing candidates", progress):
        words = Words.of(batch, language)
        table = kea.candidates(words)
        # A training document must see the corpus as a new one does: without itself in it.
        others = frequencies[table.key] - 1
        others[others < least] = 0
        examples.append(kea.features(words, table, others, len(documents) - 1))
        chosen.append(Keywords(batch, language).by_stem(table))
    labels = np.concatenate(chosen)
    if not labels.any():
        raise InputError(
            "no record's keywords are among the phrases of its text, so kea has no example to"
            " learn from: give each record its abstract or full text, in the keywords' language"
        )
    intervals = {
        name: _intervals(np.concatenate([each[name] for each in examples]), labels)
        for name in kea.FEATURES
    }
    corpus = as_model(frequencies, least, "phrases", language)
    sizes = " and ".join(str(len(each.yes)) for each in intervals.values())
    return Trained(
        {**corpus.parameters, **{name: asdict(each) for name, each in intervals.items()}},
        corpus.data,
        f"{corpus.summary}\n- Naive Bayes over {len(labels):,} candidates, {labels.sum():,} of them"
        f" keywords. TF×IDF and first position are cut into {sizes} intervals.",
    )


def _intervals(values: Floats, labels: Mask) -> kea.Intervals:
    cuts = discretise(values, labels)
    interval = np.searchsorted(cuts, values)
    yes, no = (np.bincount(interval[each], minlength=len(cuts) + 1) for each in (labels, ~labels))
    return kea.Intervals(cuts, yes.tolist(), no.tolist())
