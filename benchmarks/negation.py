"""Negation on gold mentions: the NegEx sentences, and ner-alodokter's ANTISYMPTOM against SYMPTOM.

The rules were tuned on the even half of each set. A repeated sentence goes with its first copy.
"""

import argparse
import time
from collections.abc import Iterator
from typing import NamedTuple

from common import load, print_table, scorer, shared, use_one_core

HALVES = ("even", "odd")


class Mention(NamedTuple):
    text: str
    start: int
    end: int
    negated: bool


def number(record: dict) -> int:
    return int(record["id"].rpartition("-")[2])


def english(half: str) -> Iterator[Mention]:
    """Records whose concept is not in their sentence cannot be asked about, and are left out."""
    first: dict[str, int] = {}
    for record in scorer().read(str(shared("data/english/negation.jsonl.gz"))):
        text, start, end = record["text"], record["start"], record["end"]
        side = first.setdefault(" ".join(text.lower().split()), number(record)) % 2
        if HALVES[side] == half and start is not None:
            text = text[:start] + text[start:end].lower() + text[end:]
            yield Mention(text, start, end, record["negated"])


def indonesian(half: str) -> Iterator[Mention]:
    for record in scorer().read(str(shared("data/indonesian/ner-alodokter.jsonl.gz"))):
        words = record["tokens"]
        for first, after, label in record["entities"]:
            if HALVES[number(record) % 2] == half and label in ("SYMPTOM", "ANTISYMPTOM"):
                end = len(" ".join(words[:after]))
                start = end - len(" ".join(words[first:after]))
                yield Mention(" ".join(words), start, end, label == "ANTISYMPTOM")


def verdicts(mentions: list[Mention], language: str) -> list[bool]:
    from medkey.meaning.negation import denied
    from medkey.text.tokens import tokenize

    tokens = tokenize([mention.text for mention in mentions], language)
    runs = (run for at, mention in enumerate(mentions) for run in tokens.runs(at, [mention[1:3]]))
    return denied(tokens, [(min(start, len(tokens) - 1), end) for start, end in runs])


def microseconds(batch: int) -> float:
    """CPU time an abstract, asking about every tenth token."""

    from medkey.meaning.negation import denied
    from medkey.text.tokens import tokenize

    texts = [record["abstract"] for record in load("abstracts-dev")[:512]]
    batches = [tokenize(texts[at : at + batch]) for at in range(0, len(texts), batch)]
    calls = [(each, [(at, at + 1) for at in range(0, len(each), 10)]) for each in batches]
    times = []
    for _ in range(5):
        began = time.process_time()
        for call in calls:
            denied(*call)
        times.append(time.process_time() - began)
    return min(times) / len(texts) * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=HALVES, default="odd")
    half = parser.parse_args().half
    use_one_core()
    rows = []
    for name, language, read in (("NegEx", "en", english), ("ner-alodokter", "id", indonesian)):
        mentions = list(read(half))
        said = verdicts(mentions, language)
        gold = [mention.negated for mention in mentions]
        right = sum(a and b for a, b in zip(said, gold, strict=True))
        scores = (right / sum(said), right / sum(gold), 2 * right / (sum(said) + sum(gold)))
        rows.append((name, len(gold), sum(gold), *scores))
    print_table((f"Set, {half} half", "Mentions", "Denied", "Precision", "Recall", "F1"), rows)
    print_table(("Batch", "µs an abstract"), [(n, round(microseconds(n))) for n in (1, 64)])


if __name__ == "__main__":
    main()
