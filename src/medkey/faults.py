"""Describes an unexpected exception without its message, which may quote a patient's text."""

from pathlib import Path


def describe(fault: BaseException) -> str:
    """The exception's kind and where it was raised."""
    import traceback

    frames = traceback.extract_tb(fault.__traceback__)
    place = f" at {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""
    return f"unexpected {type(fault).__name__}{place}"
