import numpy as np

from medkey.meaning import guessing
from medkey.meaning.terms import DRUG, NO_TYPE
from medkey.text.tokens import tokenize
from medkey.training.meaning import guesser
from medkey.training.meaning.mentions import learn_names


def abstract(number, text, mention, identifier):
    start = text.index(mention)
    entity = {"start": start, "end": start + len(mention), "id": identifier}
    return {"id": number, "text": text, "entities": [entity]}


def test_only_reliable_names_are_learned():
    abstracts = [
        abstract(1, "Renal harm followed.", "Renal harm", "D1"),
        abstract(2, "Kidneys failed; kidneys, kidneys.", "Kidneys", "D1"),
        abstract(3, "RENAL was defined.", "RENAL", "D1"),
        abstract(4, "Sulking was seen.", "Sulking", "D1"),
        abstract(5, "Liver harm followed.", "Liver harm", "D2"),
    ]
    known = {"D1": "kidney diseases|renal disease", "D2": "drug induced liver injury"}
    assert learn_names(abstracts, known) == [("renal harm", "D1")]


def test_the_guesser_learns_an_ending():
    stems = [f"{a}{b}o" for a in "bdgkqvxz" for b in "aeiu"]
    texts = [
        (word, [(0, len(word), [kind])])
        for stem in stems * 8
        for word, kind in ((f"{stem}quib", DRUG), (f"{stem}lorp", NO_TYPE))
    ]
    weights = guesser.fit(guesser.from_texts(texts, "en"), seed=1)
    rows = guessing.features(tokenize(["mwyquib", "mwylorp"]), True, [[0], [1]])
    chances = guessing.probabilities(weights, rows, guessing.SCALE)
    assert np.argmax(chances, axis=1).tolist() == [DRUG, NO_TYPE]
