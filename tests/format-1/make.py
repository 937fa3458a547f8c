"""Write the small models beside this file, and what they find. Run it only before format 1 is
released: from then on they stand for users' models, which every release must open.
"""

import json
import random
from pathlib import Path

import numpy as np

import medkey
from medkey import storage
from medkey.readers.records import from_record
from medkey.text.tokens import tokenize
from medkey.training.tagging.workspace import as_trained

FOLDER = Path(__file__).parent
TEXTS = {
    "en": "Gout and kidney stones. Uric acid causes gout. Kidney stones recur with uric acid.",
    "id": "Dok, ibu saya sudah 3 hari nyeri dada dan batuk kering. Apakah ini asma?",
}
TOPICS = ["gout", "kidney stones", "uric acid", "renal colic", "asthma", "sleep apnea"]
COMPLAINTS = ["nyeri dada", "batuk kering", "sakit kepala", "sesak napas"]
EVERYDAY = "saya sudah sejak pagi malam sering makan tidur ibu adik hari ini dan tapi apakah dok"


def article(draw):
    first, second, other = draw.sample(TOPICS, 3)
    text = f"We studied {first} and {second}. Adults with {first} seldom had {other}."
    return medkey.Document(title=first.title(), abstract=text, keyphrases=(first, second))


def post(draw):
    before, after = (draw.sample(EVERYDAY.split(), draw.randint(3, 7)) for _ in range(2))
    span = [len(before), len(before) + 2]
    record = {
        "tokens": [*before, *draw.choice(COMPLAINTS).split(), *after],
        "tags": ["X"] * len(before) + ["NOUN"] * 2 + ["X"] * len(after),
        "spans": [span],
        "entities": [[*span, "SYMPTOM"]],
    }
    return from_record(record, "a post")


def cut_down(method):
    """A bundled model, less what only training reads and the words that the text lacks."""
    trained = as_trained(storage.open_model(storage.bundled(method, "id")))
    data = {name: part for name, part in trained.data.items() if not name.endswith("weights")}
    if "words" in data:
        kept = np.isin(data["words"], tokenize([TEXTS["id"]], "id").form)
        data |= {name: data[name][kept] for name in ("words", "vectors")}
        data |= {name: data[name][:64] for name in ("subwords", "pairs")}
    card = f"Cut down from `{method}-id`, whose card names its data.\n"
    storage.save_model(FOLDER / method, method, trained.parameters, data, card)


def main():
    draw = random.Random(0)
    articles, posts = ([make(draw) for _ in range(60)] for make in (article, post))
    for method in ("hybrid", "kpminer", "kea"):
        medkey.train(articles, method, to=FOLDER / method)
    material = {"unlabelled": posts, "pos": posts, "dictionary": COMPLAINTS[:1]}
    medkey.train(posts, "crf", to=FOLDER / "crf", **material)
    for method in ("article", "post"):
        cut_down(method)
    expected = {}
    for manifest in sorted(FOLDER.glob(f"*/{storage.MANIFEST}")):
        text = TEXTS[storage.open_model(manifest.parent).parameters["language"]]
        found = medkey.extract(text, model=manifest.parent, top=3)
        expected[found.method] = {"text": text, "scores": {each.text: each.score for each in found}}
    (FOLDER / "expected.json").write_text(json.dumps(expected, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
