"""Linking and typing: BC5CDR's mentions, entities in posts, and the cost in time and in scores.

python benchmarks/linking.py [--split dev|test] [PART]...
"""

import argparse
import time
from collections import Counter
from unittest.mock import patch

import common

common.use_one_core()

import medkey  # noqa: E402
from medkey import methods  # noqa: E402
from medkey.extractor import _MERGING  # noqa: E402
from medkey.meaning import bundled  # noqa: E402
from medkey.meaning.annotation import Annotator  # noqa: E402
from medkey.meaning.reading import Reader  # noqa: E402
from medkey.meaning.terms import CONCEPT_SHIFT, TYPE, TYPE_NAMES  # noqa: E402
from medkey.text.abbreviations import find_definitions  # noqa: E402
from medkey.text.tokens import tokenize  # noqa: E402

BATCH, TURN = 50, 250
MERGED = [
    ("article", "en", "articles/abstracts-dev", ("all.F1@5", "all.F1@10")),
    ("post", "id", "indonesian/chqa-dev", ("set.F1",)),
]
AS_BC5CDR = {"disease": "Disease", "symptom": "Disease", "drug": "Chemical"}


def read(texts, mentions, language="en"):
    """The id and type of each (text, start, end), by the code that reads a keyphrase."""
    tokens = tokenize(texts, language)
    reader = Reader(tokens, find_definitions(tokens))
    runs = [(text, *run) for text, *span in mentions for run in tokens.runs(text, [span])]
    senses = reader.link([reader.spelled_out(*run) for run in runs])
    numbers = (sense >> CONCEPT_SHIFT for sense in senses)
    ids = [bundled.concept(number).id if number else None for number in numbers]
    return list(zip(ids, (TYPE_NAMES[sense & TYPE] for sense in senses), strict=True))


def bc5cdr(split):
    """Each mention that has one descriptor id: its text, its labels, and medkey's id and type."""
    records = common.scorer().read(str(common.shared(f"data/english/ner-bc5cdr-{split}.jsonl.gz")))
    entities = [
        (at, entity)
        for at, record in enumerate(records)
        for entity in record["entities"]
        if entity["id"].startswith("D") and entity["id"][1:].isdigit()
    ]
    texts = [record["text"] for record in records]
    found = read(texts, [(at, each["start"], each["end"]) for at, each in entities])
    return [
        (texts[at][each["start"] : each["end"]], each["id"], each["type"], *answer)
        for (at, each), answer in zip(entities, found, strict=True)
    ]


def linking(split):
    rows = []
    mentions = bc5cdr(split)
    for name in ("Disease", "Chemical", None):
        own = [each for each in mentions if name in (each[2], None)]
        right = sum(gold == identifier for _, gold, _, identifier, _ in own)
        linked = sum(identifier is not None for *_, identifier, _ in own)
        typed = sum(AS_BC5CDR.get(kind) == gold for _, _, gold, _, kind in own)
        rows.append([name or "All", len(own), right / len(own), right / linked, typed / len(own)])
    common.print_table([f"BC5CDR {split}", "Mentions", "Accuracy", "Precision", "Type"], rows)


def posts(_):
    rows = []
    for language, name in (("en", "english/ner-askdocs-dev"), ("id", "indonesian/chqa-dev")):
        documents = list(medkey.read(common.shared(f"data/{name}.jsonl.gz")))
        entities = [(at, *e) for at, each in enumerate(documents) for e in each.entities]
        entities = [each for each in entities if each[3] in TYPE_NAMES]
        found = read([each.text for each in documents], [e[:3] for e in entities], language)
        counts = Counter()
        for (*_, gold), (identifier, kind) in zip(entities, found, strict=True):
            right = gold == ("treatment" if kind == "test" else kind)
            counts.update(linked=bool(identifier), typed=bool(kind), right=right)
        shares = (counts[key] / len(entities) for key in ("linked", "typed", "right"))
        rows.append([f"`{name.partition('/')[2]}`", len(entities), *shares])
    common.print_table(["Entities in", "Mentions", "Linked", "Typed", "Type right"], rows)


def merging(_):
    rows = []
    for method, language, name, metrics in MERGED:
        path = common.shared(f"data/{name}.jsonl.gz")
        records, documents = common.scorer().read(str(path)), list(medkey.read(path))
        engine, lists = methods.bundled(method, language, {}), {0: [], _MERGING[method]: [], 2: []}
        for start in range(0, len(documents), BATCH):
            batch = documents[start : start + BATCH]
            for merge, found in lists.items():
                (part,) = engine.find(batch, top=None, explain=False, thorough=False)
                found += Annotator().annotate(part, merge)
        apart = lists[0]
        for name_of_limit, found in zip(("none", "default", "all"), lists.values(), strict=True):
            changed = sum(a != b for a, b in zip(apart, found, strict=True)) / len(documents)
            scores = common.score(records, ([p.text for p in each] for each in found), language)
            shown = ", ".join(f"{metric} {scores[metric]:.4f}" for metric in metrics)
            rows.append([f"`{name.partition('/')[2]}`", name_of_limit, changed, shown])
    common.print_table(["Set", "Synonyms merged", "Lists changed", "Scores"], rows)


def rates(_):
    """The systems take turns over the same abstracts, so that a busy machine slows all alike."""
    from peers import YAKE_RUST

    documents = list(map(common.document, common.load("abstracts-dev")))
    yake = YAKE_RUST.make(top=10, **YAKE_RUST.best["abstracts"])
    extractor = medkey.Extractor("article", top=10)
    annotate, inside = Annotator.annotate, [0.0]

    def timed(*arguments):
        inside[0] -= time.process_time()
        found = annotate(*arguments)
        inside[0] += time.process_time()
        return found

    systems = {
        "yake-rust": lambda part: [yake(each.text) for each in part],
        "`article`, in batches": lambda part: list(extractor.extract_many(part)),
        "`article`, one by one": lambda part: list(map(extractor.extract, part)),
    }
    extractor.extract("Inhaled corticosteroids reduce asthma attacks in children.")
    seconds, meaning, counts = Counter(), Counter(), Counter()
    with patch.object(Annotator, "annotate", timed):
        for start in range(0, len(documents), TURN):
            part = documents[start : start + TURN]
            # medkey remembers words, so it sees each abstract once.
            parts = (part, part[TURN // 5 :], part[: TURN // 5])
            for (name, run), own in zip(systems.items(), parts, strict=True):
                inside[0], began = 0.0, time.process_time()
                run(own)
                seconds[name] += time.process_time() - began
                meaning[name] += inside[0]
                counts[name] += len(own)
    each = {name: 1e6 * seconds[name] / counts[name] for name in systems}
    rows = [
        [
            name,
            f"{us:,.0f}",
            f"{1e6 * meaning[name] / counts[name]:.0f}",
            f"{each['yake-rust'] / us:.2f}×",
        ]
        for name, us in each.items()
    ]
    common.print_table(["System", "µs an abstract", "Of which meaning", "Against yake-rust"], rows)


PARTS = {"linking": linking, "posts": posts, "merging": merging, "speed": rates}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    options = parser.parse_args()
    for part in options.parts or PARTS:
        PARTS[part](options.split)
