"""The tools that medkey is compared with, each at the setting that tune_peers.py found best."""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any

from common import BUILD, Record, progress, scorer

Setting = dict[str, Any]
Extract = Callable[[str], list[str]]

TOP = 20
"""Enough phrases to leave ten after the scorer has dropped the repeats."""


@cache
def stop_words(name: str) -> frozenset[str]:
    """The English stop list of ``yake`` (575 words) or of ``scikit-learn`` (318)."""
    if name == "yake":
        from yake import KeywordExtractor

        return frozenset(KeywordExtractor().stopword_set)
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return ENGLISH_STOP_WORDS


def make_yake(top: int = TOP, language: str = "en", **setting: Any) -> Extract:
    """YAKE with a full stop after each title and heading; without, its F1 is a quarter lower."""
    from yake import KeywordExtractor

    extractor = KeywordExtractor(lan=language, top=top, **setting)

    def extract(text: str) -> list[str]:
        found = extractor.extract_keywords(re.sub(r"\.?\n\n", ". ", text))
        return [phrase for phrase, _ in found]

    return extract


def make_yake_rust(top: int = TOP, language: str = "en", **setting: Any) -> Extract:
    from yake_rust import Yake

    extractor = Yake(language=language, **setting)
    return lambda text: [phrase for phrase, _ in extractor.get_n_best(text, n=top)]


def make_rake_nltk(metric: str, stop_list: str, **setting: Any) -> Extract:
    """rake-nltk with a stop list and tokenisers that need none of NLTK's downloads."""
    from nltk import RegexpTokenizer
    from rake_nltk import Metric, Rake

    rake = Rake(
        stopwords=set(stop_words(stop_list)),
        punctuations=set("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~±×−–—‘’“”≤≥"),
        ranking_metric=Metric[metric],
        sentence_tokenizer=RegexpTokenizer(r"(?<=[.!?])\s+|\n\n", gaps=True).tokenize,
        word_tokenizer=RegexpTokenizer(r"\w+(?:[-'’]\w+)*|\S").tokenize,
        **setting,
    )

    def extract(text: str) -> list[str]:
        rake.extract_keywords_from_text(text)
        return list(dict.fromkeys(rake.get_ranked_phrases()))[:TOP]

    return extract


@cache
def keybert_model() -> Any:
    """KeyBERT over all-MiniLM-L6-v2, embedding each distinct string only once."""
    import numpy as np
    from keybert import KeyBERT
    from keybert.backend import BaseEmbedder
    from sentence_transformers import SentenceTransformer

    network = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    known: dict[str, Any] = {}

    class Remembering(BaseEmbedder):
        def embed(self, documents: Sequence[str], verbose: bool = False) -> Any:
            new = [text for text in documents if text not in known]
            known.update(zip(new, network.encode(new, batch_size=128), strict=True))
            return np.array([known[text] for text in documents])

    return KeyBERT(Remembering())


def make_keybert(
    ngrams: int, most_frequent: int | None, diversity: float, stop_list: str
) -> Extract:
    """KeyBERT over a text's `most_frequent` n-grams, with MMR when `diversity` is above 0."""
    from sklearn.feature_extraction.text import CountVectorizer

    model = keybert_model()
    vectorizer = CountVectorizer(
        ngram_range=(1, ngrams),
        stop_words=sorted(word for word in stop_words(stop_list) if word.isalpha()),
        max_features=most_frequent,
    )
    # KeyBERT sorts MMR's picks by similarity, so the best five must be asked for on their own.
    sizes = (5, 10, TOP) if diversity else (TOP,)

    def extract(text: str) -> list[str]:
        options = {"vectorizer": vectorizer, "use_mmr": diversity > 0, "diversity": diversity}
        lists = (model.extract_keywords(text, top_n=size, **options) for size in sizes)
        return list(dict.fromkeys(phrase for found in lists for phrase, _ in found))

    return extract


@dataclass(frozen=True)
class Peer:
    """A tool, by its name on PyPI, with its best setting for abstracts and for full texts."""

    name: str
    make: Callable[..., Extract]
    best: dict[str, Setting]

    @property
    def label(self) -> str:
        return f"{self.name} {version(self.name)}"

    def predict(self, setting: Setting, split: str, records: Sequence[Record]) -> list[list[str]]:
        """Each record's phrases. They never vary, so they are kept under build/."""
        digest = hashlib.sha1(json.dumps(setting, sort_keys=True).encode()).hexdigest()[:10]
        path = BUILD / "peers" / f"{self.name}-{version(self.name)}-{digest}-{split}.json"
        found = json.loads(path.read_text()) if path.exists() else {}
        if missing := [record for record in records if record["id"] not in found]:
            progress(f"{self.name} on {len(missing):,} records of {split}")
            extract = self.make(**setting)
            found |= {record["id"]: extract(scorer().full_text(record)) for record in missing}
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(".partial")
            partial.write_text(json.dumps(found))
            partial.replace(path)
        return [found[record["id"]] for record in records]


YAKE_RUST = Peer(
    "yake-rust",
    make_yake_rust,
    {
        "abstracts": {
            "ngrams": 2,
            "deduplication_threshold": 0.9,
            "window_size": 1,
            "minimum_chars": 3,
            "only_alphanumeric_and_hyphen": False,
            "strict_capital": True,
        },
        "fulltext": {
            "ngrams": 2,
            "deduplication_threshold": 0.9,
            "window_size": 1,
            "minimum_chars": 3,
            "only_alphanumeric_and_hyphen": False,
            "strict_capital": False,
        },
    },
)
YAKE = Peer(
    "YAKE",
    make_yake,
    {
        "abstracts": {"n": 2, "dedup_lim": 0.8, "window_size": 2, "dedup_func": "jaro"},
        "fulltext": {"n": 2, "dedup_lim": 0.9, "window_size": 1, "dedup_func": "jaro"},
    },
)
RAKE_NLTK = Peer(
    "rake-nltk",
    make_rake_nltk,
    {
        "abstracts": {
            "metric": "WORD_FREQUENCY",
            "max_length": 2,
            "include_repeated_phrases": True,
            "stop_list": "scikit-learn",
        },
        "fulltext": {
            "metric": "WORD_DEGREE",
            "max_length": 1,
            "include_repeated_phrases": True,
            "stop_list": "yake",
        },
    },
)
KEYBERT = Peer(
    "KeyBERT",
    make_keybert,
    {
        "abstracts": {"most_frequent": 20, "ngrams": 2, "diversity": 0.0, "stop_list": "yake"},
        "fulltext": {
            "most_frequent": 20,
            "ngrams": 2,
            "diversity": 0.0,
            "stop_list": "scikit-learn",
        },
    },
)
PEERS = {peer.name: peer for peer in (YAKE_RUST, YAKE, RAKE_NLTK, KEYBERT)}
