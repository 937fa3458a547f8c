"""What a text is found by: the stems of its words, and its concepts.

Terms are plain strings and never medkey's hashes, so a misspelt word can be compared with them.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress, pairwise

import Stemmer

from medkey.meaning.concepts import Mention, concepts_in, concepts_of
from medkey.methods import LANGUAGES
from medkey.text.language import fold, load_language
from medkey.text.tokens import tokenize

WORDS, STOP_WORDS, CONCEPTS = FIELDS = ("words", "stop_words", "concepts")

Term = tuple[str, str]
"""A field, and a stem or a concept's id."""

_LONGEST = 60
_NOT_OF_THE_WORD = re.compile(r"['’]s$|[^\w+-]|-(?=.)", re.DOTALL)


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
        text, places = tokens.text, zip(tokens.start.tolist(), tokens.end.tolist(), strict=True)
        self.stems = [_stem(text[start:end][:_LONGEST], language) for start, end in places]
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
        (at, mention, words)
        for at, own in enumerate(mentions)
        for mention in own
        if len(words := texts[at][slice(*mention.span)].split()) > 1
    ]
    # Without its first word or its last, a name no longer hides what is inside it.
    cuts = {" ".join(cut) for _, _, words in long for cut in (words[1:], words[:-1])}
    inside = dict(zip(cuts, concepts_in([*cuts], language), strict=True)) if cuts else {}
    implied: list[list[Mention]] = [[] for _ in texts]
    for at, outer, words in long:
        implied[at] += {
            inner._replace(span=outer.span): None
            for inner in inside[" ".join(words[1:])] + inside[" ".join(words[:-1])]
            if inner.type == "disease" and not inner.generic and inner.concept != outer.concept
        }
    return implied


@lru_cache(maxsize=1 << 16)
def _stem(word: str, language: str) -> str:
    form = load_language(language).form(_NOT_OF_THE_WORD.sub("", fold(word)))
    return str(Stemmer.Stemmer(language, 0).stemWord(form))  # a stemmer serves one thread only
