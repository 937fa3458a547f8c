"""What the benchmarks share: the data, the independent scorer, one core, and Markdown tables."""

import importlib.util
import os
import random
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from medkey import Document

Record = dict[str, Any]

CHECKOUT = Path(__file__).resolve().parents[1]
SHARED = CHECKOUT.parent / "shared"
BUILD = CHECKOUT / "build" / "benchmarks"
KINDS = {"abstracts": "Abstracts", "fulltext": "Full texts"}
SEED = 2013


def shared(relative: str) -> Path:
    """A path inside the folder of real data that lies beside the checkout."""
    path = SHARED / relative
    if not path.exists():
        sys.exit(f"The benchmarks need {path}.")
    return path


@cache
def scorer() -> ModuleType:
    """The scorer that shares no code with medkey."""
    spec = importlib.util.spec_from_file_location("score", shared("tools/score.py"))
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def split_path(name: str) -> Path:
    """The file of a split such as ``abstracts-dev``."""
    return shared(f"data/articles/{name}.jsonl.gz")


def load(name: str) -> list[Record]:
    """The records of a split such as ``abstracts-dev``."""
    return scorer().read(str(split_path(name)))


def sample(records: Sequence[Record], size: int | None) -> list[Record]:
    """A seeded sample, or every record; a smaller sample is the start of a larger one."""
    if size is None or size >= len(records):
        return list(records)
    return random.Random(SEED).sample(records, len(records))[:size]


def document(record: Record) -> "Document":
    """A record as medkey takes it, without its keywords."""
    from medkey import Document

    parts = {part: record.get(part, "") for part in ("title", "abstract", "body")}
    return Document(id=record["id"], **parts)


def score(
    records: Sequence[Record], phrases: Iterable[Iterable[str]], language: str = "en"
) -> dict[str, float]:
    """The independent scores of one ranked list of phrases for each record, in order."""
    predicted = [
        {"id": record["id"], "keyphrases": list(found)}
        for record, found in zip(records, phrases, strict=True)
    ]
    return scorer().score(list(records), predicted, language)


def use_one_core() -> None:
    """Hold this process and its children to one core and one thread. Call before NumPy loads."""
    for library in ("OMP", "OPENBLAS", "MKL", "RAYON"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def in_fresh_process(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a module-level function in a new interpreter, whose caches are all empty."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def command(name: str) -> str:
    """The path of a command installed beside this Python."""
    return str(Path(sys.executable).with_name(name))


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, with floats to three places."""
    lines = [header, ["---"] * len(header)]
    lines += [[f"{c:.3f}" if isinstance(c, float) else str(c) for c in row] for row in rows]
    print("\n".join(f"| {' | '.join(line)} |" for line in lines), end="\n\n", flush=True)
