"""Measure the peak memory of `medkey extract` while it streams 10,000 and 100,000 abstracts.

    python benchmarks/memory.py [--method M] [--abstracts N]…

There are fewer real abstracts than that, so the stream goes over them several times. Each later
pass reorders every abstract's sentences and respells the words that only one abstract has, so that
new words keep turning up, at least as often as in a real stream.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from common import (
    SEED,
    Record,
    command,
    document,
    in_fresh_process,
    load,
    print_table,
    progress,
    use_one_core,
)

WORD = re.compile(r"(\w+)")
SIZES = (10_000, 100_000)


def words(record: Record) -> set[str]:
    return set(WORD.findall(document(record).text))


def respell(text: str, rare: set[str], turn: int) -> str:
    """The text with letters that stand for `turn` inside each rare word."""
    mark = "".join(chr(ord("a") + int(digit)) for digit in str(turn))
    parts = WORD.split(text)
    return "".join(part[0] + mark + part[1:] if part in rare else part for part in parts)


def endless_abstracts() -> Iterator[Record]:
    records = load("abstracts-train")
    random.Random(SEED).shuffle(records)
    frequency = Counter(word for record in records for word in words(record))
    rare = {word for word, abstracts in frequency.items() if abstracts == 1}
    for turn in count():
        respelled = rare if turn else set()
        for record in records:
            sentences = respell(record["abstract"], respelled, turn).split(". ")
            yield {
                "id": f"{record['id']}-{turn}",
                "title": respell(record["title"], respelled, turn),
                "abstract": ". ".join(sentences[turn:] + sentences[:turn]),
            }


def write_stream(path: Path, size: int) -> int:
    """Write that many distinct abstracts, and return how many distinct words they have."""
    vocabulary: set[str] = set()
    seen: set[int] = set()
    with path.open("w", encoding="utf-8") as lines:
        for record in endless_abstracts():
            if len(seen) == size:
                break
            if (fingerprint := hash(document(record).text)) not in seen:
                seen.add(fingerprint)
                vocabulary |= words(record)
                lines.write(json.dumps(record) + "\n")
    return len(vocabulary)


def peak_megabytes(path: Path, method: str, size: int) -> float:
    """The command's peak resident memory, once it has written a line for every abstract."""
    arguments = [command("medkey"), "extract", path, "--method", method, "--format", "jsonl"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as process:
        written = sum(1 for _ in process.stdout)
        _, status, usage = os.wait4(process.pid, 0)
    if status or written != size:
        code = os.waitstatus_to_exitcode(status)
        sys.exit(f"medkey wrote {written:,} of {size:,} results and exited with {code}.")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--method", default="article")
    parser.add_argument("--abstracts", type=int, action="append", help=f"default: {SIZES}")
    options = parser.parse_args()
    use_one_core()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "abstracts.jsonl"
        for size in options.abstracts or SIZES:
            progress(f"Streaming {size:,} abstracts")
            # A child's peak starts from its parent's size, so this process must stay small.
            vocabulary = in_fresh_process(write_stream, path, size)
            peak = peak_megabytes(path, options.method, size)
            rows.append([f"{size:,}", f"{vocabulary:,}", f"{peak:.0f}", "400, flat", "200"])
    print_table(["Abstracts", "Distinct words", "Peak memory (MB)", "Bar", "Goal"], rows)


if __name__ == "__main__":
    main()
