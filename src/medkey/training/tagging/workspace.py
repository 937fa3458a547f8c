"""The finished steps of a long job, kept so that it goes on after an interruption."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path

from medkey import storage
from medkey.documents import Document
from medkey.errors import ModelError
from medkey.training.trained import Trained


class Workspace:
    """Remembers each step under a digest of all that it depends on.

    Args:
        folder: Where steps outlive the process, as model folders. They hold numbers, and no text.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._kept: dict[str, Trained] = {}

    def keep(self, step: str, inputs: object, make: Callable[[], Trained]) -> Trained:
        """What `make` gives, unless it was made before from `inputs` with the same repr."""
        name = f"{step}-{_digest([repr(inputs), version('medkey')])}"
        if self._folder is None:
            if name not in self._kept:
                self._kept[name] = make()
            return self._kept[name]
        folder = self._folder / name
        with suppress(ModelError, FileNotFoundError):  # a kill may have left the card unwritten
            return as_trained(storage.open_model(folder))
        made = make()
        storage.save_model(folder, step, made.parameters, made.data, made.summary)
        return made


def as_trained(model: storage.Model) -> Trained:
    """A saved model, as training gave it."""
    data = {
        name: model.path(name).read_bytes() if file.endswith(".onnx") else model.array(name)
        for name, file in model.files.items()
    }
    return Trained(model.parameters, data, (model.folder / storage.CARD).read_text("utf-8"))


def fingerprint(documents: Iterable[Document]) -> str:
    """A digest of some documents' texts and labels."""
    return _digest(repr((d.text, d.spans, d.entities, d.sentences, d.tags)) for d in documents)


def _digest(parts: Iterable[str]) -> str:
    digest = blake2b(digest_size=10)
    for part in parts:
        digest.update(part.encode())
    return digest.hexdigest()
