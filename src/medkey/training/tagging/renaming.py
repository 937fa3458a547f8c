"""New posts from labelled ones, with other names of diseases and drugs: a model seldom meets the
rare ones in forums, and yet their patients are the likeliest to ask."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from medkey.documents import Document
from medkey.training.tagging.spans import FOCUS

_TYPES = ("disease", "drug")


def renamed(posts: Sequence[Document], terms: Mapping[str, str], seed: int) -> list[Document]:
    """Each post whose focus is a disease or drug, with a random term of that type in its place."""
    chance = random.Random(seed)
    names = {kind: [term for term in terms if terms[term] == kind] for kind in _TYPES}
    made = []
    for post in posts:
        focus = [(start, end) for start, end, kind in post.entities if kind == FOCUS]
        kind = next((k for *span, k in post.entities if tuple(span) in focus and k in names), None)
        if kind is not None:
            made.append(_with_name(post, focus, _typed(chance.choice(names[kind]), chance)))
    return made


def _typed(name: str, chance: random.Random) -> str:
    """A name as a patient might write it: in any case, with a letter missing, or as an acronym."""
    words, slip = name.split(), chance.randrange(1, len(name))
    misspelt = name[:slip] + name[slip + 1 :] if name[slip - 1 : slip + 2].isalpha() else name
    short = "".join(word[0] for word in words).upper() if len(words) > 2 else name
    return chance.choice((name, name.lower(), name.capitalize(), misspelt.lower(), short))


def _with_name(post: Document, places: Sequence[tuple[int, int]], name: str) -> Document:
    text = post.text
    for start, end in sorted(places, reverse=True):
        text = text[:start] + name + text[end:]

    def moved(offset: int) -> int:
        return offset + sum(len(name) - (end - start) for start, end in places if end <= offset)

    spans = tuple((moved(start), moved(end)) for start, end in post.spans)
    entities = tuple((moved(start), moved(end), kind) for start, end, kind in post.entities)
    phrases = tuple(text[start:end] for start, end in spans)
    return replace(post, body=text, keyphrases=phrases, spans=spans, entities=entities)
