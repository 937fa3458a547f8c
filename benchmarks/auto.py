"""How often `auto` gets language and kind right, and what it costs.

python benchmarks/auto.py
"""

import json
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from common import in_fresh_process, print_table, shared, use_one_core

if TYPE_CHECKING:
    from medkey import Document

SENTENCES = Path(__file__).with_name("sentences.json")
SETS = {
    "articles/abstracts-dev": ("en", "article"),
    "articles/fulltext-dev": ("en", "article"),
    "indonesian/abstracts": ("id", "article"),
    "indonesian/chqa-dev": ("id", "post"),
    "english/ner-askdocs-dev": ("en", "post"),
    "english/questions-gard": ("en", "post"),
}
HALVES = {"indonesian/abstracts": 1, "english/questions-gard": 0}
"""The remainder, on division by two, of the numbers of the records that are used."""


def documents(name: str) -> list["Document"]:
    from medkey import read

    found = list(read(shared(f"data/{name}.jsonl.gz")))
    if name in HALVES:
        return [each for each in found if int(each.id[-1]) % 2 == HALVES[name]]
    return found


def start_up() -> float:
    """The milliseconds to the first verdict, once what every method needs is imported."""
    from medkey import Document, storage  # noqa: F401
    from medkey.text import hashing  # noqa: F401

    started = time.process_time()
    from medkey.detection import detector

    detector.bundled().detect(Document(body="Is it safe to take ibuprofen with warfarin?"))
    return 1e3 * (time.process_time() - started)


def row(name: str, given: Sequence["Document"], language: str, kind: str) -> list[object]:
    from medkey.detection import UNSUPPORTED, detector

    detect, times = detector.bundled().detect, []
    for _ in range(3):
        started = time.process_time()
        verdicts = [detect(each) for each in given]
        times.append(1e6 * (time.process_time() - started) / len(given))
    return [
        name,
        len(given),
        sum(verdict.language != language for verdict in verdicts),
        sum(verdict.language == UNSUPPORTED for verdict in verdicts),
        sum(verdict.kind != kind for verdict in verdicts),
        sum((verdict.language, verdict.kind) == (language, kind) for verdict in verdicts),
        f"{min(times):.0f}",
    ]


def print_rows(rows: Sequence[list]) -> None:
    header = ["Texts", "Count", "Wrong language", "Of them refused", "Wrong kind", "Right", "µs"]
    print_table(header, [[*each[:5], f"{each[5] / each[1]:.2%}", each[6]] for each in rows])


def main() -> None:
    use_one_core()
    from medkey import Document
    from medkey.detection import detector

    sets = {name: documents(name) for name in SETS}
    for view in (lambda each: each, lambda each: Document(body=each.text)):
        rows = [row(name, list(map(view, sets[name])), *SETS[name]) for name in SETS]
        totals = [sum(each[column] for each in rows) for column in range(1, 6)]
        print_rows([*rows, ["All", *totals, ""]])

    short = []
    for name in ("articles/abstracts-dev", "indonesian/abstracts"):
        for field in ("title", "body"):
            titles = [Document(**{field: each.title}) for each in sets[name]]
            short.append(row(f"Titles of {name} as `{field}`", titles, *SETS[name]))
    for name in ("articles/abstracts-dev", "english/questions-gard", "indonesian/chqa-dev"):
        phrases = {phrase for each in sets[name] for phrase in each.keyphrases}
        queries = [Document(body=each) for each in sorted(phrases) if len(each.split()) == 2]
        short.append(row(f"Two-word keyphrases of {name}", queries, SETS[name][0], "post"))
    print_rows(short)

    rows = []  # these texts were written after the tuning, and must stay out of it
    for form, texts in json.loads(SENTENCES.read_text("utf-8")).items():
        found = [detector.bundled().detect(Document(body=text)).language for text in texts]
        rows.append([form, len(texts), *map(found.count, ("und", "en", "id"))])
    print_table(["Texts", "Count", "Refused", "English", "Indonesian"], rows)
    print(f"Start-up: {min(in_fresh_process(start_up) for _ in range(3)):.1f} ms")


if __name__ == "__main__":
    main()
