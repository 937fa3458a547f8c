"""Time medkey beside yake-rust and YAKE, on one core.

    python benchmarks/speed.py [--split dev] [--method M]… [--rounds 3]

medkey remembers the words it has seen, so each measurement runs in a fresh process over distinct
documents, each seen once. The systems take turns within a round, and the median round counts.
Rates are per second of CPU time and leave out the loading of the model; a command's time includes
everything. Every system returns ten phrases, and the peers run at their most accurate setting.
The first method is timed on everything, the others on full texts.
"""

import argparse
import resource
import subprocess
import time
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from statistics import median

from common import (
    command,
    document,
    in_fresh_process,
    load,
    print_table,
    progress,
    sample,
    split_path,
    use_one_core,
)
from peers import YAKE, YAKE_RUST, Peer

import medkey
from medkey.documents import SEPARATOR, Document
from medkey.methods import RANKERS

TOP = 10
ABSTRACTS, FULL_TEXTS = 2000, 100
YAKE_SHARE = 10
"""Python YAKE, for reference only, gets one document in this many."""
LONGER = 10
COMMAND_RUNS = 3
"""How many times a round the short commands run."""
WARM_UP = "Inhaled corticosteroids reduce asthma attacks in children with severe asthma."

Measurements = dict[Hashable, Callable[[], float]]


def medkey_rate(method: str, documents: Sequence[Document], batch: bool, language: str) -> float:
    extractor = medkey.Extractor(method, language, TOP)
    extractor.extract(WARM_UP)
    start = time.process_time()
    results = extractor.extract_many(documents) if batch else map(extractor.extract, documents)
    failed = sum(result.error is not None for result in results)
    seconds = time.process_time() - start
    if failed:
        raise RuntimeError(f"{method} failed on {failed} documents")
    return len(documents) / seconds


def peer_rate(peer: Peer, kind: str, documents: Sequence[Document]) -> float:
    extract = peer.make(top=TOP, **peer.best[kind])
    extract(WARM_UP)
    texts = [each.text for each in documents]
    start = time.process_time()
    for text in texts:
        extract(text)
    return len(texts) / (time.process_time() - start)


def children_cpu_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def command_seconds(arguments: Sequence[str], clock: Callable[[], float]) -> float:
    start = clock()
    subprocess.run(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return clock() - start


def medians(measurements: Measurements, rounds: int) -> dict[Hashable, float]:
    """Take every measurement once a round, so that a busy spell hits all systems alike."""
    taken: dict[Hashable, list[float]] = {name: [] for name in measurements}
    for number in range(1, rounds + 1):
        progress(f"Round {number} of {rounds}")
        for name, measure in measurements.items():
            taken[name].append(measure())
    return {name: median(values) for name, values in taken.items()}


def report_rates(split: str, methods: Sequence[str], rounds: int) -> None:
    every_abstract = load(f"abstracts-{split}")
    abstracts = [document(record) for record in sample(every_abstract, ABSTRACTS)]
    full_texts = [document(record) for record in sample(load(f"fulltext-{split}"), FULL_TEXTS)]
    titles = [Document(body=each.title) for each in abstracts]
    single = [Document(body=each.text) for each in full_texts]
    joined = [
        Document(body=SEPARATOR.join(each.text for each in single[start : start + LONGER]))
        for start in range(0, len(single), LONGER)
    ]
    first = methods[0]
    whole_file = [command("medkey"), "extract", str(split_path(f"abstracts-{split}"))]
    whole_file += ["--method", first, "--format", "jsonl"]

    def ours(
        method: str, documents: Sequence[Document], batch: bool, language: str = "auto"
    ) -> Callable[[], float]:
        return partial(in_fresh_process, medkey_rate, method, documents, batch, language)

    def theirs(texts: str, kind: str, documents: Sequence[Document]) -> Measurements:
        few = documents[: len(documents) // YAKE_SHARE]
        return {
            (YAKE_RUST.name, texts): partial(
                in_fresh_process, peer_rate, YAKE_RUST, kind, documents
            ),
            (YAKE.name, texts): partial(in_fresh_process, peer_rate, YAKE, kind, few),
        }

    rate = medians(
        {
            "batch": ours(first, abstracts, batch=True),
            **theirs("abstracts", "abstracts", abstracts),
            "calls": ours(first, abstracts, batch=False),
            "file": lambda: len(every_abstract) / command_seconds(whole_file, children_cpu_time),
            "titles": ours(first, titles, batch=False, language="en"),  # a few are bilingual
            **theirs("titles", "abstracts", titles),
            **{method: ours(method, full_texts, batch=True) for method in methods},
            **theirs("full texts", "fulltext", full_texts),
            "single": ours(first, single, batch=False),
            "joined": ours(first, joined, batch=False),
        },
        rounds,
    )

    def row(what: str, name: str, texts: str, bar: str = "", goal: str = "") -> list[str]:
        rates = [rate[name], rate[YAKE_RUST.name, texts], rate[YAKE.name, texts]]
        return [what, *(f"{r:,.{r < 100:d}f}" for r in rates), times(*rates[:2]), bar, goal]

    rows = [
        row(f"Abstracts in a batch, `{first}`", "batch", "abstracts", *targets(first, 3, 5)),
        row(f"Abstracts, one call each, `{first}`", "calls", "abstracts", *targets(first, 2, 3)),
        row(f"The command on a file of {len(every_abstract):,} abstracts", "file", "abstracts"),
        row("Titles, one call each", "titles", "titles"),
        *(
            row(f"Full texts, `{method}`", method, "full texts", *targets(method, 6, 10) or ["2×"])
            for method in methods
        ),
    ]
    header = ["Documents a second", "medkey", YAKE_RUST.label, YAKE.label]
    print_table([*header, "medkey ÷ yake-rust", "Bar", "Goal"], rows)
    length = sum(len(each.text) for each in single) // len(single)
    print_table(
        ["Characters in one text", "Milliseconds", "Against the shorter (10× is linear)"],
        [
            [f"{length * factor:,}", f"{1000 / rate[name]:.1f}", times(rate["single"], rate[name])]
            for name, factor in (("single", 1), ("joined", LONGER))
        ],
    )


def report_start_up(split: str, method: str, rounds: int) -> None:
    text = document(sample(load(f"abstracts-{split}"), 1)[0]).text
    commands = {
        "medkey": [command("medkey"), "extract", "--method", method, "--text", text],
        "yake": [command("yake"), "--ngram_size", "2", "--top", str(TOP), "--text_input", text],
    }
    clocks = {"Wall time": time.perf_counter, "CPU time": children_cpu_time}
    seconds = medians(
        {
            (name, clock): partial(command_seconds, arguments, clocks[clock])
            for clock in clocks
            for name, arguments in commands.items()
        },
        rounds * COMMAND_RUNS,
    )
    rows = []
    for clock in clocks:
        pair = [seconds[name, clock] for name in commands]
        rows.append([clock, *pair, times(*pair), "at most 2×", "at most 1×"])
    header = ["The whole command on one abstract, seconds", "`medkey extract`", "`yake`"]
    print_table([*header, "medkey ÷ yake", "Bar", "Goal"], rows)


def targets(method: str, bar: int, goal: int) -> list[str]:
    """The ratios that `article` must and should reach."""
    return [f"{bar}×", f"{goal}×"] if method == "article" else []


def times(first: float, second: float) -> str:
    return f"{first / second:.2f}×"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--method", action="append", help="repeatable; default: all")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    use_one_core()
    methods = options.method or list(RANKERS)
    report_rates(options.split, methods, options.rounds)
    report_start_up(options.split, methods[0], options.rounds)


if __name__ == "__main__":
    main()
