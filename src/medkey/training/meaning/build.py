"""Writes ``meaning/data``: the tables first, and then the weights that depend on them."""

import json
import lzma
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from medkey.arrays import Integers, totals
from medkey.documents import Document
from medkey.meaning import bundled
from medkey.meaning.terms import CONCEPT_SHIFT, CUED, NO_TYPE, SYNONYM
from medkey.storage import write_file
from medkey.text.tokens import tokenize
from medkey.training.collections import halve
from medkey.training.meaning import guesser, mentions, tables
from medkey.training.meaning.guesser import Labelled
from medkey.training.meaning.sources import Sources
from medkey.training.meaning.tables import Senses, Term
from medkey.training.tagging.corpora import English, Indonesian

SEED = 2024
_ABSTRACTS = 5000
_KEYWORD_WEIGHT = 0.4
"""Authors' keywords stand for phrases of no type, though some have one."""
_POSTS = {"disease": "disease", "symptom": "symptom", "drug": "drug", "treatment": "treatment|test"}
_ENTITIES = {
    "ner-bc5cdr-train": {"disease": "disease|symptom", "chemical": "drug"},
    "ner-ncbi-disease-train": dict.fromkeys(("specificdisease", "diseaseclass"), "disease"),
    "ner-askdocs-train": _POSTS,
    "ner-maccrobat": {
        "disease_disorder": "disease",
        "sign_symptom": "symptom|disease",
        "medication": "drug",
        "therapeutic_procedure": "treatment",
        "diagnostic_procedure": "test|",
        "biological_structure": "anatomy",
        **dict.fromkeys(("clinical_event", "nonbiological_location", "activity", "duration"), ""),
    },
}


def build(data: Path, wheels: Path) -> None:
    """Rebuild every file, from the folder of corpora and that of the wheels."""
    terms = write_tables(data, Sources(wheels))
    write_weights(data, terms)


def write_tables(data: Path, sources: Sources) -> dict[str, list[Term]]:
    """Write the records and each language's table, and return each language's terms."""
    senses, english = Senses(sources), data / "english"
    annotated = (english / f"ner-{name}-train.jsonl.gz" for name in ("bc5cdr", "ncbi-disease"))
    known = {each.id: "|".join((each.name, *each.synonyms)).lower() for each in senses.records}
    learned = mentions.learn_names((r for file in annotated for r in mentions.records(file)), known)
    ordinary = mentions.everyday_words(mentions.records(english / "pos-ewt-train.jsonl.gz"))
    own, others = tables.english(sources, senses, learned, ordinary)
    own, others = tables.without_dropped(own, others, "en")
    by_language = {"en": (own, others), "id": tables.indonesian(senses, [*own, *others])}
    lines = [f"{record.id}\t{record.name}".encode() for record in senses.records]
    _write("names.npy", np.frombuffer(b"".join(lines), np.uint8))
    _write("name-bounds.npy", totals(np.array(list(map(len, lines))), np.uint32))
    for language, (own, others) in by_language.items():
        keys, meant = tables.table(*tables.without_dropped(own, others, language), language)
        _write(f"keys-{language}.npy", keys)
        _write(f"senses-{language}.npy", meant)
        _write(f"wording-{language}.json", json.dumps(tables.wording(language)).encode())
        named = own + others if language == "en" else own
        _write(f"synonyms-{language}.tsv.xz", lzma.compress(_synonyms(named, senses, language)))
    return {"en": by_language["en"][0] + by_language["en"][1], "id": by_language["id"][0]}


def write_weights(data: Path, terms: dict[str, list[Term]]) -> None:
    """Write each language's weights for guessing types."""
    english, indonesian = English(data), Indonesian(data)
    texts = list(guesser.labelled(english.modelled.posts, _POSTS))
    for name, types in _ENTITIES.items():
        texts += guesser.labelled(english.usable(name), types)
    abstracts = english.read("../articles/abstracts-train")[:_ABSTRACTS]
    _write("types-en.npy", _fit(texts, abstracts, terms["en"], 0.3, "en"))
    texts = list(guesser.labelled(indonesian.gold.posts, _POSTS))
    abstracts, _ = halve(indonesian.read("abstracts"))
    _write("types-id.npy", _fit(texts, abstracts, terms["id"], 0.5, "id"))


def _fit(
    texts: Sequence[Labelled],
    abstracts: Iterable[Document],
    terms: Sequence[Term],
    term_weight: float,
    language: str,
) -> Integers:
    examples = guesser.from_texts(texts, language)
    examples += guesser.from_texts(list(_keywords(abstracts)), language, _KEYWORD_WEIGHT)
    examples.append(guesser.from_terms(terms, language, term_weight, SEED))
    return guesser.fit(examples, SEED)


def _keywords(abstracts: Iterable[Document]) -> Iterator[Labelled]:
    for abstract in abstracts:
        text = abstract.text.lower()
        if len(text) == len(abstract.text):
            found = ((text.rfind(each.lower()), len(each)) for each in abstract.keyphrases)
            yield abstract.text, [(at, at + size, [NO_TYPE]) for at, size in found if at >= 0]


def _synonyms(terms: Sequence[Term], senses: Senses, language: str) -> bytes:
    """A line for each record: its id, and one spelling of each term that names it whole."""
    terms = [t for t in terms if t.sense & (SYNONYM | CUED) == SYNONYM and ", " not in t.text]
    tokens = tokenize([term.text for term in terms], language)
    forms, bounds = tokens.form.data, tokens.bounds.tolist()
    names: defaultdict[int, dict[bytes, str]] = defaultdict(dict)
    for term, start, end in zip(terms, bounds, bounds[1:], strict=False):
        names[term.sense >> CONCEPT_SHIFT].setdefault(forms[start:end].tobytes(), term.text)
    rows = ([senses.records[n - 1].id, *names[n].values()] for n in sorted(names))
    return "".join("\t".join(row) + "\n" for row in rows).encode()


def _write(name: str, content: NDArray[Any] | bytes) -> None:
    write_file(bundled.FOLDER / name, content)
