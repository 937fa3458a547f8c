"""Compare medkey with YAKE on Indonesian journal abstracts, by the independent scorer.

    python benchmarks/indonesian_abstracts.py [--tune]

The bundled model learned from the abstracts with even numbers, and YAKE is tuned on them. The
figures are for those with odd numbers, less any that nearly repeats an even one.
"""

import argparse

from common import Record, document, print_table, score, scorer, shared, use_one_core
from peers import TOP, Setting, make_yake
from tune_peers import GRIDS, search

METRICS = ("all.F1@5", "all.F1@10", "present.F1@5")
YAKE = {"n": 2, "dedup_lim": 0.9, "window_size": 1, "dedup_func": "seqm"}
"""What --tune finds best. The stop words are YAKE's own for Indonesian."""


def halves() -> tuple[list[Record], list[Record]]:
    """The records to tune on, and those to test on."""
    import medkey
    from medkey.training.collections import halve

    path = shared("data/indonesian/abstracts.jsonl.gz")
    records = {record["id"]: record for record in scorer().read(str(path))}
    even, odd = ([records[each.id] for each in half] for half in halve(list(medkey.read(path))))
    return even, odd


def yake(records: list[Record], setting: Setting) -> dict[str, float]:
    """YAKE on titles in small letters; it would take a title's capitals for acronyms and names."""
    extract = make_yake(language="id", **setting)
    texts = (document(each | {"title": each["title"].capitalize()}).text for each in records)
    return score(records, map(extract, texts), "id")


def own(records: list[Record], method: str) -> dict[str, float]:
    import medkey

    results = medkey.Extractor(method, language="id", top=TOP).extract_many(map(document, records))
    return score(records, [[phrase.text for phrase in result] for result in results], "id")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tune", action="store_true", help="only search for YAKE's best setting")
    tune = parser.parse_args().tune
    use_one_core()
    even, odd = halves()
    if tune:
        setting, f1, tried = search(GRIDS["YAKE"], lambda each: yake(even, each)["all.F1@5"])
        print_table(["Settings tried", "all.F1@5", "Best"], [[tried, f1, f"`{setting}`"]])
        return
    scores = {f"`{method}`": own(odd, method) for method in ("article", "rake")}
    scores["YAKE"] = peer = yake(odd, YAKE)
    rows = [
        [name, *(each[m] for m in METRICS), f"{each['all.F1@5'] / peer['all.F1@5']:.2f}×"]
        for name, each in scores.items()
    ]
    print_table([f"{len(odd)} abstracts", *METRICS, "all.F1@5 against YAKE"], rows)


if __name__ == "__main__":
    main()
