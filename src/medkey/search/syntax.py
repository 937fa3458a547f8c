"""A question as a query for another search engine.

Whatever comes from the question stands between quotation marks, with every character removed that
either syntax gives a meaning there.
"""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable
from unicodedata import normalize

from medkey.errors import InputError, UsageError
from medkey.meaning.concepts import synonyms
from medkey.methods import AUTO
from medkey.search.question import Part, Question, understand
from medkey.text.mending import mend

_MOST_SYNONYMS = 10
_MOST_PARTS = 50
"""With their synonyms, these stay under Lucene's limit of 1,024 clauses."""
_LONGEST_AMBIGUOUS = 3  # "MI" is a state too
_EMPHASIS = 3
_NOT_TEXT = re.compile(r"[^\w'+,./-]+")


def build_query(question: str, syntax: str = "pubmed", language: str = AUTO) -> str:
    """A query for what a question asks about, with synonyms and without what it denies.

    Args:
        syntax: "pubmed", or "lucene" for Lucene, Solr, Elasticsearch, OpenSearch and tantivy.
        language: "en" or "id"; "auto" detects it.

    Raises:
        UsageError: An argument is wrong.
        InputError: The question is too long, in another language, or leaves nothing to ask for.
    """
    if syntax not in ("pubmed", "lucene"):
        raise UsageError(f"unknown syntax {syntax!r}; choose pubmed or lucene")
    asked = understand(question, language)
    if asked.foreign:
        raise InputError(
            "the question seems to be neither English nor Indonesian: translate it, or name the"
            " language (en or id) to have it read anyway"
        )
    parts = _distinct(asked)
    if not parts:
        raise InputError("the question has no word to search for, apart from what it denies")
    return _pubmed(asked, parts) if syntax == "pubmed" else _lucene(asked, parts)


def _distinct(question: Question) -> list[Part]:
    """Each concept and word once, the most important first."""
    parts: dict[object, Part] = {}
    for part in sorted(question.parts, key=lambda part: (-part.importance, not part.concept)):
        (written,) = _quoted([question.text[slice(*part.span)]])
        if part.concept or (part.stems and any(map(str.isalnum, written))):
            parts.setdefault(part.concept or part.terms, part)
    return list(parts.values())[:_MOST_PARTS]


def _lucene(question: Question, parts: list[Part]) -> str:
    clauses = []
    for part in parts:
        heading = [part.concept.name] if part.concept else []
        clause = _joined("OR", _quoted([*_names(question, part, question.language), *heading]))
        boost = f"^{1 + _EMPHASIS * part.importance:.1f}" if part.importance > 0 else ""
        clauses.append(clause + boost)
    return " OR ".join(clauses)


def _pubmed(question: Question, parts: list[Part]) -> str:
    """PubMed has no weights, so the focus is required, and with it any one other keyphrase."""
    usable = [part for part in parts if part.concept or question.language == "en"]
    if not usable:
        raise InputError(
            "PubMed is in English, and medkey knows no English name for any term of the question:"
            " ask in English, or use the syntax lucene"
        )
    if usable[0].phrase != parts[0].phrase:
        warnings.warn("the query leaves out the focus: medkey has no English for it", stacklevel=3)
    phrases: defaultdict[int, list[Part]] = defaultdict(list)
    for part in usable:
        if part.phrase is not None:
            phrases[part.phrase].append(part)
    groups = [
        _named(own) if question.keyphrases[rank].concept else own for rank, own in phrases.items()
    ]
    if not groups:
        return _joined("OR", [_pubmed_part(question, part) for part in _named(usable)])
    focus, *others = [_joined("AND", [_pubmed_part(question, p) for p in own]) for own in groups]
    return f"{focus} AND {_joined('OR', others)}" if others else focus


def _named(parts: list[Part]) -> list[Part]:
    """The concepts among some parts, if there are any: "severe headache" asks for headache."""
    return [part for part in parts if part.concept] or parts


def _pubmed_part(question: Question, part: Part) -> str:
    terms = [f"{name}[Title/Abstract]" for name in _quoted(_names(question, part, "en"))]
    if part.concept:
        field = "MeSH Terms" if part.concept.id.startswith("D") else "Supplementary Concept"
        terms.insert(0, f"{_quoted([part.concept.name])[0]}[{field}]")
    return _joined("OR", terms)


def _names(question: Question, part: Part, language: str) -> list[str]:
    """The ways to say a part in a language, the asker's own first."""
    written = mend(question.text[slice(*part.span)], question.language)
    known = synonyms(part.concept.id, language) if part.concept else []
    known = [name for name in known if len(name) > _LONGEST_AMBIGUOUS]
    return [written] * (language == question.language) + known[:_MOST_SYNONYMS]


def _quoted(names: Iterable[str]) -> list[str]:
    """Distinct phrases in small letters, so that not even a lax parser finds an operator."""
    plain = (normalize("NFKC", name).replace("’", "'").lower() for name in names)
    return list(dict.fromkeys(f'"{_NOT_TEXT.sub(" ", name).strip()}"' for name in plain))


def _joined(operator: str, clauses: list[str]) -> str:
    return clauses[0] if len(clauses) == 1 else f"({f' {operator} '.join(clauses)})"
