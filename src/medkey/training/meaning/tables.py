"""Each language's table of terms, and its wording."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from medkey.arrays import Hashes, Integers, totals
from medkey.errors import UsageError
from medkey.meaning.bundled import LONGEST_TERM, OPPOSING, PLAIN, REMEDY, TURNING, Wording
from medkey.meaning.terms import (
    ALONE,
    ANATOMY,
    CAPITALS,
    CONCEPT_SHIFT,
    CUED,
    DISEASE,
    DRUG,
    GENERIC,
    KEY_SHIFT,
    NO_TYPE,
    SPELLED,
    SYMPTOM,
    SYNONYM,
    TEST,
    TREATMENT,
    TYPE,
    TYPE_NAMES,
    UNSPELLED,
    is_acronym,
    tabulate,
    uninverted,
)
from medkey.text.dictionary import read_dictionary
from medkey.text.hashing import RunHasher
from medkey.text.language import load_language
from medkey.text.tokens import tokenize
from medkey.training.meaning.sources import Record, Sources, items, lists

_ROLES = {"plain": PLAIN, "turning": TURNING, "opposing": OPPOSING, "remedies": REMEDY}
_LOOSE_TYPES = (DISEASE, SYMPTOM, TREATMENT, TEST, ANATOMY)
_SHORTEST_NAME = 4
"""Of a name from a list that does not keep capitals, and so cannot mark an acronym."""
_LONG_WORD = 8
_LONGEST_PLURAL = 5
_ADJECTIVES = {"kinesia": "kinetic", "epsy": "eptic", "osis": "otic", "pathy": "pathic"}
_ADJECTIVES |= {"tension": "tensive", "phrenia": "phrenic"}
_ADJECTIVES |= {f"{part}ia": f"{part}ic" for part in ("em", "pen", "therm", "alges", "ur", "pleg")}
_JOINT = re.compile(r"([A-Za-z]{2,5})[- ](\d{2,6})|((?i:anti|non|pre|post|hyper|hypo))-([\w ]{5,})")
_AGENTS = re.compile(r"(Anti[\w-]+(?:al|ic|ive|ant)) (?:Agent|Drug)s")
_DOUBLED = re.compile(r"(\w+)\W\1$", re.IGNORECASE)  # Indonesian reads "beri beri" as "beri"
_FORMULA = re.compile(r"[()\[\]{}:;=<>*]|\d,\d|\d'")


class Term(NamedTuple):
    """A term as it is written, and its sense."""

    text: str
    sense: int


class Senses:
    """Numbers the records, and makes the senses of their terms."""

    def __init__(self, sources: Sources) -> None:
        self.records = [*sources.descriptors, *sources.supplements]
        self._senses = {
            record.id: number << CONCEPT_SHIFT | record.type
            for number, record in enumerate(self.records, 1)
        }
        self._ids = {record.name: record.id for record in sources.descriptors}

    def __contains__(self, identifier: str) -> bool:
        return identifier in self._senses

    def of(self, identifier: str) -> int:
        """A record's sense, without flags."""
        return self._senses[identifier]

    def of_heading(self, heading: str) -> int:
        """A descriptor's sense, without flags."""
        if heading not in self._ids:
            raise UsageError(f"{heading!r} is no MeSH heading")
        return self._senses[self._ids[heading]]


def english(
    sources: Sources, senses: Senses, learned: Sequence[tuple[str, str]], ordinary: set[str]
) -> tuple[list[Term], list[Term]]:
    """The project's own terms, and those of the sources; the more trusted come first.

    Args:
        learned: Mentions from annotated abstracts, each with its id.
        ordinary: Everyday words, in small letters.
    """
    data, own = lists("en"), list[Term]()
    for cued in data["cued"]:
        own += _own(cued["terms"], senses.of_heading(cued["heading"]) | CUED | ALONE)
    own += _named(data, senses)

    english = load_language("en")
    everyday = {english.form(word) for word in ordinary}

    def is_everyday(text: str) -> bool:
        return all(english.form(word) in everyday for word in text.lower().split())

    def official(records: Sequence[Record]) -> list[Term]:
        names = [(n, each) for each in records for n in (uninverted(each.name), each.name)]
        for record in records:  # "couples" is an entry term of Family Characteristics
            vague = record.type in (NO_TYPE, TEST, TREATMENT)
            names += [
                (name, record)
                for name in record.synonyms
                if ", " not in name
                and not (vague and name.istitle() and name.isalpha() and is_everyday(name))
            ]
        return [
            Term(name, senses.of(record.id) | SYNONYM | CAPITALS * _is_initials(name))
            for name, record in names
        ]

    def foreign(text: str, sense: int) -> Iterator[Term]:
        if len(text) >= _SHORTEST_NAME and ", " not in text:
            if is_everyday(text) and len(text) <= _LONGEST_PLURAL and text.endswith("s"):
                return  # an acronym, in a list that has no capitals
            brand = sense & TYPE == DRUG and (" " not in text or len(text) <= _LONG_WORD)
            yield Term(text, sense | CUED * (brand and is_everyday(text)))

    terms = official(sources.descriptors)
    ontologies = [each for each in sources.ontology_terms() if each[1] in senses]
    whole = {(term.lower(), identifier) for term, identifier, named in ontologies if named}
    for term, identifier in sources.entry_terms:
        terms += foreign(term, senses.of(identifier) | SYNONYM * ((term, identifier) in whole))
    for term, identifier in learned:
        if " " in term or not is_everyday(term):
            terms.append(Term(term, senses.of(identifier) | ALONE * (" " not in term)))
    for term, sense in official(sources.supplements):
        if not term.isupper() and not is_everyday(term):
            terms.append(Term(term, sense))
    for term, drug in sources.drug_names:
        terms += foreign(term, senses.of(drug) if drug else DRUG)
    for term, identifier, named in sorted(ontologies, key=lambda each: not each[2]):
        if not (" " not in term and (is_everyday(term) or not term[1:].islower())):
            terms += foreign(term, senses.of(identifier) | SYNONYM * named)
    terms = [term for term in terms if not _FORMULA.search(term.text)]
    return own, terms + [variant for term in (*own, *terms) for variant in _variants(term)]


def _variants(term: Term) -> Iterator[Term]:
    """Other ways to write a term: "FK506" for "FK-506", and "ischemic" for "ischemia"."""
    text, sense = term
    if sense & TYPE != NO_TYPE and (joint := _JOINT.fullmatch(text)):
        yield Term("".join(joint.groups("")), sense)
    if sense & TYPE == DRUG and (agent := _AGENTS.fullmatch(text)):
        yield Term(agent[1], sense)
    if text.islower() and len(text) <= _LONGEST_PLURAL and text.endswith("s") and text.isalpha():
        yield Term(text.upper(), sense)  # "PCOS" is no plural
    if sense & TYPE in (DISEASE, SYMPTOM) and text.isalpha() and len(text) >= _LONG_WORD:
        for noun, adjective in _ADJECTIVES.items():
            if text.endswith(noun):
                yield Term(text.lower().removesuffix(noun) + adjective, sense & ~SYNONYM | ALONE)
                break


def indonesian(senses: Senses, borrowed: Iterable[Term]) -> tuple[list[Term], list[Term]]:
    """The terms of ``lang/id/terms.tsv``, and the English terms that Indonesian text may use."""
    data, language = lists("id"), load_language("id")
    rows = read_dictionary("id")
    cued = {term for group in data["cued"] for term in items(group["terms"])}
    narrower, idle = set(items(data["words"]["narrower"])), set(data["words"]["idle"].split())
    groups: defaultdict[str, list[set[str]]] = defaultdict(list)
    for row in rows:
        groups[row.mesh].append(set(row.term.split()) - idle)
    english_terms = [term for term in borrowed if not term.sense & CUED]
    brands = {text.lower() for text, sense in english_terms if sense & (TYPE | SYNONYM) == DRUG}
    brands -= {text.lower() for text, sense in english_terms if sense & SYNONYM}
    own = []
    for row in rows:
        term, sense = row.term, TYPE_NAMES.index(row.type)
        if row.mesh:
            words = set(term.split()) - idle
            partial = term in narrower or any(other < words for other in groups[row.mesh] if other)
            if sense == DRUG:
                partial |= term in brands or not _spelled_alike(term, senses, row.mesh)
            sense |= senses.of(row.mesh) & ~TYPE | SYNONYM * (not partial)
        sense |= SPELLED * ("-" in term and bool(UNSPELLED.search(term)))
        # What follows a part of the body mostly tells of a complaint: "jantung berdetak kuat".
        alone = bool(row.ambiguous) or sense & TYPE == ANATOMY
        own.append(Term(term, sense | CUED * (term in cued) | ALONE * alone))
    own += _named(data, senses)

    def is_native(text: str) -> bool:
        """Whether Indonesian reads a name as a word of its own, as it does "papa" and "PGI"."""
        form = language.form(text.lower())
        return (len(text) < _LONG_WORD or form != text.lower()) and language.usage(form) > 0

    typed = (t for t in english_terms if t.sense & TYPE != NO_TYPE and not _DOUBLED.match(t.text))
    return own, [term for term in typed if " " in term.text or not is_native(term.text)]


def wording(language: str) -> dict[str, Any]:
    """What `Wording.of` reads."""
    data, values, roles = lists(language), dict[int, int](), defaultdict[int, int](int)
    words = data["words"]
    for name, role in _ROLES.items():
        for form, stem in _words(words[name], language):
            values[form] = stem
            roles[form] |= role
    for group in items(words["alike"]):
        alike = _words(group, language)
        values |= {form: alike[0][1] for form, _ in alike}
    values |= {form: 0 for form, _ in _words(words["joiners"], language)}
    cues = [([TYPE_NAMES.index(kind)], group) for kind, group in data["cues"].items()]
    cues += [(_keys(items(group["terms"]), language), group) for group in data["cued"]]
    forms = sorted(values)
    return {
        "head_last": data["head_last"],
        "cues": [
            [keys, group["reach"], sorted({form for form, _ in _words(group["words"], language)})]
            for keys, group in cues
        ],
        "words": [forms, [values[form] for form in forms], [roles[form] for form in forms]],
    }


def without_dropped(
    own: list[Term], others: list[Term], language: str
) -> tuple[list[Term], list[Term]]:
    """The terms, less the sources' spellings that mostly mean something else."""
    dropped = {
        each for word in items(lists(language)["words"]["dropped"]) for each in (word, f"{word}s")
    }
    return own, [term for term in others if term.text.lower() not in dropped]


def table(own: list[Term], others: list[Term], language: str) -> tuple[Hashes, Integers]:
    """The keys and senses of a language's terms."""
    words = lists(language)["words"]
    tokens = tokenize([term.text for term in (*own, *others)], language)
    senses = np.array([term.sense for term in (*own, *others)], np.uint32)
    exact = RunHasher(tokens.form).between(tokens.bounds)

    def listed(name: str) -> Any:
        return np.isin(exact >> KEY_SHIFT, np.array(_keys(items(words[name]), language), np.uint64))

    content = np.diff(totals(~tokens.stop, np.intp)[tokens.bounds])
    lengths = np.array([len(term.text) for term in (*own, *others)])
    kept = (tokens.sizes <= LONGEST_TERM) & (content > 0) & (lengths > 1)
    framed = ~(
        tokens.stop.take(tokens.bounds[:-1], mode="clip") | tokens.stop[tokens.bounds[1:] - 1]
    )
    kept[len(own) :] &= framed[len(own) :]  # "AT 10" is a drug, and "at 10" is not
    single, kinds = tokens.sizes == 1, senses & TYPE
    senses[listed("alone") | single & (kinds == NO_TYPE)] |= ALONE
    senses[listed("generic")] |= GENERIC

    values = Wording.of(wording(language)).describe(tokens)[0]
    loose = np.diff(totals(values, np.uint64)[tokens.bounds])
    several = np.diff(totals(values != 0, np.intp)[tokens.bounds]) > 1
    # Without its first word, "sering buang air kecil" is no complaint.
    several &= values.take(tokens.bounds[:-1], mode="clip") != 0
    loosened = kept & (senses & (CUED | SPELLED) == 0) & several & np.isin(kinds, _LOOSE_TYPES)
    hashes = np.concatenate((exact[kept], loose[loosened]))
    return tabulate(hashes, np.concatenate((senses[kept], senses[loosened])))


def _named(data: dict[str, Any], senses: Senses) -> list[Term]:
    """The terms that a language's lists give a heading, or only a type."""
    own = []
    retyped = {term: kind for kind, terms in data["retyped"].items() for term in items(terms)}
    for section, flags in (("synonyms", SYNONYM), ("narrower", 0)):
        for heading, terms in data[section].items():
            for text, sense in _own(terms, senses.of_heading(heading) | flags):
                kind = TYPE_NAMES.index(retyped[text]) if text in retyped else sense & TYPE
                own.append(Term(text, sense & ~TYPE | kind))
    for kind, terms in data["unlinked"].items():
        own += _own(terms, TYPE_NAMES.index(kind))
    return own


def _own(terms: str, sense: int) -> list[Term]:
    return [
        Term(term, sense | SPELLED * ("n't" in term) | CAPITALS * is_acronym(term))
        for term in items(terms)
    ]


def _is_initials(term: str) -> bool:
    return term.isalpha() and term.removesuffix("s").isupper()


def _spelled_alike(term: str, senses: Senses, identifier: str) -> bool:
    """Whether a drug's name is a spelling of one of its MeSH terms, and so no local brand."""
    from difflib import get_close_matches

    record = senses.records[(senses.of(identifier) >> CONCEPT_SHIFT) - 1]
    names = [name.lower() for name in (record.name, *record.synonyms)]
    return bool(get_close_matches(term, names, 1, 0.7))


def _words(text: str, language: str) -> list[tuple[int, int]]:
    """The form and stem of each word."""
    tokens = tokenize(text.split(), language)
    first = tokens.bounds[:-1][tokens.sizes == 1]
    return list(zip(tokens.form[first].tolist(), tokens.stem[first].tolist(), strict=True))


def _keys(terms: Sequence[str], language: str) -> list[int]:
    tokens = tokenize(terms, language)
    keys: list[int] = (RunHasher(tokens.form).between(tokens.bounds) >> KEY_SHIFT).tolist()
    return keys
