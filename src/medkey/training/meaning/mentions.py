"""What annotated texts teach: names that the vocabularies lack, and everyday words."""

import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

_RELIABLE = 0.6
"""The share of a name's uses in which annotators must have marked it as its concept."""
_WORD = re.compile(r"[^\W_]+")
_LONGEST = 6  # words
_LIKENESS = 5  # letters
_SEVERAL = 2
_BLAME = re.compile("drug|induc|toxi|adverse")
"""BC5CDR is about drugs' harms, so its "liver damage" is drug-induced. Elsewhere it need not be."""


def records(path: Path) -> Iterator[dict[str, Any]]:
    """The records of a gzipped JSON Lines file, with the ids that `medkey.read` leaves out."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        yield from map(json.loads, file)


def learn_names(
    abstracts: Iterable[dict[str, Any]], known: Mapping[str, str]
) -> list[tuple[str, str]]:
    """The mentions that mean one `known` record wherever they stand, each with its id.

    Acronyms are left out, since each abstract has its own. Annotators had to choose some disease
    for every mention, so a name must also resemble its record's, or recur in several abstracts.

    Args:
        known: For each id, its record's heading and other names, with bars between.
    """
    abstracts = list(abstracts)
    marked: defaultdict[str, Counter[str]] = defaultdict(Counter)
    sources: defaultdict[str, set[str]] = defaultdict(set)
    for abstract in abstracts:
        for entity in abstract["entities"]:
            written = abstract["text"][entity["start"] : entity["end"]]
            words = _WORD.findall(written)
            if not any(word[1:] != word[1:].lower() for word in words) and len(written) > 4:
                name = " ".join(words).lower()
                marked[name][entity["id"].strip().removeprefix("MESH:")] += 1
                sources[name].add(abstract["id"])
    unmarked: Counter[str] = Counter()
    for abstract in abstracts:
        text = list(abstract["text"].lower())
        for entity in abstract["entities"]:
            text[entity["start"] : entity["end"]] = "0" * (entity["end"] - entity["start"])
        words = _WORD.findall("".join(text))
        runs = (" ".join(words[a : a + n]) for a in range(len(words)) for n in range(1, _LONGEST))
        unmarked.update(filter(marked.__contains__, runs))
    names = []
    for name, ids in sorted(marked.items(), key=lambda each: -each[1].total()):
        identifier, count = ids.most_common(1)[0]
        if identifier in known and count >= _RELIABLE * (ids.total() + unmarked[name]):
            alike = any(
                word[:_LIKENESS] in known[identifier] for word in name.split() if len(word) > 3
            )
            blamed = _BLAME.search(known[identifier].partition("|")[0]) and not _BLAME.search(name)
            if (alike or len(sources[name]) >= _SEVERAL) and not blamed:
                names.append((name, identifier))
    return names


def everyday_words(sentences: Iterable[dict[str, Any]]) -> set[str]:
    """The words of some sentences that are not about medicine."""
    return {token.lower() for sentence in sentences for token in sentence["tokens"]}
