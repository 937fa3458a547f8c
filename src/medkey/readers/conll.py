"""Labelled tokens, one a line: CoNLL with BIO, BIOES or two labels, and CoNLL-U.

Libraries for these read one dialect each, and stop at the first bad line.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import BinaryIO

from medkey.documents import Document
from medkey.errors import InputError
from medkey.readers.annotations import annotated
from medkey.readers.decoding import lines_of
from medkey.readers.records import broken

_OUTSIDE = re.compile(r"[o0_-]|n|no|false|none?|(non?|not)[-_ ]?(k|kp|key\w*)|bukan.*")
_INSIDE = re.compile(r"[1ky]|kp|kw|yes|true|key([-_ ]?(phrase|word)s?)?|(frasa|kata)[-_ ]?kunci")
_PREFIXED = re.compile(r"([bieslu])(?:[-_](.+))?")
_IDENTIFIER = re.compile(r"#\s*(?:sent_|doc_|newdoc )?id\s*[=:]\s*(\S.*)")

_Parse = Callable[[list[str]], tuple[str, dict[str, object]]]


def read_conll(stream: BinaryIO, name: str) -> Iterator[Document]:
    """A Document for each block of lines, whose first column is the token and last the label.

    Every labelled span is a keyphrase; one whose label has a type is an entity too.
    """
    return _documents(stream, name, _labelled)


def read_conllu(stream: BinaryIO, name: str) -> Iterator[Document]:
    """A Document for each sentence, with its words' universal parts of speech as `tags`."""
    return _documents(stream, name, _tagged)


def _documents(stream: BinaryIO, name: str, parse: _Parse) -> Iterator[Document]:
    numbered = enumerate(map(str.strip, lines_of(stream, name)), 1)
    for is_block, group in groupby(numbered, lambda line: _is_content(line[1])):
        if not is_block:
            continue
        numbers, lines = zip(*group, strict=True)
        rows = [line for line in lines if line[0] != "#" or not _is_comment(line)]
        if not rows:
            continue
        origin = f"{name}, line {numbers[0]}"
        comments = lines[: len(lines) - len(rows)]
        identifier = next((found[1] for found in map(_IDENTIFIER.match, comments) if found), None)
        try:
            text, record = parse(rows)
        except InputError as error:
            yield broken(origin, str(error), identifier)
            continue
        document = annotated(Document(identifier, body=text, origin=origin), record)
        if problem := record.get("problem"):
            document = replace(document, label_error=f"{origin}: {problem}")
        yield document


def _is_content(line: str) -> bool:
    return bool(line) and not line.startswith("-DOCSTART-")


def _is_comment(line: str) -> bool:
    """A hash sign or a hashtag that is followed by a label is a token."""
    cells = _cells(line)
    return len(cells) < 2 or ("\t" not in line and ("=" in line or _label(cells[-1]) is None))


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()


@lru_cache(maxsize=256)
def _label(label: str) -> tuple[str, str] | None:
    """The label's place in a span (o, b, i, e or s) and its type; None if it is unknown."""
    label = label.lower()
    if _OUTSIDE.fullmatch(label):
        return "o", ""
    if _INSIDE.fullmatch(label):
        return "i", ""
    if found := _PREFIXED.fullmatch(label):
        kind = found[2] or ""
        return {"l": "e", "u": "s"}.get(found[1], found[1]), "" if _INSIDE.fullmatch(kind) else kind
    return None


def _labelled(rows: list[str]) -> tuple[str, dict[str, object]]:
    table = list(map(_cells, rows))
    tokens = [cells[0] for cells in table]
    text = " ".join(tokens)
    spans: list[list[object]] = []
    is_open = False
    for index, cells in enumerate(table):
        label = _label(cells[-1]) if len(cells) > 1 else None
        if label is None:
            return text, {"problem": f"token {index + 1} has no label such as B, I, O, K, 1 or 0"}
        place, kind = label
        if place in "ie" and is_open and spans[-1][2] == kind:
            spans[-1][1] = index + 1
        elif place != "o":
            spans.append([index, index + 1, kind])
        is_open = place in "bi"
    return text, {"tokens": tokens, "spans": spans, "entities": [each for each in spans if each[2]]}


def _tagged(rows: list[str]) -> tuple[str, dict[str, object]]:
    table = list(map(_cells, rows))
    if any(len(cells) < 4 for cells in table):
        raise InputError("a line lacks the columns of CoNLL-U: ID, FORM, LEMMA, UPOS")
    words = [
        cells for cells in table if cells[0].isdigit()
    ]  # not ranges (3-4) or empty nodes (5.1)
    tokens = [cells[1] for cells in words]
    return " ".join(tokens), {"tokens": tokens, "tags": [cells[3] for cells in words]}
