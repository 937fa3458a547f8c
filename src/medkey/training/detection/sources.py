"""What the detector learns from: training texts, medical terms and word frequencies."""

import csv
import gzip
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import msgpack

from medkey import readers
from medkey.documents import Document
from medkey.training.copies import without_copies
from medkey.training.datasets import half, path, records

FOREIGN = "ca cs da de es fi fil fr hu is it lt lv nb nl pl pt ro sh sk sl sv tr vi"
"""The languages of wordfreq that are written in Latin letters and are not supported."""

_FULL_TEXTS = 600
_QUESTIONS = ("ehealthforum", "icliniq", "medication", "meqsum", "questiondoctor")
_LOANS = (
    "absence petit mal, belle indifférence, coeur en sabot, coup de sabre, cul de sac, de facto,"
    " déjà vu, dolor calor rubor, en face, en plaque, état criblé, fetor oris, folie à deux,"
    " forme fruste, gestalt, jamais vu, linea alba, linea aspera, linea nigra, locum tenens,"
    " main en griffe, nil per os, pars plana, peau d'orange, per anum, per rectum, per se,"
    " fistula in ano, fissure in ano, genu vara, genu valga, coxa vara, coxa valga, coxa plana,"
    " per vaginam, plica lata, post cibum, ante cibum, pro re nata, quater in die, ter in die,"
    " bis in die, hora somni, rigor mortis, sine materia, sine qua non, tache noire, vasa previa"
)
"""Latin, French and German that doctors write in English, beside what the vocabularies have."""


class Texts(NamedTuple):
    """One language's documents. `others` are articles of other sorts than a journal's."""

    papers: list[Document]
    others: list[Document]
    posts: list[Document]
    questions: list[Document]


def english(data: Path) -> Texts:
    """The English texts, without what repeats a held-out question or post."""
    papers = records(data, "articles/abstracts-train")
    papers += islice(readers.read(path(data, "articles/fulltext-train")), _FULL_TEXTS)
    held_out = records(
        data, "english/questions-gard", "english/questions-liveqa", "english/ner-askdocs-dev"
    )
    questions = records(
        data, "english/ner-askdocs-train", *(f"english/questions-{name}" for name in _QUESTIONS)
    )
    return Texts(
        papers,
        records(data, "english/ner-maccrobat", "english/negation"),
        without_copies(records(data, "english/posts")[::2], held_out),
        without_copies(questions, held_out),
    )


def indonesian(data: Path) -> Texts:
    """The Indonesian texts, without the odd-numbered abstracts and what repeats a dev post."""
    abstracts, held_out = (
        records(data, "indonesian/abstracts"),
        records(data, "indonesian/chqa-dev"),
    )
    return Texts(
        half(abstracts),
        records(data, "indonesian/health-articles"),
        without_copies(records(data, "indonesian/posts"), held_out),
        without_copies(records(data, "indonesian/chqa-train"), held_out),
    )


def medical_terms(data: Path) -> Iterator[str]:
    """English names of diseases, drugs and the like. DrugBank's synonyms are in any language."""
    yield from _LOANS.split(", ")
    for name in ("mesh-terms", "diseases", "drugs"):
        with gzip.open(data / f"vocabularies/{name}.tsv.gz", "rt", encoding="utf-8") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                column = "name" if row.get("source") == "drugbank" else "term"
                yield unicodedata.normalize("NFKC", row[column])


def frequencies(wordfreq: Path, language: str, size: str = "small") -> dict[str, float]:
    """A language's word frequencies, from the wheel of wordfreq, which lists them by centibel."""
    with ZipFile(wordfreq) as wheel:
        packed = wheel.read(f"wordfreq/data/{size}_{language}.msgpack.gz")
    _header, *bands = msgpack.unpackb(gzip.decompress(packed))
    return {
        word: 10 ** (-centibels / 100)
        for centibels, band in enumerate(bands)
        for word in band
        if word.isalpha()
    }
