from itertools import product

import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the rebuild extra")
pytest.importorskip("gensim", reason="needs the rebuild extra")
pytest.importorskip("transformers", reason="needs the rebuild extra")

import medkey
from medkey import Document, storage
from medkey.tagging.decoding import WIDEST
from medkey.tagging.passages import passages_of
from medkey.text.tokens import tokenize
from medkey.training.tagging import distillation, lessons, post, spans
from medkey.training.tagging.corpora import Corpora, Corpus
from medkey.training.tagging.denials import Denials
from medkey.training.tagging.workspace import Workspace

FRAMES = [
    "Hello, my mother has had {} since last week and we are worried.",
    "Could {} come from the heat? Thank you for any advice.",
    "Please help, {} keeps me from work every day.",
]
DISEASES = ["gout", "lichen planus", "asthma", "heart failure", "migraine", "shingles", "acne"]


def labelled(number, frame, name):
    span = frame.index("{"), frame.index("{") + len(name)
    entities = ((*span, "disease"), (*span, "focus"))
    return Document(
        str(number), "", "", frame.format(name), (name,), spans=(span,), entities=entities
    )


POSTS = [labelled(at, *pair) for at, pair in enumerate([*product(FRAMES, DISEASES)] * 4)]


class Toy(Corpora):
    language, text, pool = "en", POSTS, POSTS
    terms = dict.fromkeys(DISEASES, "disease")
    modelled = Corpus(POSTS, (spans.KEYPHRASE, spans.FOCUS))


class Oracle:
    """Stands in for the transformer, and marks what the labels say."""

    def __init__(self, *_):
        pass

    study = __init__

    def mark(self, posts):
        ((batch, passages),) = lessons.read(posts, "en")
        targets = spans.targets(batch, passages, ())
        return {name: targets[name] for name in ("spans", "words")}


def test_a_student_learns_from_its_teacher_and_its_vectors_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(distillation, "Teaching", Oracle)
    monkeypatch.setattr(post, "_BATCH_TOKENS", 400)

    def build():
        stages, workspace = set(), Workspace(tmp_path / "work")
        job = distillation.Distillation(Toy(tmp_path), 0, workspace, lambda s, *_: stages.add(s))
        return job.build(), stages

    trained, stages = build()
    assert "Learning word vectors" in stages
    storage.save_model(tmp_path / "model", "post", trained.parameters, trained.data, "")
    (phrase,) = medkey.extract(FRAMES[1].format("heart failure"), model=tmp_path / "model")
    assert phrase.text == "heart failure"
    assert phrase.score > 0.5

    monkeypatch.setattr(distillation, "EPOCHS", 1)
    assert build()[1] == {"Training post"}


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("A cough but no chest pain", {(1, 0): 0.9}, {(1, 0): 0.9, (4, 1): 0.6}),
        ("No pain", {(0, 1): 0.5, (1, 0): 0.3}, {(1, 0): 0.8}),
        ("No pain in my leg", {(1, 3): 0.7}, {(1, 3): 0.7}),
        ("Pain and no sleep", {}, {}),
    ],
)
def test_a_denied_complaint_becomes_a_keyphrase_unless_it_has_a_rival(text, before, after):
    passages = next(passages_of(tokenize([text])))
    beliefs = np.zeros((len(passages), WIDEST, 1))
    for span, belief in before.items():
        beliefs[span] = belief
    Denials(dict.fromkeys(["pain", "chest pain"], "symptom"), [], "en").relabel(passages, beliefs)
    found = {span[:2]: beliefs[span] for span in zip(*beliefs.nonzero(), strict=True)}
    assert found == pytest.approx(after)
