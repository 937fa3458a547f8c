"""Training the teacher of the bundled `post` models, and having it label the unlabelled posts."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from medkey.documents import Document
from medkey.lazy import lazy
from medkey.training import descent
from medkey.training.tagging import thresholds
from medkey.training.tagging.corpora import Corpus
from medkey.training.tagging.teacher import Pretrained, Teacher
from medkey.training.tagging.workspace import Workspace, fingerprint
from medkey.training.trained import Progress, Trained

TEACHERS = {
    "id": Pretrained("FacebookAI/xlm-roberta-base", layers=9, frozen=2, rate=6e-5),
    "en": Pretrained("sentence-transformers/all-MiniLM-L12-v2", layers=12, frozen=0, rate=1.5e-4),
}
FOLDS = 3
_GOLD_EPOCHS = (1, 2)
_POSTS_AT_ONCE = 2000


class Teaching:
    """A teacher's education. Each step is kept in the workspace."""

    def __init__(self, language: str, seed: int, workspace: Workspace, progress: Progress) -> None:
        self._language, self._seed = language, seed
        self._workspace, self._progress = workspace, progress
        self._history: list[object] = [TEACHERS[language], seed]
        self._weights: Any = None

    @lazy
    def _teacher(self) -> Teacher:
        with descent.repeatable(self._seed):
            return Teacher(TEACHERS[self._language])

    def study(self, corpus: Corpus, epochs: int) -> None:
        """Learn from all of a corpus."""
        self._weights = self._studied(corpus, epochs, ()).data["weights"]
        self._history += [fingerprint(corpus.posts), epochs]

    def cross_validate(self, corpus: Corpus) -> float:
        """Go on learning from a corpus, for the number of epochs that cross-validates best.

        The folds' teachers start from the same weights, so their mean is a teacher too.

        Returns:
            The best threshold on the folds that were held back.
        """
        folds = [corpus.posts[fold::FOLDS] for fold in range(FOLDS)]
        posts = [post for fold in folds for post in fold]
        tokens, outcomes = thresholds.tokens_of(posts, self._language), []
        for epochs in _GOLD_EPOCHS:
            runs: list[Mapping[str, Any]] = []
            for held in folds:
                rest = [post for fold in folds if fold is not held for post in fold]
                runs.append(self._studied(Corpus(rest, corpus.known), epochs, held).data)
            beliefs = np.concatenate([run["beliefs"] for run in runs])
            threshold, f1 = thresholds.best_threshold(
                posts, tokens, thresholds.proposed(tokens, beliefs)
            )
            weights = np.mean([run["weights"] for run in runs], axis=0)
            outcomes.append((f1, threshold, epochs, weights))
            self._progress(f"Cross-validated F1 after {epochs} epochs: {f1:.3f}", 1, 1)
        _, threshold, epochs, self._weights = max(outcomes, key=lambda outcome: outcome[0])
        self._history += [fingerprint(corpus.posts), FOLDS, epochs]
        return threshold

    def mark(self, posts: Sequence[Document]) -> dict[str, Any]:
        """The teacher's probabilities for the "spans" and "words" of the posts' tokens."""

        def label(some: Sequence[Document]) -> Trained:
            self._teacher.recall(self._weights)
            with descent.repeatable(self._seed):
                return Trained({}, self._marks(some), "")

        parts = []
        for start in range(0, len(posts), _POSTS_AT_ONCE):
            some = posts[start : start + _POSTS_AT_ONCE]
            inputs = (self._history, fingerprint(some))
            parts.append(self._workspace.keep("marks", inputs, partial(label, some)).data)
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def _studied(self, corpus: Corpus, epochs: int, held: Sequence[Document]) -> Trained:
        def study() -> Trained:
            teacher = self._teacher
            if self._weights is not None:
                teacher.recall(self._weights)
            prepared = teacher.prepare(corpus.posts, self._language, corpus.known)
            with descent.repeatable(self._seed):
                teacher.study([prepared] * epochs, "Training the teacher", self._progress)
                beliefs = {"beliefs": self._marks(held)["spans"][..., 0]} if held else {}
            return Trained({}, teacher.learned() | beliefs, "")

        inputs = (self._history, fingerprint(corpus.posts), epochs)
        return self._workspace.keep("teacher", inputs, study)

    def _marks(self, posts: Sequence[Document]) -> dict[str, Any]:
        return self._teacher.mark(self._teacher.prepare(posts, self._language), self._progress)
