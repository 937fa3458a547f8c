"""What a text is found by: the stems of its words, and its concepts.

Terms are plain strings and never medkey's hashes, so a misspelt word can be compared with them.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import compress, pairwise

import Stemmer

from medkey.meaning.concepts import Mention, concepts_in, concepts_of
from medkey.methods import LANGUAGES
from medkey.results import Concept
from medkey.text.language import fold, load_language
from medkey.text.tokens import tokenize

WORDS, STOP_WORDS, CONCEPTS = FIELDS = ("words", "stop_words", "concepts")

Term = tuple[str, str]
"""A field, and a stem or a concept's id."""

_LONGEST = 60
_REMEMBERED = 1 << 16
_NOT_OF_THE_WORD = re.compile(r"['’]s$|[^\w+-]|-(?=.)", re.DOTALL)
_inside: dict[str, dict[str, list[Concept]]] = {}


class Analysis:
    """The terms of some texts. A language that medkey lacks is read as English.

    Attributes:
        stems: One for each token.
        mentions: For each text, its concepts, less those as vague as "disease".
        implied: For each text, the diseases that are named inside those concepts' names, each with
            the whole name's span: "obat darah tinggi" is a class of drugs, and about hypertension.
    """

    def __init__(self, texts: Sequence[str], language: str) -> None:
        language = language if language in LANGUAGES else "en"
        self.tokens = tokens = tokenize(texts, language)
        places = map(slice, tokens.start.tolist(), tokens.end.tolist())
        self.stems = list(map(_stemmer(language), map(tokens.text.__getitem__, places)))
        self.mentions = [[m for m in own if not m.generic] for own in concepts_of(tokens)]
        self.implied = _implied(texts, self.mentions, language)

    def fields(self) -> Iterator[tuple[str, str, str]]:
        """For each text, the terms of each of FIELDS, parted by spaces."""
        stop, content = self.tokens.stop.tobytes(), (~self.tokens.stop).tobytes()
        for (low, high), mentions, implied in zip(
            pairwise(self.tokens.bounds.tolist()), self.mentions, self.implied, strict=True
        ):
            stems = self.stems[low:high]
            yield (
                " ".join(compress(stems, content[low:high])),
                " ".join(compress(stems, stop[low:high])),
                " ".join([mention.concept.id for mention in mentions + implied]),
            )


def _implied(
    texts: Sequence[str], mentions: list[list[Mention]], language: str
) -> list[list[Mention]]:
    long = [
        (at, mention, name)
        for at, own in enumerate(mentions)
        for mention in own
        if " " in (name := texts[at][mention.span[0] : mention.span[1]])
    ]
    inside = _diseases_inside({name for _, _, name in long}, language)
    implied: list[list[Mention]] = [[] for _ in texts]
    for at, outer, name in long:
        for concept in inside[name]:
            if concept != outer.concept:
                implied[at].append(Mention(outer.span, concept, "disease", False))
    return implied


def _diseases_inside(names: set[str], language: str) -> dict[str, list[Concept]]:
    """Without its first word or its last, a name no longer hides what is inside it."""
    known = _inside.get(language, {})
    if len(known) > _REMEMBERED:
        known = {}  # and not cleared, as another thread may be reading it
    _inside[language] = known
    if new := [name for name in names if name not in known]:
        cuts = [cut for name in new for cut in (name.partition(" ")[2], name.rpartition(" ")[0])]
        found = concepts_in(cuts, language)
        for name, late, early in zip(new, found[::2], found[1::2], strict=True):
            diseases = [m.concept for m in late + early if m.type == "disease" and not m.generic]
            known[name] = list(dict.fromkeys(diseases))
    return known


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    form = load_language(language).form

    @lru_cache(maxsize=_REMEMBERED)
    def stem(word: str) -> str:
        plain = _NOT_OF_THE_WORD.sub("", fold(word[:_LONGEST]))
        return str(Stemmer.Stemmer(language, 0).stemWord(form(plain)))  # each serves one thread

    return stem
