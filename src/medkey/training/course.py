"""What trains each method on any of a run's records."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from medkey.documents import Document
from medkey.lazy import lazy
from medkey.methods import TAGGERS
from medkey.training import learners
from medkey.training.learners import FROM_FEATURES
from medkey.training.tagging.workspace import Workspace, fingerprint
from medkey.training.trained import Progress, Trained, quiet

if TYPE_CHECKING:
    from medkey.training.tagging.trainer import Material, Trainer


class Variant(NamedTuple):
    """A method, with the labels and the features switched off if it is one of `FROM_FEATURES`."""

    method: str
    labels: str = ""
    without: tuple[str, ...] = ()


@dataclass(frozen=True)
class Course:
    """What all the trainings of one run share. A fresh one can be pickled, if it is quiet.

    Attributes:
        folder: Where finished steps are kept.
    """

    language: str
    seed: int
    glossary: list[str] | None
    material: "Material | None"
    folder: Path | None = None
    progress: Progress = quiet

    def learn(self, records: Sequence[Document], variant: Variant, seed: int) -> Trained:
        """A model from these records alone."""
        method, labels, without = variant
        records = [record for record in records if teaches(record, method)]
        if method in FROM_FEATURES:
            return self.trainer.learn(records, method, labels=labels, without=without, seed=seed)
        return learners.learn(method, records, self.progress, self.language, seed, self.glossary)

    def identity(self, method: str) -> object:
        """Whatever of the Course a method's model depends on."""
        if method in FROM_FEATURES:
            return self.language, self.seed, self._material_identity
        return self.language, self.glossary if method == "hybrid" else None

    @lazy
    def workspace(self) -> Workspace:
        return Workspace(self.folder)

    @lazy
    def trainer(self) -> "Trainer":
        from medkey.training.tagging.trainer import Trainer

        assert self.material is not None
        return Trainer(self.material, self.seed, self.workspace, self.progress)

    @lazy
    def _material_identity(self) -> object:
        given = self.material
        assert given is not None
        return given.dictionary, *map(fingerprint, (given.unlabelled, given.pos, given.entities))


def teaches(record: Document, method: str) -> bool:
    """Whether a method may learn from a record.

    A post none of whose keyphrases were found would teach a tagger that it has none.
    """
    if method in TAGGERS:
        return bool(record.spans) or not record.keyphrases
    return bool(record.keyphrases) or method in ("hybrid", "kpminer")
