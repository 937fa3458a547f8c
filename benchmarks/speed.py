"""Time every method through every interface beside yake-rust and YAKE, on one core.

    python benchmarks/speed.py [--split dev] [--method M]… [--interface I]… [--input KIND]…
                               [--rounds N] [--share 0.1]

The interfaces are the function in a `batch` and with one `call` each, the `command`, `http` and
`spark`; and on request `pandas`, `sklearn` and `spacy`. The inputs are titles, posts, abstracts and
full texts, and each of them ten times as long. Posts are in both languages, and the rest in English
if the method reads it.

medkey remembers the words that it has seen, so a method starts with fresh processes, which see each
document once. Rates are per second of the CPU time of all processes, without loading the models
or starting a command or a job. The systems take turns, and the median counts. Each is asked for
ten phrases; medkey detects the language, and the peers run at their most accurate setting.
"""

import argparse
import subprocess
import time
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from statistics import median

from common import command, print_table, progress, use_one_core
from speed_inputs import KINDS, Input, Material, characters, first, material
from speed_interfaces import INTERFACES, TOP, children_time, peer, timed
from speed_tables import PEER, RUST, YAKE, Cell, Rate, Rates, print_all, times

from medkey.methods import AUTO, LANGUAGES, METHODS, RANKERS, TAGGERS, languages

USUAL = ("batch", "call", "command", "http", "spark")
BUDGETS = {**dict.fromkeys(RANKERS, 600_000), **dict.fromkeys(TAGGERS, 150_000), YAKE: 40_000}
"""The characters of each input that a system gets. `auto` and yake-rust get all."""
CALLS = 300
"""The most documents of an input that get a call each."""
HEADLINE_REPEATS = 2
"""Further turns in a round for the two measurements that the goals compare."""
COMMAND_RUNS = 7


def inputs_of(method: str, kinds: Sequence[str]) -> list[Input]:
    spoken = list(LANGUAGES) if method == AUTO else languages(method)
    return [
        Input(kind, language, long)
        for kind in kinds
        for language in (spoken if kind == "post" else spoken[:1])
        for long in (False, True)
    ]


def portion(whole: Material, system: str, interface: str, inputs: Sequence[Input]) -> Material:
    """The documents that one measurement gets."""
    chosen = {
        input: whole.inputs[input][: CALLS if interface == "call" else None] for input in inputs
    }
    if system in BUDGETS:
        chosen = {input: first(documents, BUDGETS[system]) for input, documents in chosen.items()}
    spoken = {input.language for input in inputs}
    return Material(chosen, {code: few for code, few in whole.warm_up.items() if code in spoken})


def measure(whole: Material, plan: Sequence[tuple[str, str, list[Input]]], rounds: int) -> Rates:
    """A rate counts documents of the input's mean length, so that portions of any size compare."""
    taken: defaultdict[Cell, list[Rate]] = defaultdict(list)
    for number in range(1, rounds + 1):
        for system, interface, inputs in plan:
            progress(f"Round {number} of {rounds}: {system}, {interface}")
            given = portion(whole, system, interface, inputs)
            run = peer if interface == PEER else INTERFACES[interface]
            for input, (seconds, fixed) in run(system, given).items():
                length = characters(whole.inputs[input]) / len(whole.inputs[input])
                count = characters(given.inputs[input]) / length
                is_bound = seconds < fixed / 2  # the difference would be mostly noise
                rate = Rate(count / (seconds + fixed * is_bound), length, fixed, is_bound)
                taken[Cell(system, interface, input)].append(rate)
    return {cell: sorted(rates)[(len(rates) - 1) // 2] for cell, rates in taken.items()}


def report_start_up(method: str, text: str) -> None:
    commands = {
        "medkey": [command("medkey"), "extract", "--method", method, "--text", text],
        "yake": [command("yake"), "--ngram_size", "2", "--top", str(TOP), "--text_input", text],
    }
    runs = [
        partial(subprocess.run, each, capture_output=True, check=True) for each in commands.values()
    ]
    rows = []
    for name, clock in {"Wall time": time.perf_counter, "CPU time": children_time}.items():
        pairs = [[timed(run, clock) for run in runs] for _ in range(COMMAND_RUNS)]
        ours, theirs = map(median, zip(*pairs, strict=True))
        rows.append([name, ours, theirs, times(ours / theirs), "at most 1×"])
    header = ["The whole command on one abstract, seconds", "`medkey extract`", "`yake`"]
    print_table([*header, "medkey ÷ yake", "Goal"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--method", action="append", choices=(AUTO, *METHODS))
    parser.add_argument("--interface", action="append", choices=INTERFACES)
    parser.add_argument("--input", action="append", choices=KINDS)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--share", type=float, default=1, help="of the documents, for a quick look")
    options = parser.parse_args()
    if options.rounds < 1 or not 0 < options.share <= 1:
        parser.error("--rounds must be at least 1, and --share above 0 and at most 1")
    use_one_core()
    methods, interfaces = options.method or (AUTO, *METHODS), options.interface or USUAL
    inputs = {method: inputs_of(method, options.input or KINDS) for method in methods}
    every = list(dict.fromkeys(input for own in inputs.values() for input in own))
    plan = [(YAKE, PEER, every), (RUST, PEER, every)]
    if AUTO in methods and "batch" in interfaces:
        plan += [(AUTO, "batch", inputs[AUTO]), (RUST, PEER, every)] * HEADLINE_REPEATS
    plan += [(method, interface, inputs[method]) for method in methods for interface in interfaces]
    whole = material(options.split, options.share)
    print_all(measure(whole, plan, options.rounds))
    abstracts = [input for input in inputs[methods[0]] if input.kind == "abstract"]
    if "command" in interfaces and abstracts:
        report_start_up(methods[0], whole.inputs[abstracts[0]][0].text)


if __name__ == "__main__":
    main()
