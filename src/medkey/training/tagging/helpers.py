"""The small taggers whose probabilities are features: parts of speech, and medical entities."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from medkey.arrays import Integers
from medkey.documents import Document, TypedSpan
from medkey.errors import InputError
from medkey.storage import Model
from medkey.tagging.features import LEARNED, Features, Lexicon
from medkey.tagging.passages import Passages
from medkey.tagging.tagger import open_lexicon
from medkey.training.tagging import labelling, lessons
from medkey.training.tagging.network import Shape
from medkey.training.trained import Progress, Trained

_SHAPE = Shape(1, weighted=64, hidden=32, dropout=0.2)
_TOKENS_READ = 500_000
_MOST_EPOCHS = 20
_STAGES = {"pos": "Training the part-of-speech tagger", "entity": "Training the entity recogniser"}


def classes(name: str, examples: Sequence[Document]) -> list[str]:
    """The parts of speech, or the types of entity, that the examples have."""
    return sorted({kind for example in examples for _, _, kind in _marks(name, example)})


def learn(
    name: str,
    examples: Sequence[Document],
    kinds: Sequence[str],
    arrays: Mapping[str, Any],
    language: str,
    progress: Progress,
) -> Trained:
    """The tagger for one of the LEARNED features, over a lexicon's `arrays`."""
    lexicon, taught = Lexicon(arrays, {}), []
    for batch, passages in lessons.read(examples, language):
        features = Features(lexicon, passages).matrix(LEARNED[name])
        labels = _labels(name, batch, passages, kinds)
        taught += lessons.split(passages, features=features, labels=labels)
    if not taught:
        raise InputError(f"the examples for the feature {name} have no words: give others")
    epochs = min(_MOST_EPOCHS, 1 + _TOKENS_READ // sum(len(each["mask"]) for each in taught))
    outputs = 1 + len(kinds) * (2 if name == "entity" else 1)
    network = labelling.fit(_SHAPE, taught, outputs, epochs, _STAGES[name], progress)
    return Trained({"classes": kinds}, {"network": labelling.exported(network, taught)}, "")


def marked_by(model: Model, name: str, posts: Sequence[Document]) -> list[Document]:
    """The posts with the parts of speech, or the entities, that a model finds in them."""
    kinds, lexicon, marked = model.parameters[f"{name}_classes"], open_lexicon(model), []
    for post in posts:
        marks: list[TypedSpan] = []
        for _, passages, labels in _predicted(model, lexicon, name, [post]):
            tokens, at = passages.tokens, passages.at
            places = np.array([tokens.start[at], tokens.end[at]]) - tokens.offsets[0]
            before = 0
            for start, end, label in zip(*places.tolist(), labels.tolist(), strict=True):
                kind, begins = divmod(label - 1, 2) if name == "entity" else (label - 1, 1)
                if label and not begins and before in (label, label + 1):
                    start = marks.pop()[0]
                if label:
                    marks.append((start, end, kinds[kind]))
                before = label
        found = tuple(marks)
        marked.append(replace(post, tags=found) if name == "pos" else replace(post, entities=found))
    return marked


def agreement(model: Model, name: str, examples: Sequence[Document]) -> float:
    """For "pos", the share of words tagged rightly; for "entity", the F1 of the words' types."""
    kinds, right, total = model.parameters[f"{name}_classes"], 0, 0
    for batch, passages, found in _predicted(model, open_lexicon(model), name, examples):
        wanted = _labels(name, batch, passages, kinds)
        if name == "entity":
            found, wanted = (found + 1) // 2, (wanted + 1) // 2
            total += int(np.count_nonzero(found) + np.count_nonzero(wanted))
        else:
            total += 2 * len(wanted)
        right += 2 * int(((found == wanted) & (wanted > 0)).sum())
    return right / total


def _predicted(
    model: Model, lexicon: Lexicon, name: str, documents: Sequence[Document]
) -> Iterator[tuple[list[Document], Passages, Integers]]:
    for batch, passages in lessons.read(documents, model.parameters["language"]):
        yield batch, passages, getattr(Features(lexicon, passages), name).argmax(axis=1)


def _labels(
    name: str, batch: Sequence[Document], passages: Passages, kinds: Sequence[str]
) -> Integers:
    numbers = {kind: number for number, kind in enumerate(kinds)}

    def marked(example: Document) -> list[tuple[int, int, int]]:
        return [(a, b, numbers[kind]) for a, b, kind in _marks(name, example) if kind in numbers]

    spans = lessons.token_spans(batch, passages, marked)
    return lessons.token_labels(spans, len(passages), name == "entity")


def _marks(name: str, example: Document) -> tuple[TypedSpan, ...]:
    return example.tags if name == "pos" else example.entities
