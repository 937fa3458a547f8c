"""RIS for reference managers: each record as it came, with a ``KW`` line for each keyphrase."""

import re
from collections.abc import Iterable
from typing import BinaryIO

from medkey.documents import Document
from medkey.results import Result
from medkey.writers import notes, references

_KEYWORDS = re.compile(r"\n[Kk][Ww] +-(.*(?:\n(?![A-Za-z][A-Za-z0-9] +-(?:\s|$)).*)*)")
"""A KW line and the lines without a tag after it, where EndNote puts the other keywords."""


def write_ris(results: Iterable[Result], stream: BinaryIO) -> None:
    """Write a record for each Result, unless it failed and nothing of its record is known."""
    for result in results:
        document = result.document or Document()
        if document.ris:
            cut = document.ris.rstrip().rfind("\n") + 1
            start, end = document.ris[:cut], document.ris[cut:]
        elif references.is_worth_writing(result, document):
            lines = [f"{tag}  - {value}\n" for tag, value in references.tags(result, document)]
            start, end = "".join(lines), "ER  - \n"
        else:
            continue
        stream.write(f"{start}{_added(start, result)}{end}\n".encode(errors="backslashreplace"))


def _added(record: str, result: Result) -> str:
    """A KW line for each keyphrase that the record lacks, and a note of their meaning."""
    listed = re.split("[;\n]", "\n".join(_KEYWORDS.findall(record)))
    keywords = map(references.one_line, map(notes.keyword, result))
    lines = "".join([f"KW  - {each}\n" for each in references.unlisted(keywords, listed)])
    meanings = [
        f"{phrase.text} = {', '.join(filter(None, (notes.status(phrase), notes.concept(phrase))))}"
        for phrase in result
        if phrase.type or phrase.concept or phrase.negated
    ]
    note = f"N1  - medkey: {references.one_line('; '.join(meanings))}\n" if meanings else ""
    return lines if note in record else lines + note
