"""Building a bundled `post` model: a small network learns from a large teacher's probabilities."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

from medkey.arrays import Floats
from medkey.documents import Document
from medkey.lazy import lazy
from medkey.tagging.dictionary import compile_terms
from medkey.tagging.features import POST
from medkey.tagging.vocabulary import SCALE
from medkey.training import descent
from medkey.training.tagging import post, spans
from medkey.training.tagging.corpora import Corpora, Corpus
from medkey.training.tagging.embedding import Embedding, kept_vocabulary, to_bytes
from medkey.training.tagging.lessons import Lesson
from medkey.training.tagging.renaming import renamed
from medkey.training.tagging.teaching import Teaching
from medkey.training.tagging.thresholds import set_f1
from medkey.training.tagging.workspace import Workspace
from medkey.training.trained import Progress, Trained

EMBEDDING = Embedding(dimensions=80, spelled=True, epochs=5)
EPOCHS = 8
_RATE = 5e-3
_FOCUS_SHARE = 0.7
_TUNED = {"id": {"threshold": 0.3, "discount": 0.93}, "en": {"threshold": 0.35}}
"""Indonesian's were chosen on `chqa-dev`, whose phrases are shorter than those of `chqa-train`.
English's finds 4% more of the held-back phrases than the best F1's threshold, for 0.01 of F1."""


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
        if corpora.gold is not None:
            self._teaching.study(modelled, 1)
            threshold, _ = self._teaching.cross_validate(corpora.gold)
            taught = self._taught({*modelled.known, *corpora.gold.known})
            others = [lesson for corpus in corpora.foreign for lesson in self._prepared(corpus)]
            labelled = self._prepared(corpora.gold)
            epochs = [taught + labelled + others * (epoch < 2) for epoch in range(EPOCHS)]
            network, arrays = self._student(epochs)
        else:
            rest, held_back = modelled.parted()
            self._teaching.study(rest, 2)
            taught = self._taught(rest.known) + self._prepared(rest)
            copies = (renamed(rest.posts, corpora.terms, epoch) for epoch in range(EPOCHS))
            epochs = [taught + self._prepared(Corpus(each, rest.known)) for each in copies]
            network, arrays = self._student(epochs)
            threshold = self._calibrate(network, arrays, held_back)
        parameters = {
            "language": self._language,
            "head": "span",
            "blocks": POST,
            "threshold": threshold,
            "untuned_threshold": threshold,
            **_TUNED.get(self._language, {}),
        }
        summary = (
            f"A network of {sum(p.numel() for p in network.parameters()):,} weights, a span head,"
            f" and vectors for {len(arrays['words']):,} words. It shows a span whose probability is"
            f" at least {parameters['threshold']}. It holds hashes and numbers, and no text."
        )
        return Trained(parameters, {**arrays, **post.packed(network, epochs[0])}, summary)

    @lazy
    def _arrays(self) -> dict[str, Any]:
        text, language = self._corpora.text, self._language
        arrays = kept_vocabulary(
            text, language, EMBEDDING, self._seed, self._workspace, self._progress
        )
        return arrays | {"dictionary": compile_terms(self._corpora.terms, language)}

    def _prepared(self, corpus: Corpus) -> list[Lesson]:
        return post.prepare(corpus.posts, self._language, self._arrays, corpus.known)

    def _taught(self, known: Collection[str]) -> list[Lesson]:
        """The pool's lessons, with the teacher's probabilities for labels."""
        pool = self._corpora.pool
        prepared, marks, done = (
            self._prepared(Corpus(pool, tuple(known))),
            self._teaching.mark(pool),
            0,
        )
        for lesson in prepared:
            at = slice(done, done := done + len(lesson["mask"]))
            lesson.update({name: array[at] for name, array in marks.items()})
        return prepared

    def _student(
        self, epochs: Sequence[Sequence[Lesson]]
    ) -> tuple[post.PostNetwork, dict[str, Any]]:
        vectors = self._arrays["vectors"] / SCALE
        with descent.repeatable(self._seed):
            network = post.PostNetwork(epochs[0][0]["features"].shape[1])
            changes = nn.Embedding(len(vectors) + 1, vectors.shape[1], padding_idx=0)
            nn.init.zeros_(changes.weight)
            post.fit(network, epochs, _RATE, self._progress, changes)
        changed = to_bytes(vectors + changes.weight.detach().numpy()[1:])
        return network, self._arrays | {"vectors": changed}

    def _calibrate(
        self, network: post.PostNetwork, arrays: Mapping[str, Any], posts: Sequence[Document]
    ) -> float:
        """Make the network's scores probabilities on some posts, and give their best threshold."""
        prepared = post.prepare(posts, self._language, arrays, (spans.KEYPHRASE,))
        found = post.outputs(network, prepared)
        scores = set_f1(posts, self._language, found[..., 0])
        threshold = max(scores, key=scores.__getitem__)
        allowed, right = (
            np.concatenate([each[n] for each in prepared]) for n in ("allowed", "spans")
        )
        shown = allowed & (found[..., 0] >= threshold)
        mixed = (1 - _FOCUS_SHARE) * found[shown, 0] + _FOCUS_SHARE * found[shown, 1]
        network.scoring = torch.tensor([_FOCUS_SHARE, *_logistic_fit(mixed, right[shown, 0])])
        return threshold


def _logistic_fit(probabilities: Floats, right: Floats) -> list[float]:
    """The a and b for which σ(a · logit(p) + b) fits best, by Newton's method."""
    logits = np.log(probabilities / (1 - probabilities + 1e-6))
    inputs, weights = np.stack([logits, np.ones_like(logits)], axis=1), np.zeros(2)
    for _ in range(20):
        fitted = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * (fitted * (1 - fitted)) @ inputs
        weights += np.linalg.solve(curvature, inputs.T @ (right - fitted))
    return list(map(float, weights))
