"""Checks of what callers pass, and of the extras that they have installed."""

from collections.abc import Collection, Iterable
from importlib.util import find_spec
from numbers import Integral

from medkey.errors import ExtraError, UsageError

_PACKAGES = {"pycrfsuite": "python-crfsuite"}


def whole_number(name: str, value: object, least: int = 1, most: int | None = None) -> int:
    """The argument called `name`, which counts something."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise UsageError(f"{name} must be a whole number of at least {least}, not {value!r}")
    if most is not None and int(value) > most:
        raise UsageError(f"{name} must be at most {most:,}, not {value!r}")
    return int(value)


def one_or_many(argument: object) -> Iterable[object]:
    """The items of an argument that may also be given as a single item."""
    if isinstance(argument, Iterable) and not isinstance(argument, str):
        return argument
    return [argument]


def check_options(given: Iterable[str], known: Collection[str]) -> None:
    """Refuse a keyword argument of another name than these."""
    if unknown := [name for name in given if name not in known]:
        raise UsageError(f"unknown option {min(unknown)!r}; the options are {', '.join(known)}")


def check_extra(purpose: str, extra: str, *modules: str) -> None:
    """Say how to install an extra, if any of these modules of it is missing."""
    if missing := [_PACKAGES.get(name, name) for name in modules if find_spec(name) is None]:
        raise missing_extra(purpose, extra, " and ".join(missing))


def missing_extra(purpose: str, extra: str, needed: str) -> ExtraError:
    """The error that names what is missing, and the extra that brings it."""
    return ExtraError(
        f'{purpose} needs {needed}: in a clone of medkey, run pip install ".[{extra}]"'
    )
