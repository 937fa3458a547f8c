"""Answers and errors as JSON. An error never repeats what was sent."""

import sys
from collections.abc import Mapping
from typing import Any

from fastapi import Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from medkey import faults
from medkey.errors import InputError, MedkeyError, UsageError
from medkey.writers.jsonl import json_line

JSON = "application/json"


def reply(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """`value`, encoded as the command would."""
    return Response(json_line(value), status, headers, JSON)


def refusal(error: Exception) -> Response:
    """The answer to a request that ended in `error`."""
    status, cause = explain(error)
    return reply({"error": cause}, status, getattr(error, "headers", None))


def explain(error: Exception) -> tuple[int, str]:
    """The status and the cause. The server's own faults are reported to whoever runs it."""
    match error:
        case HTTPException(__cause__=UnicodeDecodeError()):
            return 400, "the body is not UTF-8"
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            return 422, _invalid(error.errors()[0])
        case InputError() | UsageError():
            return 422, reworded(str(error))
    cause = str(error) if isinstance(error, MedkeyError) else faults.describe(error)
    print(f"medkey: a request failed: {cause}", file=sys.stderr)
    return 500, "the server failed; its terminal names the cause"


def reworded(message: str) -> str:
    """A reader's message, with the API's name for the command's option."""
    return message.replace("--text-column", "text_column")


def _invalid(problem: Mapping[str, Any]) -> str:
    place = [str(part) for part in problem["loc"][1:]]
    if problem["type"] == "json_invalid":
        return "the body is not valid JSON"
    if problem["type"] == "extra_forbidden":  # its name is the sender's text
        return f"{'.'.join(place[:-1]) or 'the request'} has an unknown field; /docs lists them"
    if not place:
        return f"the body must be a JSON object, sent with Content-Type: {JSON}"
    return f"{'.'.join(place)}: {problem['msg']}"
