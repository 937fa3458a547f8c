"""Find each peer's best setting on a seeded sample of dev, by all.F1@5.

    python benchmarks/tune_peers.py [--peer NAME]

The search starts from each option's first value and tries the values of one option at a time,
keeping any that is better, until a whole round changes nothing. The winners belong in peers.py.
"""

import argparse
from collections.abc import Callable
from typing import Any

from common import KINDS, load, print_table, progress, sample, score, use_one_core
from peers import PEERS, Peer, Setting

STOP_LISTS = ["yake", "scikit-learn"]
GRIDS: dict[str, dict[str, list[Any]]] = {
    "yake-rust": {
        "ngrams": [2, 1, 3],
        "deduplication_threshold": [0.9, 1.0, 0.7, 0.5],
        "window_size": [1, 2, 3],
        "minimum_chars": [3, 4],
        "only_alphanumeric_and_hyphen": [False, True],
        "strict_capital": [True, False],
    },
    "YAKE": {
        "n": [2, 1, 3],
        "dedup_lim": [0.8, 0.9, 0.7],
        "window_size": [1, 2],
        "dedup_func": ["jaro", "seqm"],
    },
    "rake-nltk": {
        "metric": ["WORD_FREQUENCY", "WORD_DEGREE", "DEGREE_TO_FREQUENCY_RATIO"],
        "max_length": [2, 1, 3, 4],
        "include_repeated_phrases": [True, False],
        "stop_list": STOP_LISTS,
    },
    "KeyBERT": {
        "most_frequent": [20, 10, 15, 30, 50],
        "ngrams": [2, 1, 3],
        "diversity": [0.0, 0.3, 0.5, 0.7],
        "stop_list": STOP_LISTS,
    },
}
SAMPLES = {
    "yake-rust": {"abstracts": 500, "fulltext": 80},
    "YAKE": {"abstracts": 400, "fulltext": 60},
    "rake-nltk": {"abstracts": 500, "fulltext": 80},
    "KeyBERT": {"abstracts": 200, "fulltext": 60},
}


def search(
    grid: dict[str, list[Any]], measure: Callable[[Setting], float]
) -> tuple[Setting, float, int]:
    """The best setting, its score, and how many settings were tried."""
    scores: dict[str, float] = {}

    def f1(setting: Setting) -> float:
        if (name := str(setting)) not in scores:
            scores[name] = measure(setting)
            progress(f"  {scores[name]:.3f} {name}")
        return scores[name]

    best, before = {option: values[0] for option, values in grid.items()}, None
    while best != before:
        before = best
        for option, values in grid.items():
            best = max([best, *(best | {option: value} for value in values)], key=f1)
    return best, f1(best), len(scores)


def tune(peer: Peer, kind: str) -> tuple[Setting, float, int]:
    """A peer's `search` on one kind of text."""
    split = f"{kind}-dev"
    records = sample(load(split), SAMPLES[peer.name][kind])
    return search(
        GRIDS[peer.name],
        lambda each: score(records, peer.predict(each, split, records))["all.F1@5"],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peer", action="append", choices=PEERS, help="default: all")
    names = parser.parse_args().peer or PEERS
    use_one_core()
    rows = []
    for name in names:
        for kind, title in KINDS.items():
            setting, f1, tried = tune(PEERS[name], kind)
            rows.append([PEERS[name].label, title, SAMPLES[name][kind], tried, f1, f"`{setting}`"])
    print_table(["Peer", "Texts", "Sample", "Settings tried", "all.F1@5", "Best"], rows)


if __name__ == "__main__":
    main()
