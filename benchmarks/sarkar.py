"""Rebuild Tables 1 and 2 of Sarkar (2013), and sweep the hybrid method's settings.

    python benchmarks/sarkar.py [--part tables|bundled|sweep|choices]… [--method M]… [--split dev]

tables   The paper's conditions: 300 full texts, a glossary of 1,940 author keywords and a Kea
         trained on 50 articles. The keywords, the 50 and the corpus statistics are from train.
bundled  The bundled models on every full text.
sweep    α and the cut-off, with a plot. Always on dev.
choices  The alternatives where the papers are silent. Always on dev.
"""

import argparse
import math
import random
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from common import (
    BUILD,
    SEED,
    Record,
    document,
    load,
    print_table,
    progress,
    sample,
    score,
    split_path,
    use_one_core,
)

import medkey
from medkey import Document, Extractor, intake, methods, storage

PARTS = ("tables", "bundled", "sweep", "choices")
TEST_DOCUMENTS, GLOSSARY_SIZE, KEA_DOCUMENTS = 300, 1940, 50
CUTOFFS = (5, 10, 15)
ALPHAS = (0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
POSITIONS = (8, 15, 30, 60, 120, 240, 480, 960)
SCALINGS = {"none": "unscaled", "max": "scaled"}
DEV_ABSTRACTS = 1000

# Tables 1 and 2 of the paper: the mean and standard deviation at each cut-off.
PAPER = {
    "keys": {
        "hybrid": ((1.479, 0.967), (1.810, 1.164), (2.100, 1.246)),
        "kpminer": ((1.273, 0.940), (1.700, 1.152), (1.959, 1.158)),
        "kea": ((1.050, 0.9385), (1.661, 1.115), (1.884, 1.1774)),
    },
    "P": {
        "hybrid": ((0.296, 0.185), (0.181, 0.116), (0.138, 0.083)),
        "kpminer": ((0.255, 0.188), (0.170, 0.115), (0.131, 0.077)),
        "kea": ((0.210, 0.188), (0.166, 0.111), (0.126, 0.079)),
    },
    "R": {
        "hybrid": ((0.352, 0.228), (0.434, 0.272), (0.490, 0.278)),
        "kpminer": ((0.310, 0.236), (0.408, 0.275), (0.465, 0.277)),
        "kea": ((0.248, 0.218), (0.395, 0.249), (0.448, 0.271)),
    },
}


@cache
def training_articles() -> list[Document]:
    """The train full texts, in a seeded random order."""
    articles = list(medkey.read(split_path("fulltext-train")))
    random.Random(SEED).shuffle(articles)
    return articles


def paper_glossary() -> list[str]:
    """The first 1,940 distinct keywords of those articles."""
    keywords = (phrase for article in training_articles() for phrase in article.keyphrases)
    return list({phrase.lower(): phrase for phrase in keywords}.values())[:GLOSSARY_SIZE]


def tables(split: str, wanted: Sequence[str]) -> None:
    articles = sample(list(medkey.read(split_path(f"fulltext-{split}"))), TEST_DOCUMENTS)
    with TemporaryDirectory() as folder:
        medkey.train(training_articles()[:KEA_DOCUMENTS], "kea", to=folder)
        systems = {}
        for method in wanted:
            if method == "hybrid":
                for scaling, name in (("none", "hybrid"), ("max", "hybrid, scaled")):
                    settings = {"glossary": paper_glossary(), "scaling": scaling}
                    systems[name] = Extractor(method, settings=settings)
            elif method != "rake":
                systems[method] = Extractor(method, model=folder if method == "kea" else None)
        outcome = medkey.evaluate(articles, systems)

    def rows(measure: str) -> list[list[str]]:
        found = {}
        for name in systems:
            if name in PAPER[measure]:
                found[f"{name}, in the paper"] = PAPER[measure][name]
            estimates = (outcome[name][f"all.{measure}@{k}"] for k in CUTOFFS)
            found[name] = [(estimate.mean, estimate.sd) for estimate in estimates]
        return [[name, *(f"{m:.3f} ± {sd:.3f}" for m, sd in row)] for name, row in found.items()]

    keywords = sum(len(article.keyphrases) for article in articles) / len(articles)
    print(f"{len(articles)} articles of fulltext-{split}, with {keywords:.2f} keywords each.\n")
    print_table(["Table 1", *(f"Keys at {k}" for k in CUTOFFS)], rows("keys"))
    print_table(
        ["Table 2", *(f"{name} at {k}" for name in ("Precision", "Recall") for k in CUTOFFS)],
        [precision + recall[1:] for precision, recall in zip(rows("P"), rows("R"), strict=True)],
    )
    gaps = {f"{d.first} − {d.second}": d.scores["all.keys@5"] for d in outcome.differences}
    print_table(
        ["Keys at 5", "Difference", "95% interval"],
        [[pair, f"{g.mean:+.3f}", f"{g.low:+.3f} to {g.high:+.3f}"] for pair, g in gaps.items()],
    )


def bundled(split: str, wanted: Sequence[str]) -> None:
    records = load(f"fulltext-{split}")
    metrics = ["all.keys@5", *(f"all.F1@{k}" for k in CUTOFFS)]
    rows = []
    for method in wanted:
        results = medkey.extract_many(map(document, records), method=method, top=30)
        scores = score(records, ([phrase.text for phrase in result] for result in results))
        rows.append([method, *(scores[metric] for metric in metrics)])
    print_table([f"{len(records)} articles of fulltext-{split}", *metrics], rows)


@cache
def dev(kind: str) -> tuple[list[Record], list]:
    """A dev set's keywords, and its words in batches, which every trial shares."""
    from medkey.ranking.words import Words

    records = sample(load(f"{kind}-dev"), DEV_ABSTRACTS)
    batches = [Words.of(b.documents, "en") for b in intake.batches(map(document, records))]
    return [{"id": r["id"], "keyphrases": r["keyphrases"]} for r in records], batches


def trial(method: str, kind: str = "fulltext", **changes: object) -> float:
    """The dev F1@5 of a bundled model, with some of its ranker's attributes changed."""
    from medkey.ranking.selection import findings

    ranker = methods.load(method, storage.bundled(method, "en"), {})
    for name, value in changes.items():
        getattr(ranker, name)  # a misspelt name must not pass for a change without effect
        setattr(ranker, name, value)
    gold, batches = dev(kind)
    lists = (each for b in batches for each in findings(ranker.score(b), 10, False).keyphrases)
    return score(gold, ([phrase.text for phrase in found] for found in lists))["all.F1@5"]


def sweep(plot: Path) -> None:
    from matplotlib.figure import Figure

    from medkey.writers.figures import COLOURS

    figure = Figure(figsize=(9, 3.4), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    for axes, name, values, paper in (
        (left, "alpha", ALPHAS, 0.6),
        (right, "cutoff", POSITIONS, 120),
    ):
        rows = []
        for (scaling, label), colour, marker in zip(SCALINGS.items(), COLOURS, "os", strict=False):
            scores = [trial("hybrid", scaling=scaling, **{name: value}) for value in values]
            axes.plot(values, scores, color=colour, marker=marker, markersize=4, label=label)
            rows.append([label, *scores])
        print_table([name, *map(str, values)], rows)
        axes.axvline(paper, color="grey", linestyle=":", label="the paper's value")
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
    left.set(xlabel="α, with the cut-off at 120", ylabel="F1@5 on fulltext-dev", ylim=(0, None))
    right.set(xlabel="Cut-off in phrases, with α = 0.6", xscale="log")
    right.set_xticks(POSITIONS, map(str, POSITIONS))
    right.minorticks_off()
    right.legend(frameon=False, loc="lower left")
    plot.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(plot, dpi=100)
    progress(f"Wrote {plot}")


def choices() -> None:
    from medkey.ranking.glossary import Glossary

    keywords = [phrase for article in training_articles() for phrase in article.keyphrases]
    filtered, occurrences = {"boost_after_filters": True}, {"boost_by_occurrence": True}
    alternatives = {
        "hybrid": {
            "scaled": {"scaling": "max"},
            "natural logarithms": {"base": math.e, "glossary": Glossary.of(keywords, base=math.e)},
            "base 10": {"base": 10, "glossary": Glossary.of(keywords, base=10)},
            **{f"1 / log 1 = {v}": {"glossary": Glossary.of(keywords, once=v)} for v in (0, 2)},
            "a word outside the glossary weighs 1": {"unseen": 1},
            **{f"threshold {value}": {"threshold": value} for value in (0, 2)},
            "a run of over five words yields nothing": {"long_runs": False},
            "position counts whole runs only": {"number_parts": False},
            "1,940 keywords": {"glossary": Glossary.of(paper_glossary())},
        },
        "kpminer": {
            "boost from occurrences": occurrences,
            "boost after the filters": filtered,
            "boost from occurrences, after the filters": occurrences | filtered,
            **{f"refinement of the best {n}": {"refined": n} for n in (0, 10, 1000)},
            "three occurrences unless nothing is left": {"enough": 1},
        },
        "kea": {"ties by position": {"tie_break": 0}},
    }
    print_table(
        ["Method", "F1@5 on dev", "Full texts", f"{DEV_ABSTRACTS:,} abstracts"],
        (
            [method, name, *(trial(method, kind, **changes) for kind in ("fulltext", "abstracts"))]
            for method, each in alternatives.items()
            for name, changes in ({"as chosen": {}} | each).items()
        ),
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--method", action="append", choices=methods.RANKERS, help="default: all")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--plot", type=Path, default=BUILD / "sarkar-sweep.png")
    options = parser.parse_args()
    use_one_core()
    wanted = options.method or sorted(methods.RANKERS, key="article".__eq__)
    run = {
        "tables": lambda: tables(options.split, wanted),
        "bundled": lambda: bundled(options.split, wanted),
        "sweep": lambda: sweep(options.plot),
        "choices": choices,
    }
    for part in options.part or PARTS:
        progress(f"Measuring: {part}")
        run[part]()


if __name__ == "__main__":
    main()
