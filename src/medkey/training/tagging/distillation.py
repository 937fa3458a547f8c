"""Building a bundled `post` model: a small network learns from a large teacher's probabilities."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from torch import nn

from medkey import storage
from medkey.arrays import Floats
from medkey.documents import Document
from medkey.lazy import lazy
from medkey.tagging.dictionary import compile_terms
from medkey.tagging.features import POST, Lexicon
from medkey.tagging.tagger import Tagger
from medkey.tagging.vocabulary import SCALE
from medkey.training import descent
from medkey.training.tagging import lessons, post, spans, thresholds
from medkey.training.tagging.corpora import Corpora, Corpus
from medkey.training.tagging.denials import Denials
from medkey.training.tagging.embedding import Embedding, kept_vocabulary, to_bytes
from medkey.training.tagging.finder import Finder
from medkey.training.tagging.lessons import Lesson
from medkey.training.tagging.renaming import renamed
from medkey.training.tagging.teaching import Teaching
from medkey.training.tagging.workspace import Workspace
from medkey.training.trained import Progress, Trained

EMBEDDING = Embedding(dimensions=80, spelled=True, epochs=5)
EPOCHS = 14
_FOCUS_SHARE = 0.7
_RIDGE = 0.1  # keeps the calibration finite where no phrase is wrong
_TUNED: dict[str, dict[str, object]] = {
    "id": {"threshold": 0.3, "scoring": {"discount": 0.93, "entity_share": 0.4}},
    "en": {"threshold": 0.35},
}
"""Indonesian's were chosen on `chqa-dev`, whose phrases are shorter than those of `chqa-train`.
English's finds more of the held-back phrases than the best F1's threshold, for a little F1."""


class Distillation:
    """The steps from a language's corpora to its model."""

    def __init__(
        self, corpora: Corpora, seed: int, workspace: Workspace, progress: Progress
    ) -> None:
        self._corpora, self._language, self._seed = corpora, corpora.language, seed
        self._workspace, self._progress = workspace, progress
        self._teaching = Teaching(corpora.language, seed, workspace, progress)

    def build(self) -> Trained:
        """The model. Its "untuned_threshold" owes nothing to the held-out posts."""
        corpora, modelled = self._corpora, self._corpora.modelled
        parameters: dict[str, Any] = {"language": self._language, "head": "span", "blocks": POST}
        if corpora.gold is not None:
            self._teaching.study(modelled, 1)
            threshold = self._teaching.cross_validate(corpora.gold)
            taught = self._taught({*modelled.known, *corpora.gold.known})
            others = [lesson for corpus in corpora.foreign for lesson in self._prepared(corpus)]
            data = self._student([taught + others * (epoch < 2) for epoch in range(EPOCHS)])
        else:
            rest, held_back = modelled.parted()
            self._teaching.study(rest, 2)
            taught = self._taught(rest.known) + self._prepared(rest)
            copies = (renamed(rest.posts, corpora.terms, epoch) for epoch in range(EPOCHS))
            data = self._student([taught + self._prepared(Corpus(c, rest.known)) for c in copies])
            threshold, parameters["scoring"] = _calibrated(parameters, data, held_back)
        parameters |= {"threshold": threshold, "untuned_threshold": threshold}
        parameters |= _TUNED.get(self._language, {})
        summary = (
            f"A convolutional network of {len(data['weights']):,} weights that scores spans, and"
            f" vectors for {len(data['words']):,} words. It shows a span whose probability is at"
            f" least {parameters['threshold']}. It holds hashes and numbers, and no text."
        )
        return Trained(parameters, data, summary)

    @lazy
    def _arrays(self) -> dict[str, Any]:
        text, language = self._corpora.text, self._language
        arrays = kept_vocabulary(
            text, language, EMBEDDING, self._seed, self._workspace, self._progress
        )
        return arrays | {"dictionary": compile_terms(self._corpora.terms, language)}

    @lazy
    def _denials(self) -> Denials:
        labelled = self._corpora.gold or self._corpora.modelled.parted()[0]
        return Denials(self._corpora.terms, labelled.posts, self._language)

    def _prepared(self, corpus: Corpus, marks: Lesson | None = None) -> list[Lesson]:
        """A corpus's lessons. `marks` take the place of its own labels, for all its tokens."""
        lexicon, prepared, done = Lexicon(self._arrays, {}), [], 0
        for batch, passages in lessons.read(corpus.posts, self._language):
            targets = spans.targets(batch, passages, corpus.known)
            at = slice(done, done := done + len(passages))
            targets |= {name: array[at] for name, array in (marks or {}).items()}
            targets["spans"] *= targets["allowed"][..., None]
            if spans.KEYPHRASE in corpus.known:
                self._denials.relabel(passages, targets["spans"])
            prepared += post.prepare(passages, lexicon, targets)
        return prepared

    def _taught(self, known: Collection[str]) -> list[Lesson]:
        """The pool's lessons, with the teacher's probabilities for labels."""
        pool = self._corpora.pool
        return self._prepared(Corpus(pool, tuple(known)), self._teaching.mark(pool))

    def _student(self, epochs: Sequence[Sequence[Lesson]]) -> dict[str, Any]:
        """The files of a model that has learned from each epoch's lessons."""
        vectors, example = self._arrays["vectors"] / SCALE, epochs[0][0]
        with descent.repeatable(self._seed):
            network = Finder(example["features"].shape[1])
            changes = nn.Embedding(len(vectors) + 1, vectors.shape[1], padding_idx=0)
            nn.init.zeros_(changes.weight)
            post.fit(network, epochs, changes, self._progress)
        changed = to_bytes(vectors + changes.weight.detach().numpy()[1:])
        return self._arrays | {"vectors": changed} | post.packed(network, example)


def _calibrated(
    parameters: Mapping[str, Any], data: Mapping[str, Any], posts: Sequence[Document]
) -> tuple[float, dict[str, float]]:
    """The best threshold on some posts, and the Scoring that makes their scores probabilities."""
    tokens = thresholds.tokens_of(posts, parameters["language"])
    with TemporaryDirectory() as folder:
        uncalibrated = {**parameters, "scoring": {"focus_share": _FOCUS_SHARE}}
        storage.save_model(Path(folder), "post", uncalibrated, data, "")
        proposals = Tagger(storage.open_model(Path(folder))).propose(tokens)
    threshold, _ = thresholds.best_threshold(posts, tokens, proposals)
    shown = proposals.belief >= threshold
    start, end, score = proposals.start[shown], proposals.end[shown], proposals.score[shown]
    texts = tokens.document[start].tolist()
    right = [
        tokens.span(text, first, after) in posts[text].spans
        for text, first, after in zip(texts, start.tolist(), end.tolist(), strict=True)
    ]
    slope, shift = _logistic_fit(score, np.array(right, float))
    return threshold, {"focus_share": _FOCUS_SHARE, "slope": slope, "shift": shift}


def _logistic_fit(probabilities: Floats, right: Floats) -> list[float]:
    """The a and b for which σ(a · logit(p) + b) fits best, by Newton's method."""
    logits = np.log(probabilities / (1 - probabilities + 1e-6))
    inputs, weights = np.stack([logits, np.ones_like(logits)], axis=1), np.zeros(2)
    for _ in range(20):
        fitted = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * (fitted * (1 - fitted)) @ inputs + _RIDGE * np.eye(2)
        weights += np.linalg.solve(curvature, inputs.T @ (right - fitted) - _RIDGE * weights)
    return [round(weight, 4) for weight in weights.tolist()]
