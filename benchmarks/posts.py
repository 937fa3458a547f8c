"""The taggers' accuracy on patients' posts, by the independent scorer.

python benchmarks/posts.py [--split test]

Indonesian is scored on chqa-dev. For English, `dev` is the even-numbered half of the GARD
questions, and `test` is the other half and the LiveQA questions.
"""

import argparse
import random
import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from common import SEED, Record, print_table, score, scorer, shared, use_one_core
from peers import make_yake

Phrases = list[list[str]]

_SET = ("set.P", "set.R", "set.F1")
_NEAR = ("near.hit@1", "near.hit@3")
_BANDS = (0, 0.3, 0.45, 0.6, 0.75, 1.01)


def load(name: str) -> list[Record]:
    return scorer().read(str(shared(f"data/{name}.jsonl.gz")))


def extracted(texts: Sequence[str], method: str, language: str = "auto") -> Phrases:
    import medkey

    results = medkey.extract_many(texts, method=method, language=language)
    return [[phrase.text for phrase in result] for result in results]


def best_yake(records: Sequence[Record], language: str, metric: str) -> Phrases:
    """YAKE at the phrase length and list length that score best on these very records."""
    lists = []
    for longest in (1, 2, 3):
        extract = make_yake(10, language, n=longest)
        found = [extract(record["text"]) for record in records]
        lists += [[each[:top] for each in found] for top in (3, 5, 10)]
    return max(lists, key=lambda phrases: score(records, phrases, language)[metric])


def untuned(texts: Sequence[str]) -> Phrases:
    """`post` with the threshold that cross-validation on chqa-train chose, and plain beliefs."""
    import medkey
    from medkey import storage
    from medkey.training.tagging.workspace import as_trained

    model = as_trained(storage.open_model(storage.bundled("post", "id")))
    chosen = {"threshold": model.parameters["untuned_threshold"], "scoring": {}}
    with TemporaryDirectory() as folder:
        storage.save_model(Path(folder), "post", {**model.parameters, **chosen}, model.data, "")
        results = medkey.extract_many(texts, model=folder, language="id")
        return [[phrase.text for phrase in result] for result in results]


def indonesian() -> None:
    from medkey.methods import TAGGERS

    records = load("indonesian/chqa-dev")
    texts = [record["text"] for record in records]
    systems = {"auto": extracted(texts, "auto")}
    systems |= {method: extracted(texts, method, "id") for method in (*TAGGERS, "rake")}
    systems["post, untuned"] = untuned(texts)
    systems["YAKE"] = best_yake(records, "id", "set.F1")
    scores = {name: score(records, phrases, "id") for name, phrases in systems.items()}
    print_table(["chqa-dev", *_SET], ([n, *(s[m] for m in _SET)] for n, s in scores.items()))


def english(split: str) -> None:
    gard = load("english/questions-gard")
    sets = {"GARD": [r for r in gard if int(r["id"][-1]) % 2 == (split == "test")]}
    if split == "test":
        sets["LiveQA"] = load("english/questions-liveqa")
    for name, records in sets.items():
        texts = [record["text"] for record in records]
        systems = {method: extracted(texts, method) for method in ("auto", "post", "article")}
        systems["YAKE"] = best_yake(records, "en", _NEAR[0])
        scores = {system: score(records, phrases) for system, phrases in systems.items()}
        rows = ([system, *(s[metric] for metric in _NEAR)] for system, s in scores.items())
        print_table([f"{name}, {len(records)} questions", *_NEAR], rows)


def typed(text: str) -> str:
    """Tokens that are joined by spaces, with their punctuation as people type it."""
    text = re.sub(r" ([-/]) ", r"\1", re.sub(r"(?<=\d) ([.,]) (?=\d)", r"\1", text))
    return re.sub(r"([(\[]) ", r"\1", re.sub(r" ([.,?!:;)\]%])", r"\1", text))


def retypings(chance: random.Random) -> dict[str, Callable[[str], str]]:
    def slip(word: re.Match[str]) -> str:
        at = chance.randrange(1, len(word[0]) - 1)
        before, letter, following, after = word[0][:at], *word[0][at : at + 2], word[0][at + 2 :]
        slips = (following, following + letter, letter * 2 + following)
        return before + chance.choice(slips) + after if chance.random() < 0.1 else word[0]

    return {
        "ordinary punctuation": typed,
        "no space after commas and stops": lambda t: re.sub(r"([,.?!]) ", r"\1", typed(t)),
        "capitals": lambda t: typed(t).upper(),
        "small letters": lambda t: typed(t).lower(),
        "emoji": lambda t: re.sub(r"[.?!]+(?!\S)", lambda m: f"{m[0]} 😭🙏", typed(t)),
        "a typo in a tenth of the longer words": lambda t: re.sub(r"[a-z]{5,}", slip, typed(t)),
    }


def alike(first: str, second: str) -> bool:
    """Whether two phrases are one, but for case, punctuation and a typo in each word."""
    from difflib import SequenceMatcher

    words = [scorer().key(phrase, "id").split() for phrase in (first, second)]
    return len(words[0]) == len(words[1]) and all(
        SequenceMatcher(None, a, b).ratio() >= 0.75 for a, b in zip(*words, strict=True)
    )


def robustness() -> None:
    """The F1 between the phrases of a post as it is stored, and as it is typed again."""
    sets = {"id": "indonesian/chqa-dev", "en": "english/ner-askdocs-dev"}
    columns = []
    for language, name in sets.items():
        texts = [record["text"] for record in load(name)]
        stored, column = extracted(texts, "post", language), {}
        for way, retype in retypings(random.Random(SEED)).items():
            again = extracted(list(map(retype, texts)), "post", language)
            pairs = [*zip(stored, again, strict=True), *zip(again, stored, strict=True)]
            kept = [any(alike(a, b) for b in other) for own, other in pairs for a in own]
            column[way] = sum(kept) / len(kept)
        columns.append(column)
    rows = ([way, *(column[way] for column in columns)] for way in columns[0])
    print_table(["Typed with", *(name.split("/")[1] for name in sets.values())], rows)


def calibration() -> None:
    import medkey

    records, key = load("indonesian/chqa-dev"), scorer().key
    results = medkey.extract_many((r["text"] for r in records), method="post", language="id")
    judged = [
        (phrase.score, key(phrase.text, "id") in {key(k, "id") for k in record["keyphrases"]})
        for record, result in zip(records, results, strict=True)
        for phrase in result
    ]
    rows = []
    for low, high in pairwise(_BANDS):
        if band := [pair for pair in judged if low <= pair[0] < high]:
            rows.append([len(band), *(sum(each) / len(band) for each in zip(*band, strict=True))])
    print_table(["Phrases", "Mean score", "Share right"], rows)


def features() -> None:
    import medkey
    from medkey import storage
    from medkey.training.tagging.helpers import agreement

    model = storage.open_model(storage.bundled("weighted-bilstm", "id"))
    tests = (("pos", "pos-csui-test"), ("pos", "pos-gsd-test"), ("entity", "chqa-dev"))
    files = {
        name: list(medkey.read(shared(f"data/indonesian/{name}.jsonl.gz"))) for _, name in tests
    }
    rows = ([feature, name, agreement(model, feature, files[name])] for feature, name in tests)
    print_table(["Feature", "File", "Accuracy, or F1 over words"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    split = parser.parse_args().split
    use_one_core()
    indonesian()
    english(split)
    robustness()
    calibration()
    features()


if __name__ == "__main__":
    main()
