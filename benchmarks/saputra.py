"""Rebuild Tables 2 and 3 of Saputra, Mahendra and Wicaksono (2018) on chqa-train and chqa-dev.

    python benchmarks/saputra.py [table3|table2|labels]… [--jobs N]

table3  RAKE, the CRF and the five networks, over 10 folds.
table2  The LSTM without each of the nine features, on five 80/20 splits.
labels  The paper's two labels against BIO, for weighted-bilstm on the folds of Table 3.

As in the paper, the dictionary is SKDI and the parts of speech are from the Indonesian tagged
corpus. Finished steps are kept in --work, so the parts share them and go on after an interruption.
Delete that folder after a change to the taggers.
"""

import argparse
from functools import cache
from pathlib import Path
from typing import Any

from common import BUILD, print_table, progress, shared, use_one_core

import medkey
from medkey import Document
from medkey.training.datasets import answers

PARTS = ("table3", "table2", "labels")
FOLDS, SEEDS = 10, 5
MEASURES = ("P", "R", "F1")
MATCHES = {"set": "Exact", "partial": "Partial"}

# The paper's precision, recall and F1, in per cent: by method, and the change without a feature.
TABLE_3 = {
    "rake": (11.60, 12.54, 12.05),
    "crf": (20.98, 18.60, 19.23),
    "lstm": (52.03, 55.04, 53.43),
    "bilstm": (55.12, 58.07, 56.48),
    "stacked-bilstm": (56.19, 59.84, 57.93),
    "stacked-bilstm-crf": (59.12, 60.11, 59.22),
    "weighted-bilstm": (60.06, 63.08, 61.37),
}
TABLE_2 = {
    "embedding": (-13.40, -23.48, -18.91),
    "dictionary": (-3.44, -5.28, -4.30),
    "length": (-4.92, -5.78, -5.33),
    "position": (2.91, 0.52, 1.70),
    "pos": (-5.41, -6.25, -5.80),
    "entity": (-6.15, -6.73, -6.40),
    "abbreviation": (-4.85, -5.99, -5.35),
    "centrality": (-3.92, -5.44, -4.61),
    "stickiness": (-7.35, -9.02, -8.12),
}
METRICS = [f"{match}.{measure}" for match in MATCHES for measure in MEASURES]
HEADINGS = [f"{match} {measure}" for match in MATCHES.values() for measure in MEASURES]


def indonesian(name: str) -> Path:
    return shared(f"data/indonesian/{name}.jsonl.gz")


@cache
def unlabelled() -> list[Document]:
    """The forum posts, the doctors' answers as texts of their own, and the health articles."""
    posts = list(medkey.read(indonesian("posts")))
    return [*posts, *answers(posts), *medkey.read(indonesian("health-articles"))]


def run(design: str, *arguments: Any, **options: Any) -> Any:
    """One experiment under the paper's conditions."""
    from medkey.training import experiments
    from medkey.training.experiments.report import notes
    from medkey.training.progress import shown_progress

    with shown_progress() as shown:
        outcome = getattr(experiments, design)(
            [indonesian("chqa-train"), indonesian("chqa-dev")],
            *arguments,
            language="id",
            unlabelled=unlabelled(),
            dictionary=shared("data/indonesian/lists/skdi-diseases.tsv.gz"),
            pos=indonesian("pos-idn-tagged"),
            progress=shown,
            **options,
        )
    for note in notes(outcome):
        progress(note)
    return outcome


def cells(scores: Any, sign: str = "") -> list[str]:
    return [per_cent(scores[metric], sign) for metric in METRICS]


def per_cent(spread: Any, sign: str = "") -> str:
    return f"{100 * spread.mean:{sign}.1f} ± {100 * spread.sd:.1f}"


def paper(figures: tuple[float, ...], sign: str = "") -> str:
    return " / ".join(f"{figure:{sign}.1f}" for figure in figures)


def print_gains(pairs: dict[str, tuple[Any, Any]]) -> None:
    """The paired differences in F1, and on how many folds the first of a pair is ahead."""
    rows = []
    for name, (first, second) in pairs.items():
        gains = [first[f"{match}.F1"] - second[f"{match}.F1"] for match in MATCHES]
        rows.append([name, *(f"{per_cent(g, '+')} ({g.positive}/{FOLDS})" for g in gains)])
    print_table(["Difference (folds won)", *(f"{match} F1" for match in MATCHES.values())], rows)


def table3(**options: Any) -> None:
    outcome = run("cross_validate", list(TABLE_3), FOLDS, **options)
    print(f"Table 3: {FOLDS} folds of {outcome.documents} posts; per cent, mean ± sd\n")
    print_table(
        ["Method", *HEADINGS, "Paper's P / R / F1"],
        ([f"`{name}`", *cells(outcome[name]), paper(row)] for name, row in TABLE_3.items()),
    )
    claims = [
        ("crf", "rake"),
        ("lstm", "crf"),
        ("bilstm", "lstm"),
        ("stacked-bilstm", "bilstm"),
        ("stacked-bilstm-crf", "stacked-bilstm"),
        ("weighted-bilstm", "stacked-bilstm"),
        ("weighted-bilstm", "stacked-bilstm-crf"),
        ("weighted-bilstm", "crf"),
    ]
    print_gains({f"`{a}` − `{b}`": (outcome[a], outcome[b]) for a, b in claims})


def table2(**options: Any) -> None:
    outcome = run("ablate", "lstm", SEEDS, **options)
    changes = {pair.first: pair.scores for pair in outcome.differences}
    rows = [["nothing (the scores)", *cells(outcome["all features"]), ""]]
    for name, row in TABLE_2.items():
        rows.append([f"`{name}`", *cells(changes[f"without {name}"], "+"), paper(row, "+")])
    print(f"Table 2: `lstm` on {SEEDS} splits (80/20); change in points, mean ± sd\n")
    print_table(["Left out", *HEADINGS, "Paper's P / R / F1"], rows)


def labels(**options: Any) -> None:
    method = "weighted-bilstm"
    scores = {
        name: run("cross_validate", method, FOLDS, labels=name, **options)[method]
        for name in ("bio", "binary")
    }
    print(f"Labels: `{method}` on the {FOLDS} folds of Table 3; per cent, mean ± sd\n")
    print_table(["Labels", *HEADINGS], ([f"`{n}`", *cells(each)] for n, each in scores.items()))
    print_gains({"`bio` − `binary`": (scores["bio"], scores["binary"])})


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all")
    parser.add_argument("--jobs", type=int, default=1, help="processes that share the splits")
    parser.add_argument("--work", type=Path, default=BUILD / "saputra")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"unknown part {min(unknown)!r}: choose from {', '.join(PARTS)}")
    if options.jobs == 1:
        use_one_core()
    for part in options.parts or PARTS:
        progress(f"Measuring: {part}")
        {"table3": table3, "table2": table2, "labels": labels}[part](
            jobs=options.jobs, work=options.work
        )


if __name__ == "__main__":
    main()
