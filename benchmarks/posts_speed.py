"""The taggers' speed beside YAKE's, on one core, and how it grows with the length of a post.

python benchmarks/posts_speed.py [--posts 1000] [--rounds 3]

Each tool runs in a new process, so no cache knows the posts; the tools take turns, and the best
round counts. The time is that of the processor, after a warm-up on other posts.
"""

import argparse
import resource
import time
from collections.abc import Callable, Sequence

from common import in_fresh_process, print_table, sample, scorer, shared, use_one_core
from peers import make_yake

_WARM_UP = 20
_FOLDERS = {"id": "indonesian", "en": "english"}
_ONE_BY_ONE = ", one call each"


def posts(language: str, size: int) -> list[str]:
    records = scorer().read(str(shared(f"data/{_FOLDERS[language]}/posts.jsonl.gz")))
    return [scorer().full_text(record) for record in sample(records, size)]


def tool(name: str, language: str) -> Callable[[Sequence[str]], object]:
    if name == "YAKE":
        extract = make_yake(10, language, n=2)
    elif name == "yake-rust":
        from yake_rust import Yake

        rust = Yake(language=language, ngrams=2)
        return lambda texts: [rust.get_n_best(text, n=10) for text in texts]
    else:
        import medkey

        method = name.removesuffix(_ONE_BY_ONE)
        extractor = medkey.Extractor(method, "auto" if method == "auto" else language)
        if method == name:
            return lambda texts: list(extractor.extract_many(texts))
        extract = extractor.extract
    return lambda texts: list(map(extract, texts))


def seconds(name: str, language: str, warm_up: list[str], texts: list[str]) -> tuple[float, float]:
    """The time that the texts take, and how far they raise the peak memory, in MB."""
    run = tool(name, language)
    run(warm_up)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    start = time.process_time()
    run(texts)
    taken = time.process_time() - start
    return taken, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024


def rates(language: str, names: Sequence[str], size: int, rounds: int) -> None:
    texts = posts(language, size + _WARM_UP)
    best = dict.fromkeys((*names, "YAKE", "yake-rust"), 0.0)
    for _ in range(rounds):
        for name in best:
            taken, _ = in_fresh_process(seconds, name, language, texts[size:], texts[:size])
            best[name] = max(best[name], size / taken)
    rows = (
        [name, f"{rate:,.0f}", *(f"{rate / best[peer]:.1f}×" for peer in ("YAKE", "yake-rust"))]
        for name, rate in best.items()
    )
    words = sum(len(text.split()) for text in texts[:size]) / size
    print_table([f"{language}, {words:.0f} words a post", "Posts/s", "YAKE", "yake-rust"], rows)


def growth() -> None:
    texts = posts("id", 3000)
    words, rows = " ".join(texts[_WARM_UP:]).split(), []
    for method in ("post", "weighted-bilstm", "stacked-bilstm-crf"):
        rows.append([method])
        for size in (10_000, 100_000):
            long = [" ".join(words[:size])]
            taken, memory = in_fresh_process(seconds, method, "id", texts[:_WARM_UP], long)
            rows[-1].append(f"{taken:.2f} s, {memory:.0f} MB")
    print_table(["One post of", "10,000 words", "100,000 words"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    use_one_core()
    from medkey.methods import TAGGERS

    rates("id", ["auto", *TAGGERS, f"post{_ONE_BY_ONE}"], options.posts, options.rounds)
    rates("en", ["auto", "post", f"post{_ONE_BY_ONE}"], options.posts, options.rounds)
    growth()


if __name__ == "__main__":
    main()
