"""The language and the kind of a set of records."""

from collections import Counter
from collections.abc import Sequence

from medkey.detection import UNSUPPORTED, detector
from medkey.documents import Document
from medkey.errors import InputError
from medkey.methods import LANGUAGES

_STRAY = 0.1
"""The share of records that may seem to be in another language, as some always do."""


def common_language(records: Sequence[Document]) -> str:
    """The language that nearly all the records are in.

    Raises:
        InputError: They mix languages, or most are in one that medkey does not read.
    """
    verdicts = list(map(detector.bundled().detect, records))
    clear = Counter(verdict.language for verdict in verdicts if verdict.clear)
    likely = Counter(verdict.language for verdict in verdicts)
    language = max(LANGUAGES, key=lambda code: (clear[code], likely[code]))
    if clear.total() - clear[language] > _STRAY * len(records):
        names = LANGUAGES | {UNSUPPORTED: "another language"}
        seen = " and ".join(f"{number:,} in {names[code]}" for code, number in clear.most_common())
        raise InputError(
            f"a model reads one language, {' or '.join(LANGUAGES.values())}, and of the records"
            f" there seem to be {seen}: give those of one language, or name the language"
            f" ({' or '.join(LANGUAGES)}) to have them all read as that"
        )
    return language


def suited_method(records: Sequence[Document]) -> str:
    """`post` if most of the records have spans or read like posts, and otherwise `article`."""
    detect = detector.bundled().detect
    readable = [record for record in records if record.error is None and record.text]
    posts = sum(
        record.labelled or bool(record.spans) or detect(record).kind == "post"
        for record in readable
    )
    return "post" if 2 * posts > len(readable) else "article"
