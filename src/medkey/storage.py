"""Saving and opening models, and writing any file atomically.

A model is a folder of plain data: a manifest (``model.json``), a card (``README.md``), NumPy arrays
and ONNX networks. A data file's name holds its checksum, so a new model never writes over a file
that the old manifest needs, and replacing the manifest switches from one to the other in one step.
"""

import io
import json
import os
import re
import zlib
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from medkey.errors import ModelError, UsageError

if TYPE_CHECKING:
    from numpy.typing import NDArray

FORMAT = 1
BUNDLED = Path(__file__).parent / "models"
COMMON = "common"
"""The folder, beside the bundled models, for the data files that several of them share."""
MANIFEST = "model.json"
CARD = "README.md"

_DATA_FILE = re.compile(r"[a-z0-9_]+-([0-9a-f]{8})\.(?:npy|onnx)")
_MANIFEST_START = re.compile(rb'\{\s*"format": \d+,\s*"method":')
_PART = ".medkey-part"
_REMEDY = "restore it from a copy, or make it again in a new folder with `medkey train`"


def bundled(method: str, language: str) -> Path:
    """The folder of a method's bundled model for a language."""
    return BUNDLED / f"{method}-{language}"


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """A temporary path to write to, which replaces `path` if the block ends well."""
    path = path.resolve()
    temporary = path.with_name(f".{os.urandom(6).hex()}{_PART}")
    try:
        # The new file is as private as the one that it replaces, from its first byte.
        temporary.touch(path.stat().st_mode & 0o777 | 0o600 if path.exists() else 0o666, False)
        yield temporary
        flush(temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_file(path: Path, content: "NDArray[Any] | bytes") -> None:
    """Replace a file atomically, with an array in NumPy's format or with bytes."""
    with atomic_file(path) as temporary:
        temporary.write_bytes(_as_bytes(content))


def flush(path: Path) -> None:
    """Wait until a file is on the disk."""
    with path.open("ab") as file:  # Windows flushes only what is open for writing
        os.fsync(file.fileno())


@dataclass(frozen=True)
class Model:
    """An open model folder. Its data files are read only when asked for."""

    folder: Path
    method: str
    parameters: dict[str, Any]
    files: dict[str, str]

    @property
    def is_bundled(self) -> bool:
        """Whether it was installed with medkey."""
        return self.folder.parent == BUNDLED

    def array(self, name: str) -> "NDArray[Any]":
        """An array. Only a bundled one is memory-mapped: Windows cannot replace a mapped file."""
        import numpy as np

        mode: Literal["r"] | None = "r" if self.is_bundled else None
        return np.asarray(np.load(self.path(name), mmap_mode=mode, allow_pickle=False))

    def path(self, name: str) -> Path:
        """Where a data file is."""
        own = self.folder / self.files[name]
        common = self.folder.parent / COMMON / own.name
        return common if not own.exists() and common.exists() else own


def open_model(folder: Path) -> Model:
    """Open a model folder, having checked that it is whole."""
    with damage_reported(folder):
        if not (folder / MANIFEST).is_file():
            problem = f"has no {MANIFEST}" if folder.is_dir() else "is not a folder"
            raise ModelError(f"{folder} {problem}: name a folder that `medkey train` wrote")
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT:
            raise ModelError(
                f"{folder} is a model of format {manifest['format']}, and this medkey reads up to"
                f" format {FORMAT}: upgrade medkey"
            )
        model = Model(folder, manifest["method"], manifest["parameters"], manifest["files"])
        for key, name in model.files.items():
            if not _DATA_FILE.fullmatch(name) or not model.path(key).is_file():
                raise ModelError(f"{folder} is a damaged model ({name!r} is missing): {_REMEDY}")
            # The installer has checked the bundled files, and reading them would slow every start.
            if not model.is_bundled and not _is_intact(model.path(key)):
                raise ModelError(f"{folder} is a damaged model ({name} has changed): {_REMEDY}")
    return model


@contextmanager
def damage_reported(folder: Path) -> Iterator[None]:
    """Turn whatever a model's unexpected content causes into a ModelError."""
    try:
        yield
    except OSError as error:
        raise ModelError(f"{folder} cannot be read: {error.strerror}") from None
    except UsageError:
        raise
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise ModelError(f"{folder} is a damaged model (bad {MANIFEST}): {_REMEDY}") from None


def check_destination(folder: Path) -> None:
    """Refuse a place where saving a model would fail, or write over something else."""
    try:
        if folder.exists() and not folder.is_dir():
            raise UsageError(f"{folder} is a file: choose a new or empty folder for the model")
        if folder.exists() and not _holds_model(folder):
            raise UsageError(f"{folder} holds something else: choose a new or empty folder")
        nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        writable = nearest.is_dir() and os.access(nearest, os.W_OK)
    except OSError:
        writable = False
    if not writable:
        raise UsageError(f"{folder} cannot be written: choose another folder for the model")


def save_model(
    folder: Path,
    method: str,
    parameters: Mapping[str, object],
    data: Mapping[str, "NDArray[Any] | bytes"],
    card: str,
) -> None:
    """Write a model: arrays and ONNX bytes by name. An interruption leaves the old one whole."""
    check_destination(folder)
    folder.mkdir(parents=True, exist_ok=True)
    files = {}
    for name, content in data.items():
        suffix, content = "onnx" if isinstance(content, bytes) else "npy", _as_bytes(content)
        files[name] = f"{name}-{_checksum(content)}.{suffix}"
        write_file(folder / files[name], content)
    manifest = {"format": FORMAT, "method": method, "parameters": parameters, "files": files}
    # The card is on disk before the manifest switches, so a full disk cannot part the two.
    with atomic_file(folder / CARD) as temporary:
        temporary.write_bytes(card.encode())
        flush(temporary)
        write_file(folder / MANIFEST, json.dumps(manifest, indent=1).encode() + b"\n")
    _remove_data(folder, files.values())


def remove_model(folder: Path) -> None:
    """Delete what `save_model` wrote, and the folder unless it holds something else."""
    if _holds_model(folder):
        for name in (CARD, MANIFEST):
            (folder / name).unlink(missing_ok=True)
        _remove_data(folder, ())
        with suppress(OSError):
            folder.rmdir()


def _remove_data(folder: Path, kept: Container[str]) -> None:
    for path in folder.iterdir():
        if path.suffix == _PART or (_DATA_FILE.fullmatch(path.name) and path.name not in kept):
            path.unlink()


def share_files(parent: Path) -> None:
    """Move each data file that several of the models in a folder need to COMMON, and tidy that."""
    needs: dict[str, list[Path]] = {}
    for manifest in parent.glob(f"*/{MANIFEST}"):
        for name in json.loads(manifest.read_bytes())["files"].values():
            needs.setdefault(name, []).append(manifest.with_name(name))
    common = parent / COMMON
    for name, paths in needs.items():
        for path in filter(Path.exists, paths if len(paths) > 1 else ()):
            common.mkdir(exist_ok=True)
            path.replace(common / name)
    for path in common.glob("*"):
        if path.name not in needs:
            path.unlink()


def _holds_model(folder: Path) -> bool:
    """Whether a folder holds a model of medkey's, or no more than an interrupted save left."""
    manifest = folder / MANIFEST
    if manifest.is_file() and _MANIFEST_START.match(manifest.read_bytes()):
        return True
    return all(path.suffix == _PART or _is_intact(path) for path in folder.iterdir())


def _is_intact(path: Path) -> bool:
    """Whether a path is a data file with the checksum that its name holds."""
    named = _DATA_FILE.fullmatch(path.name)
    return named is not None and named[1] == _checksum(path.read_bytes())


def _as_bytes(content: "NDArray[Any] | bytes") -> bytes:
    if isinstance(content, bytes):
        return content
    import numpy as np

    np.save(buffer := io.BytesIO(), content, allow_pickle=False)
    return buffer.getvalue()


def _checksum(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"
