"""The user's own files, packed to travel with the options that name them.

A saved spaCy pipeline and a Spark executor may be on a machine that has none of those paths.
"""

from collections.abc import Callable, Iterable, Mapping
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any, cast
from zipfile import ZipFile, ZipInfo

from medkey import storage
from medkey.arguments import one_or_many
from medkey.extractor import Options
from medkey.meaning.options import names_file

_MODEL = "model"


def files(options: Options) -> dict[str, Path]:
    """The files and the model folder that options name, by the name that each travels under."""
    found: dict[str, Path] = {}
    _moved(options, found.setdefault)
    return found


def pack(options: Options) -> bytes:
    """A ZIP archive of those files. The same content gives the same bytes."""
    paths = files(options)
    if folder := paths.pop(_MODEL, None):
        model = storage.open_model(folder)
        parts = [
            folder / storage.MANIFEST,
            *folder.glob(storage.CARD),
            *map(model.path, model.files),
        ]
        paths |= {f"{_MODEL}/{part.name}": part for part in parts}
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, path in paths.items():
            archive.writestr(ZipInfo(name), path.read_bytes())
    return packed.getvalue()


def unpack(packed: bytes, folder: Path) -> None:
    """Write an archive's files into a folder."""
    with ZipFile(BytesIO(packed)) as archive:
        archive.extractall(folder)


def within(folder: Path, options: Options) -> Options:
    """The options, naming the files that were unpacked into a folder."""
    return _moved(options, lambda name, _: folder.absolute() / name)


def anchored(options: Options) -> Options:
    """The options with absolute paths, and with lists in place of iterators."""
    return _moved(options, lambda _, path: path.absolute())


def _moved(options: Options, move: Callable[[str, Path], Path]) -> Options:
    """The options with every path replaced. What is of a wrong type is left for the Extractor."""

    def moved(name: str, value: Any) -> Any:
        if not isinstance(value, str | PathLike):
            return _listed(value)
        path = Path(value)
        return move(name if name == _MODEL else name + path.suffix, path)

    new: dict[str, Any] = {name: _listed(value) for name, value in options.items()}
    for name in sorted(new.keys() & {_MODEL, "vocabulary"}):
        new[name] = moved(name, new[name])
    if (unwanted := new.get("exclude")) is not None:
        new["exclude"] = [
            moved(f"exclude-{number}", item) if names_file(item) else item
            for number, item in enumerate(one_or_many(unwanted))
        ]
    if isinstance(settings := new.get("settings"), Mapping) and "glossary" in settings:
        new["settings"] = {**settings, "glossary": moved("glossary", settings["glossary"])}
    return cast("Options", new)


def _listed(value: object) -> object:
    is_many = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    return list(cast("Iterable[object]", value)) if is_many else value
