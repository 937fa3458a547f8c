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
            name = chance.choice(names[kind])
            spellings = (name, name.lower(), name.lower(), name.capitalize())
            made.append(_with_name(post, focus, chance.choice(spellings)))
    return made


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
