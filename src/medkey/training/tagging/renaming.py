"""New posts from labelled ones, with other names of diseases and drugs: a model seldom meets the
rare ones in forums, and yet their patients are the likeliest to ask."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from medkey.documents import Document, Span
from medkey.training.tagging.spans import FOCUS

_TYPES = ("disease", "drug")
_OTHERS_RENAMED = 0.7
"""The chance for a name that is not the focus. Without it, any rare name would seem the focus."""


def renamed(posts: Sequence[Document], terms: Mapping[str, str], seed: int) -> list[Document]:
    """Each post whose focus is a disease or drug, with random terms in place of such names."""
    chance = random.Random(seed)
    names = {kind: [term for term in terms if terms[term] == kind] for kind in _TYPES}
    made = []
    for post in posts:
        named = {(a, b): kind for a, b, kind in post.entities if names.get(kind)}
        focus = {(a, b) for a, b, kind in post.entities if kind == FOCUS}
        if focus.isdisjoint(named):
            continue
        drawn: dict[str, str | None] = {}
        changes = {}
        for span, kind in named.items():
            old = FOCUS if span in focus else post.text[slice(*span)].lower()
            if old not in drawn:
                is_renamed = span in focus or chance.random() < _OTHERS_RENAMED
                drawn[old] = _typed(chance.choice(names[kind]), chance) if is_renamed else None
            if name := drawn[old]:
                changes[span] = name
        made.append(_with_names(post, changes))
    return made


def _typed(name: str, chance: random.Random) -> str:
    """A name as a patient might write it: in any case, with a letter missing, or as an acronym."""
    words, slip = name.split(), chance.randrange(1, len(name))
    misspelt = name[:slip] + name[slip + 1 :] if name[slip - 1 : slip + 2].isalpha() else name
    short = "".join(word[0] for word in words).upper() if len(words) > 2 else name
    return chance.choice((name, name.lower(), name.capitalize(), misspelt.lower(), short))


def _with_names(post: Document, names: Mapping[Span, str]) -> Document:
    text = post.text
    for (start, end), name in sorted(names.items(), reverse=True):
        text = text[:start] + name + text[end:]

    def moved(offset: int) -> int:
        return offset + sum(len(name) - (b - a) for (a, b), name in names.items() if b <= offset)

    spans = tuple((moved(start), moved(end)) for start, end in post.spans)
    entities = tuple((moved(start), moved(end), kind) for start, end, kind in post.entities)
    phrases = tuple(text[start:end] for start, end in spans)
    return replace(post, body=text, keyphrases=phrases, spans=spans, entities=entities)
