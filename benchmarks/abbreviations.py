"""Abbreviation pairs on the Ab3P corpus. The rules were tuned on its first half.

A pair is right when both forms are, whatever their capitals and the punctuation at their ends.
"""

import argparse
import re

from common import print_table, scorer, shared

from medkey.text.abbreviations import find_definitions
from medkey.text.tokens import tokenize


def trimmed(form: str) -> str:
    return re.sub(r"^\W+|\W+$", "", form.lower())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=("first", "second"), default="second")
    half = parser.parse_args().half
    records = scorer().read(str(shared("data/english/abbreviations.jsonl.gz")))
    middle = len(records) // 2
    records = records[:middle] if half == "first" else records[middle:]
    gold = {
        (at, trimmed(pair["long"]), trimmed(pair["short"]))
        for at, record in enumerate(records)
        for pair in record["abbreviations"]
    }
    tokens = tokenize([record["text"] for record in records])
    found = {
        (tokens.document.item(start), *(trimmed(tokens.phrase(*s)) for s in ((start, end), short)))
        for start, end, *short in find_definitions(tokens)
    }
    right = len(gold & found)
    scores = (right / len(found), right / len(gold), 2 * right / (len(found) + len(gold)))
    print_table(("Half", "Pairs", "Precision", "Recall", "F1"), [(half, len(gold), *scores)])


if __name__ == "__main__":
    main()
