"""Messages and exit statuses. A command just raises; each failure becomes one line here."""

import os
import sys
import warnings
from contextlib import suppress
from typing import Any

import typer
from typer.core import TyperGroup

from medkey import faults
from medkey.errors import MedkeyError, ModelError, UsageError
from medkey.writers.terminal import printable

FAILED = 1
WRONG_CALL = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


def report(message: object) -> None:
    """Write one line to standard error."""
    with suppress(OSError):
        if sys.stderr is not None:  # looked up each time, since a progress bar replaces it
            sys.stderr.write(f"medkey: {printable(str(message))}\n")


class ReportingGroup(TyperGroup):
    """Runs every command so that none ends in a traceback, which could quote a patient's text."""

    def invoke(self, ctx: Any) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: report(message)
                outcome = super().invoke(ctx)
            _flush_output()
            return outcome
        except (Exception, KeyboardInterrupt) as error:
            if isinstance(error, typer.Exit | typer.Abort) or hasattr(error, "format_message"):
                raise  # the framework's own exits and usage messages
            status = _explain(error)
            _abandon_output()
            raise typer.Exit(status) from None


def _explain(error: BaseException) -> int:
    """Report `error`, and return the exit status that it calls for."""
    match error:
        case BrokenPipeError():
            return PIPE_CLOSED
        case KeyboardInterrupt():
            report("interrupted")
            return INTERRUPTED
        case UsageError() | ModelError():
            report(error)
            return WRONG_CALL
        case MedkeyError():
            report(error)
        case MemoryError():
            report("out of memory")
        case OSError(strerror=str(cause)):
            report(f"{error.filename or 'cannot write the output'}: {cause.lower()}")
        case _:
            report(f"{faults.describe(error)}; this is a bug in medkey")
    return FAILED


def _flush_output() -> None:
    if sys.stdout is not None:
        sys.stdout.flush()


def _abandon_output() -> None:
    """Drop output that cannot be written, or Python would complain of it again as it exits."""
    try:
        _flush_output()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
