"""For search: every concept that a text mentions, and the names of a concept.

The terms are those of `linking.mentions`. Indexing reads every word of every text, so here they
stay in arrays, and Python sees only those that have conditions or several words.
"""

import lzma
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from medkey.arrays import Hashes, Indices, Mask, totals
from medkey.documents import Span
from medkey.meaning import bundled
from medkey.meaning.linking import Search
from medkey.meaning.reading import Reader
from medkey.meaning.terms import (
    CAPITALS,
    CONCEPT_SHIFT,
    CUED,
    DISEASE,
    GENERIC,
    KEY_SHIFT,
    SPELLED,
    TYPE,
    TYPE_NAMES,
    WHOLE,
)
from medkey.results import Concept
from medkey.text import links
from medkey.text.abbreviations import find_definitions
from medkey.text.hashing import RunHasher
from medkey.text.tokens import Tokens, tokenize

Runs = Indices
"""Three rows: the first token of each term, the token after its last, and its sense."""

_SIEVE_BITS = 22


class Mention(NamedTuple):
    """A term in a text.

    Attributes:
        generic: Whether it is as vague as "disease" or "therapy".
    """

    span: Span
    concept: Concept
    type: str | None
    generic: bool


def concepts_in(texts: Sequence[str], language: str) -> list[list[Mention]]:
    """Each text's terms, in order, with the short forms that it defines; none overlaps another."""
    tokens = tokenize(texts, language)
    return listed(tokens, scan(tokens)[0])


def scan(tokens: Tokens) -> tuple[Runs, Runs]:
    """The runs that name a concept, and the other diseases that are named inside those.

    Each of the latter has the bounds of the whole name: "obat darah tinggi" is a class of drugs,
    and about hypertension.
    """
    if not len(tokens):
        return np.empty((3, 0), np.intp), np.empty((3, 0), np.intp)
    reader = Reader(tokens, find_definitions(tokens))
    hits, opposed = _hits(tokens)
    terms = _longest(hits, tokens)
    runs = np.hstack([_short_forms(reader), terms[:, ~opposed[terms[0]]]])
    runs = runs[:, np.lexsort((-runs[1], runs[0]))]
    reached = np.maximum.accumulate(np.append(0, runs[1]))[:-1]
    runs = runs[:, (runs[0] >= reached) & (runs[2] >> CONCEPT_SHIFT > 0)]
    return runs, _diseases_inside(runs, hits[:, ~opposed[hits[0]]], tokens)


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


def _hits(tokens: Tokens) -> tuple[Runs, Mask]:
    """Every term that cuts no compound and meets its conditions, and the tokens after a "non"."""
    wording, terms = bundled.wording(tokens.language), bundled.terms(tokens.language)
    forms, loose, roles = wording.describe(tokens, np.arange(len(tokens)))
    breaks = (tokens.link >= links.PAUSE).nonzero()[0]
    start, end = terms.runs(breaks[1:].repeat(np.diff(breaks)))
    sums = totals(loose, np.uint64)
    exact, sum_of_words = RunHasher(forms)(start, end), sums.take(end) - sums.take(start)
    at = (_may_be_term(exact, tokens) | _may_be_term(sum_of_words, tokens)).nonzero()[0]
    start, end = start.take(at), end.take(at)
    senses = terms.look_up(exact.take(at))
    framed = (end - start > 1) & (loose[start] > 0) & (loose[end - 1] > 0)
    missed = (framed & (senses == 0)).nonzero()
    senses[missed] = terms.look_up(sum_of_words.take(at[missed]))
    ends_well = tokens.parted | np.append(roles & bundled.PLAIN > 0, True)
    hits = np.array([start, end, senses])[:, (senses > 0) & tokens.parted[start] & ends_well[end]]
    if len(unsure := (hits[2] & (CAPITALS | CUED | SPELLED)).nonzero()[0]):
        phrases = list(map(range, *hits[:2, unsure].tolist()))
        held = np.array(Search(tokens, wording, phrases).senses(terms)) & WHOLE
        hits = np.delete(hits, unsure[held == 0], axis=1)
    return hits, np.append(False, roles & bundled.OPPOSING > 0) & (tokens.link < links.PAUSE)


def _may_be_term(hashes: Hashes, tokens: Tokens) -> Mask:
    return _sieve(tokens.language).take((hashes >> np.uint64(64 - _SIEVE_BITS)).view(np.int64))


@cache
def _sieve(language: str) -> Mask:
    """Which highest bits the hash of a term may have. It spares most runs a search of the table."""
    sieve = np.zeros(1 << _SIEVE_BITS, np.bool_)
    sieve[bundled.terms(language).keys >> (np.uint64(64 - _SIEVE_BITS) - KEY_SHIFT)] = True
    return sieve


def _longest(hits: Runs, tokens: Tokens) -> Runs:
    """Of two hits that overlap, the longer counts, or else the one that is nearer the head."""
    sizes, taken = hits[1] - hits[0], bytearray(len(tokens))
    long = (sizes > 1).nonzero()[0][:: -1 if bundled.wording(tokens.language).head_last else 1]
    long = long[(-sizes[long]).argsort(kind="stable")]
    kept = np.zeros(len(sizes), np.bool_)
    for at, start, end in zip(long.tolist(), *hits[:2, long].tolist(), strict=True):
        if not (taken[start] or taken[end - 1]):  # what was taken is no shorter
            taken[start:end], kept[at] = b"\1" * (end - start), True
    return hits[:, kept | ((sizes == 1) & ~np.frombuffer(taken, np.bool_)[hits[0]])]


def _short_forms(reader: Reader) -> Runs:
    """Every use of a short form that its text defines, with the sense of the long form."""
    if not (shorts := reader.short_forms()):
        return np.empty((3, 0), np.intp)
    tokens, form = reader.tokens, reader.tokens.form.data
    kinds = [(text, tokens.kind.item(a), form[a:b].tobytes()) for text, a, b in shorts]
    distinct = dict(zip(kinds, shorts, strict=True))
    search = Search(tokens, reader.wording, [reader.spelled_out(*s) for s in distinct.values()])
    senses = dict(zip(distinct, search.senses(bundled.terms(tokens.language)), strict=True))
    _, starts, ends = zip(*shorts, strict=True)
    return np.array([starts, ends, [senses[kind] for kind in kinds]])


def _diseases_inside(names: Runs, hits: Runs, tokens: Tokens) -> Runs:
    names = names[:, (names[1] - names[0] > 1) & (names[2] & GENERIC == 0)]
    names = np.hstack([np.zeros((3, 1), np.intp), names])  # so that one precedes every hit

    def around(runs: Runs) -> Runs:
        return names[:, names[0].searchsorted(runs[0], "right") - 1]

    start, end, outer = around(hits)
    other = hits[2] >> CONCEPT_SHIFT != outer >> CONCEPT_SHIFT
    inner = _longest(hits[:, other & (hits[1] <= end) & (hits[1] - hits[0] < end - start)], tokens)
    inner = inner[:, (inner[2] & (TYPE | GENERIC) == DISEASE) & (inner[2] >> CONCEPT_SHIFT > 0)]
    return np.vstack([around(inner)[:2], inner[2]])


@cache
def _synonyms(language: str) -> dict[str, str]:
    lines = lzma.decompress((bundled.FOLDER / f"synonyms-{language}.tsv.xz").read_bytes())
    return {
        key: rest for key, _, rest in (each.partition("\t") for each in lines.decode().splitlines())
    }
