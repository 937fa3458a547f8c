"""Compare medkey's methods with the peers on authors' keywords, by the independent scorer.

    python benchmarks/accuracy.py --split test [--method M]… [--model DIR]

The peers' predictions are kept under build/, so only the first run waits for them.
"""

import argparse
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from common import (
    KINDS,
    Record,
    document,
    load,
    print_table,
    progress,
    score,
    scorer,
    use_one_core,
)
from peers import PEERS, TOP

import medkey
from medkey.methods import RANKERS

METRICS = ("all.F1@5", "all.F1@10", "present.F1@5")
BANDS = (0.0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
CALIBRATED = "article"


def run(extractor: medkey.Extractor, inputs: Sequence[object]) -> list[medkey.Result]:
    results = list(extractor.extract_many(inputs))
    if failed := sum(result.error is not None for result in results):
        progress(f"{results[0].method} failed on {failed:,} documents, which score zero")
    return results


def figures(records: Sequence[Record], phrases: Sequence[Sequence[str]]) -> list[float]:
    scores = score(records, phrases)
    return [scores[metric] for metric in METRICS]


def texts(results: Sequence[medkey.Result]) -> list[list[str]]:
    return [[phrase.text for phrase in result] for result in results]


def other_inputs(extractor: medkey.Extractor, abstracts: list[Record], split: str) -> list[list]:
    """Rows for texts that are shorter, less structured or from another field."""
    inputs = {
        "Title alone": [{**record, "abstract": ""} for record in abstracts],
        "Abstract alone": [{**record, "title": ""} for record in abstracts],
        "Title and abstract in one string": [
            {**record, "title": "", "abstract": document(record).text} for record in abstracts
        ],
    }
    rows = [
        [name, *figures(records, texts(run(extractor, [document(r).text for r in records])))]
        for name, records in inputs.items()
    ]
    if split == "test":
        records = load("inspec-test")
        results = run(extractor, [document(record) for record in records])
        rows.append(["Inspec (computing, indexers' phrases)", *figures(records, texts(results))])
    return rows


def calibration(records: Sequence[Record], results: Sequence[medkey.Result]) -> list[list]:
    """For each band of scores: the phrases in it, their mean score and the share that is right."""
    outcomes = []
    for record, result in zip(records, results, strict=True):
        keywords = set(scorer().keys(record["keyphrases"], "en"))
        outcomes += [(phrase.score, scorer().key(phrase.text) in keywords) for phrase in result]
    rows = []
    for low, high in pairwise(BANDS):
        band = [pair for pair in outcomes if low <= pair[0] < high or pair[0] == high == 1]
        if band:
            means = map(fmean, zip(*band, strict=True))
            rows.append([f"{low:.2f} to {high:.2f}", f"{len(band):,}", *means])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--method", action="append", help="repeatable; default: all")
    parser.add_argument("--model", help="a folder to use instead of the one method's bundled model")
    parser.add_argument("--no-peers", action="store_true", help="score only medkey")
    options = parser.parse_args()
    if options.model and len(options.method or ()) != 1:
        parser.error("--model needs exactly one --method")
    use_one_core()
    extractors = {
        method: medkey.Extractor(method=method, top=TOP, model=options.model)
        for method in options.method or RANKERS
    }
    records = {kind: load(f"{kind}-{options.split}") for kind in KINDS}
    rows, calibrations = [], []
    for method, extractor in extractors.items():
        rows.append([f"medkey `{method}`"])
        for kind, title in KINDS.items():
            progress(f"{method} on {kind}-{options.split}")
            results = run(extractor, [document(record) for record in records[kind]])
            rows[-1] += figures(records[kind], texts(results))
            if method == CALIBRATED:
                calibrations += [[title, *row] for row in calibration(records[kind], results)]
    for peer in () if options.no_peers else PEERS.values():
        rows.append([peer.label])
        for kind in KINDS:
            phrases = peer.predict(peer.best[kind], f"{kind}-{options.split}", records[kind])
            rows[-1] += figures(records[kind], phrases)

    sizes = " and ".join(f"{len(records[kind]):,} {KINDS[kind].lower()}" for kind in KINDS)
    print(f"## {sizes} ({options.split})\n")
    print_table(["System", *(f"{t} {m}" for t in KINDS.values() for m in METRICS)], rows)

    method, extractor = next(iter(extractors.items()))
    print(f"## `{method}` on other inputs\n\nA keyword is present if it is in the given text.\n")
    print_table(["Input", *METRICS], other_inputs(extractor, records["abstracts"], options.split))
    if calibrations:
        print(f"## Calibration of `{CALIBRATED}`, over each document's first {TOP} phrases\n")
        print_table(["Texts", "Score", "Phrases", "Mean score", "Share correct"], calibrations)


if __name__ == "__main__":
    main()
