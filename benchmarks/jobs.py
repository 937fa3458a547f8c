"""Time `medkey extract --jobs 2` against one job, on a large export.

    python benchmarks/jobs.py [--input ris] [--format ris] [--method M] [--rounds 3] [--busy]

The export holds the training split's abstracts, each once. The runs take turns, and the median
counts. Wall time needs two idle cores. On a machine that has none, --busy repeats the run of two
jobs beside that of one, so that other work slows them alike, and compares only their CPU time.
"""

import argparse
import filecmp
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

from common import command, print_table, progress, split_path

import medkey


def write_export(path: Path, size: int | None) -> None:
    documents = islice(medkey.read(split_path("abstracts-train")), size)
    medkey.write((medkey.Result((), "", "", each.id, None, each) for each in documents), path)


def seconds(arguments: list[object], output: Path, jobs: int) -> tuple[float, float]:
    """The wall time of one run, and the CPU time of all its processes."""
    line = [command("medkey"), "extract", *map(str, arguments), "-o", output, "--jobs", str(jobs)]
    output.unlink(missing_ok=True)
    start = time.perf_counter()
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        messages = process.stderr.read()
        usage = os.wait4(process.pid, 0)[2]
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    if not output.exists():
        sys.exit(messages)
    progress(f"--jobs {jobs}: {wall:.1f} s, {cpu:.1f} s of CPU; {messages.splitlines()[-1]}")
    return wall, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--input", choices=("ris", "csv"), default="ris")
    parser.add_argument("--format", choices=("ris", "csv", "jsonl", "html"), default="ris")
    parser.add_argument("--method", default="auto")
    parser.add_argument("--abstracts", type=int, help="default: all")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--busy", action="store_true", help="run side by side; CPU time only")
    options = parser.parse_args()
    ones, twos = [], []
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as pool:
        export = Path(folder, f"export.{options.input}")
        write_export(export, options.abstracts)
        run = partial(seconds, [export, "--format", options.format, "--method", options.method])
        outputs = [Path(folder, "one"), Path(folder, "two")]
        for _ in range(options.rounds):
            one = pool.submit(run, outputs[0], 1)
            if not options.busy:
                one.result()
            twos.append(run(outputs[1], 2))
            while not one.done():
                twos.append(run(outputs[1], 2))
            ones.append(one.result())
            if not filecmp.cmp(*outputs, shallow=False):
                sys.exit("Two jobs wrote something else than one.")
    wall, cpu = map(median, zip(*ones, strict=True))
    wall_two, cpu_two = map(median, zip(*twos, strict=True))
    rows = [
        ["CPU time", cpu, cpu_two, f"{cpu_two / cpu:.2f}× as much", "at most 1.15×"],
        ["Wall time", wall, wall_two, f"{wall / wall_two:.2f}× as fast", "at least 1.7×"],
    ]
    print_table(["Seconds", "One job", "Two jobs", "Ratio", "Bar"], rows[: 2 - options.busy])


if __name__ == "__main__":
    main()
