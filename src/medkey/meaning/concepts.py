"""For search: every concept that a text mentions, and the names of a concept."""

import lzma
from functools import cache
from typing import NamedTuple

import numpy as np

from medkey.documents import Span
from medkey.meaning import bundled
from medkey.meaning.reading import Reader
from medkey.meaning.scanning import Runs, Scan
from medkey.meaning.terms import CONCEPT_SHIFT, DISEASE, GENERIC, TYPE, TYPE_NAMES
from medkey.results import Concept
from medkey.text.abbreviations import find_definitions
from medkey.text.tokens import Tokens


class Mention(NamedTuple):
    """A term in a text.

    Attributes:
        generic: Whether it is as vague as "disease" or "therapy".
    """

    span: Span
    concept: Concept
    type: str | None
    generic: bool


def scan(tokens: Tokens) -> tuple[Runs, Runs]:
    """The runs that name a concept, and the other diseases that are named inside those.

    Each of the latter has the bounds of the whole name: "obat darah tinggi" is a class of drugs,
    and about hypertension.
    """
    if not len(tokens):
        return np.empty((3, 0), np.intp), np.empty((3, 0), np.intp)
    reader = Reader(tokens, find_definitions(tokens))
    found = Scan(reader.linker, bundled.terms(tokens.language))
    runs = np.hstack([_short_forms(reader), found.terms()])
    runs = runs[:, np.lexsort((-runs[1], runs[0]))]
    reached = np.maximum.accumulate(np.append(0, runs[1]))[:-1]
    runs = runs[:, (runs[0] >= reached) & (runs[2] >> CONCEPT_SHIFT > 0)]
    return runs, _diseases_inside(runs, found)


def listed(tokens: Tokens, runs: Runs) -> list[list[Mention]]:
    """Each text's runs."""
    found: list[list[Mention]] = [[] for _ in tokens.sizes]
    for start, end, sense in runs.T.tolist():
        text, concept = tokens.document.item(start), bundled.concept(sense >> CONCEPT_SHIFT)
        about = TYPE_NAMES[sense & TYPE], bool(sense & GENERIC)
        found[text].append(Mention(tokens.span(text, start, end), concept, *about))
    return found


def synonyms(identifier: str, language: str) -> list[str]:
    """A language's terms that name a MeSH record whole. In English they include its heading."""
    return line.split("\t") if (line := _synonyms(language).get(identifier)) else []


def _short_forms(reader: Reader) -> Runs:
    """Every use of a short form that its text defines, with the sense of the long form."""
    if not (shorts := reader.short_forms()):
        return np.empty((3, 0), np.intp)
    tokens, form = reader.tokens, reader.tokens.form.data
    kinds = [(text, tokens.kind.item(a), form[a:b].tobytes()) for text, a, b in shorts]
    distinct = dict(zip(kinds, shorts, strict=True))
    long = [reader.spelled_out(*short) for short in distinct.values()]
    linked = reader.linker.senses(bundled.terms(tokens.language), long)
    senses = dict(zip(distinct, linked, strict=True))
    _, starts, ends = zip(*shorts, strict=True)
    return np.array([starts, ends, [senses[kind] for kind in kinds]])


def _diseases_inside(names: Runs, found: Scan) -> Runs:
    hits = found.hits[:, ~found.opposed[found.hits[0]]]
    names = names[:, (names[1] - names[0] > 1) & (names[2] & GENERIC == 0)]
    names = np.hstack([np.zeros((3, 1), np.intp), names])  # so that one precedes every hit

    def around(runs: Runs) -> Runs:
        return names[:, names[0].searchsorted(runs[0], "right") - 1]

    start, end, outer = around(hits)
    other = hits[2] >> CONCEPT_SHIFT != outer >> CONCEPT_SHIFT
    inner = found.longest(hits[:, other & (hits[1] <= end) & (hits[1] - hits[0] < end - start)])
    inner = inner[:, (inner[2] & (TYPE | GENERIC) == DISEASE) & (inner[2] >> CONCEPT_SHIFT > 0)]
    return np.vstack([around(inner)[:2], inner[2]])


@cache
def _synonyms(language: str) -> dict[str, str]:
    lines = lzma.decompress((bundled.FOLDER / f"synonyms-{language}.tsv.xz").read_bytes())
    return {
        key: rest for key, _, rest in (each.partition("\t") for each in lines.decode().splitlines())
    }
