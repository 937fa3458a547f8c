"""Train `article` onward on part of a collection, and score it on the rest.

    python benchmarks/adapt.py

Inspec, a field and a kind of keyword that the bundled model has not seen, shows what training can
gain. Dev abstracts, which are like the bundled model's own, show whether it can do harm.
"""

import random
import time
from dataclasses import replace
from tempfile import TemporaryDirectory

from common import SEED, document, load, print_table, progress, use_one_core

METRIC = "all.F1@5"
SIZES = {"inspec-test": (25, 100, 250), "abstracts-dev": (25, 250)}


def main() -> None:
    use_one_core()
    import medkey

    rows = []
    for name, sizes in SIZES.items():
        records = load(name)
        random.Random(SEED).shuffle(records)
        articles = [replace(document(r), keyphrases=tuple(r["keyphrases"])) for r in records]
        held_out = articles[max(sizes) :]
        for size in sizes:
            progress(f"Training on {size} of {name}")
            with TemporaryDirectory() as folder:
                start = time.process_time()
                medkey.train(articles[:size], "article", to=folder)
                seconds = time.process_time() - start
                systems = {"trained": medkey.Extractor(model=folder), "bundled": "article"}
                outcome = medkey.evaluate(held_out, systems)
            gain = outcome.differences[0].scores[METRIC]
            means = [outcome[system][METRIC].mean for system in ("bundled", "trained")]
            interval = f"{gain.low:+.3f} to {gain.high:+.3f}"
            rows.append([name, size, len(held_out), *means, interval, f"{seconds:.0f}"])
    header = [
        "Collection",
        "Trained on",
        "Scored on",
        "Bundled",
        "Trained",
        "Gain (95%)",
        "Seconds",
    ]
    print_table(header, rows)


if __name__ == "__main__":
    main()
