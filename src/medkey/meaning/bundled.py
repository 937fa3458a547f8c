"""The data that `medkey.training.meaning` builds. Each part is opened when it is first needed."""

import json
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from medkey.arrays import Hashes, Integers, find
from medkey.lazy import lazy
from medkey.meaning.terms import Terms
from medkey.results import Concept
from medkey.text.tokens import Tokens

FOLDER = Path(__file__).parent / "data"
LONGEST_TERM = 8
MESH_URL = "https://meshb.nlm.nih.gov/record/ui?ui="

# The roles of a word in a phrase that is longer than its term.
PLAIN = 1  # it leaves the term's meaning as it is: "severe", "patients"
TURNING = 2  # it makes the phrase name something else: "vaccine", "receptor"
OPPOSING = 4  # it reverses the term after it: "non", "anti"
REMEDY = 8  # it makes a drug of a complaint: "syrup", "cream"


@dataclass(frozen=True)
class Wording:
    """What linking knows of a language's words.

    Attributes:
        head_last: Whether the head of a phrase is its last word, and not its first.
        cues: For a CUED term's key, or else for its type: how many tokens from the term a cue may
            stand, and the forms of the cues.
        values: By its form, the loose value of a word that has another than its stem.
        roles: By form too.
    """

    head_last: bool
    cues: dict[int, tuple[int, frozenset[int]]]
    values: dict[int, int]
    roles: dict[int, int]

    @classmethod
    def of(cls, record: dict[str, Any]) -> "Wording":
        """From the JSON that the build writes, in which the forms are sorted."""
        cues: dict[int, tuple[int, frozenset[int]]] = {}
        for keys, reach, words in record["cues"]:
            cues |= dict.fromkeys(keys, (reach, frozenset(words)))
        forms, *columns = record["words"]
        values, roles = (dict(zip(forms, column, strict=True)) for column in columns)
        return cls(record["head_last"], cues, values, roles)

    def describe(self, tokens: Tokens) -> tuple[Hashes, Integers]:
        """The loose value and the role of every token."""
        forms, values, roles = self._columns
        places, listed = find(forms, tokens.form)
        return np.where(listed, values.take(places), tokens.stem), roles.take(places) * listed

    @lazy
    def _columns(self) -> Hashes:
        return np.array(
            [[*self.values], [*self.values.values()], [*self.roles.values()]], np.uint64
        )


def array(name: str) -> NDArray[Any]:
    """One of the arrays, memory-mapped."""
    return np.asarray(np.load(FOLDER / f"{name}.npy", mmap_mode="r", allow_pickle=False))


@cache
def terms(language: str) -> Terms:
    """The terms of MeSH and the other vocabularies, as they are written in a language."""
    return Terms(array(f"keys-{language}"), array(f"senses-{language}"), LONGEST_TERM, concept)


@cache
def wording(language: str) -> Wording:
    """A language's word roles and cues."""
    return Wording.of(json.loads((FOLDER / f"wording-{language}.json").read_bytes()))


@lru_cache(maxsize=1 << 14)
def concept(number: int) -> Concept:
    """A MeSH record, by its number in the bundled list."""
    lines, bounds = _names()
    identifier, name = str(lines[bounds[number - 1] : bounds[number]], "utf-8").split("\t")
    return Concept(identifier, name, MESH_URL + identifier)


@cache
def _names() -> tuple[memoryview, memoryview]:
    return array("names").data, array("name-bounds").data
