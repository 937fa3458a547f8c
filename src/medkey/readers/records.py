"""A record of named fields as a Document."""

from collections.abc import Mapping

from medkey.documents import Document, Fields
from medkey.errors import InputError
from medkey.intake import is_missing
from medkey.readers import annotations

_TEXT_FIELDS = ("title", "abstract", "body", "text")


def from_record(record: Mapping[str, object], origin: str) -> Document:
    """The record's Document, or one with `error` set. Field names may be in any letter case."""
    fields = {name.strip().lower(): value for name, value in record.items()}
    identifier = None
    try:
        identifier = _identifier(_first(fields, "id", "_id"))
        if annotations.is_words(tokens := fields.get("tokens")) and not any(
            map(fields.get, _TEXT_FIELDS)
        ):
            fields["text"] = " ".join(tokens)
        if fields.keys().isdisjoint(_TEXT_FIELDS):
            raise InputError(f"the record has none of the fields {', '.join(_TEXT_FIELDS)}")
        document = Document(
            id=identifier,
            title=_text(fields, "title"),
            abstract=_text(fields, "abstract"),
            body=_text(fields, "body") or _text(fields, "text"),
            keyphrases=_keyphrases(_first(fields, "keyphrases", "keywords")),
            origin=origin,
            fields=tuple(record.items()),
        )
    except InputError as error:
        return broken(origin, str(error), identifier, tuple(record.items()))
    if annotations.NAMES.isdisjoint(fields):
        return document
    return annotations.annotated(document, fields)


def broken(
    origin: str, problem: str, identifier: str | None = None, fields: Fields = ()
) -> Document:
    """What stands in for a record that cannot be read."""
    return Document(id=identifier, origin=origin, error=f"{origin}: {problem}", fields=fields)


def _first(fields: Mapping[str, object], *names: str) -> object:
    """The first of these fields that is filled in."""
    for name in names:
        value = fields.get(name)
        if value != "" and (isinstance(value, str | list) or not is_missing(value)):
            return value
    return None


def _text(fields: Mapping[str, object], name: str) -> str:
    value = _first(fields, name)
    if not isinstance(value, str | None):
        raise InputError(f'"{name}" must be a string')
    return value or ""


def _identifier(value: object) -> str | None:
    if isinstance(value, str | None):
        return value
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InputError('"id" must be a string or a number')
    return str(value).removesuffix(".0")  # pandas writes a column of integers with gaps as floats


def _keyphrases(value: object) -> tuple[str, ...]:
    if value is None:
        return ()
    entries = value.split(";") if isinstance(value, str) else value
    if isinstance(entries, list):
        texts = [entry.get("text") if isinstance(entry, dict) else entry for entry in entries]
        phrases = [text.strip() for text in texts if isinstance(text, str)]
        if len(phrases) == len(texts):
            return tuple(filter(None, phrases))
    raise InputError('"keyphrases" must be a list of strings, or one string with semicolons')
