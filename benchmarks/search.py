"""Search: accuracy beside bm25s, scored by ir-measures, and the cost of indexing and searching.

python benchmarks/search.py english      both English sets, with the settings cross-validated
python benchmarks/search.py indonesian   a post's body from its title
python benchmarks/search.py indexing     CPU time against extraction alone, and peak memory
python benchmarks/search.py searching    a search of ten times the LiveQA corpus's titles
"""

import argparse
import gzip
import json
import random
import resource
import tempfile
import time
from collections import deque
from dataclasses import replace
from itertools import islice, product
from statistics import mean, median

from common import SEED, in_fresh_process, print_table, progress, shared, use_one_core

import medkey
from medkey import Document

FOLDS = 5
GRID = {"emphasis": (0.025, 0.035, 0.05), "synonym": (0.6, 0.8), "stop_word": (0, 0.4)}
LIVEQA, PAIRS = "liveqa-medquad", "question-pairs"
COLLECTIONS = {  # a file, and the step between the records that are timed
    "LiveQA corpus": (f"english/retrieval/{LIVEQA}/corpus", 4),
    "English posts": ("english/posts", 20),
    "Indonesian posts": ("indonesian/posts", 4),
    "Abstracts": ("articles/abstracts-dev", 1),
}


def records(relative):
    with gzip.open(shared(f"data/{relative}.jsonl.gz"), "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def retrieval(name, part, field="text"):
    """A set's corpus or queries, by id."""
    return {each["_id"]: each[field] for each in records(f"english/retrieval/{name}/{part}")}


def judgments(name):
    """Those of the queries that have a relevant document."""
    qrels = {}
    for line in shared(f"data/english/retrieval/{name}/qrels.tsv").read_text().splitlines()[1:]:
        query, document, grade = line.split("\t")
        qrels.setdefault(query, {})[document] = int(grade)
    return {query: grades for query, grades in qrels.items() if any(grades.values())}


def documents(texts):
    return (Document(id=name, body=text) for name, text in texts.items())


def ndcg(qrels, run):
    """Each judged query's nDCG@10; zero if it has no hits."""
    import ir_measures

    scored = ir_measures.iter_calc([ir_measures.nDCG @ 10], qrels, run)
    return dict.fromkeys(qrels, 0.0) | {each.query_id: each.value for each in scored}


def plain_bm25(texts, queries, language, stop_words):
    import bm25s
    import Stemmer

    options = {"stopwords": stop_words, "stemmer": Stemmer.Stemmer(language)}
    quiet = {"show_progress": False}
    model, names = bm25s.BM25(), list(texts)
    model.index(bm25s.tokenize(list(texts.values()), **options, **quiet), **quiet)
    asked = bm25s.tokenize(list(queries.values()), **options, **quiet)
    return {
        query: {names[at]: float(score) for at, score in zip(found, scores, strict=True)}
        for query, found, scores in zip(queries, *model.retrieve(asked, k=10, **quiet), strict=True)
    }


def scores(hits):
    return {hit.id: hit.score for hit in hits}


def english(scratch):
    from medkey.search.question import understand
    from medkey.search.weights import Settings

    grid = [Settings(**dict(zip(GRID, each, strict=True))) for each in product(*GRID.values())]
    plain, scored, fold = {}, {}, {}
    for name, field in ((LIVEQA, "title"), (PAIRS, "text")):
        progress(name)
        texts, queries = retrieval(name, "corpus", field), retrieval(name, "queries")
        qrels = judgments(name)
        plain[name] = ndcg(qrels, plain_bm25(texts, queries, "english", "en"))
        archive = medkey.Archive(f"{scratch}/{name}")
        archive.add(documents(texts))
        questions = {query: understand(text) for query, text in queries.items()}
        for settings in grid:
            run = {query: scores(archive.rank(q, 10, settings)) for query, q in questions.items()}
            scored[name, settings] = ndcg(qrels, run)
        shuffled = random.Random(SEED).sample(sorted(qrels), len(qrels))
        fold[name] = {query: at % FOLDS for at, query in enumerate(shuffled)}

    def best(held_out):
        """The settings that close most of the two gaps from bm25s to 1, on the other folds."""
        kept = {name: [q for q, at in own.items() if at != held_out] for name, own in fold.items()}

        def lack(values, name):
            return 1 - mean(map(values.get, kept[name]))

        return min(grid, key=lambda s: sum(lack(scored[n, s], n) / lack(plain[n], n) for n in kept))

    chosen = [best(at) for at in range(FOLDS)]
    rows = [
        [
            name,
            mean(plain[name].values()),
            mean(scored[name, chosen[at]][query] for query, at in fold[name].items()),
            mean(scored[name, Settings()].values()),
        ]
        for name in fold
    ]
    print_table(["nDCG@10", "bm25s", "medkey, cross-validated", "medkey, its defaults"], rows)
    print_table(
        [*GRID, *fold, "chosen in folds"],
        [[*s, *(mean(scored[n, s].values()) for n in fold), chosen.count(s)] for s in grid],
    )
    print(f"Best on all queries: {best(None)}\nThe defaults: {Settings()}")


def indonesian(scratch):
    posts = [p for p in records("indonesian/posts") if p["title"].strip() and p["text"].strip()]
    texts, queries = ({post["id"]: post[field] for post in posts} for field in ("text", "title"))
    qrels = {name: {name: 1} for name in queries}
    with gzip.open(shared("data/indonesian/lists/stopwords.tsv.gz"), "rt") as lines:
        stop_words = lines.read().split()[1:]
    archive = medkey.Archive(f"{scratch}/posts")
    archive.add_results(medkey.extract_many(documents(texts)))
    runs = {
        "bm25s": plain_bm25(texts, queries, "indonesian", []),
        "bm25s with stop words removed": plain_bm25(texts, queries, "indonesian", stop_words),
        "medkey": {name: scores(archive.search(text)) for name, text in queries.items()},
    }
    rows = [[system, mean(ndcg(qrels, run).values())] for system, run in runs.items()]
    print_table([f"{len(posts):,} posts", "nDCG@10"], rows)


def collection(name, step):
    """Every `step`th record of a collection, lazily. The others are not parsed."""
    path = shared(f"data/{COLLECTIONS[name][0]}.jsonl.gz")
    with gzip.open(path) as lines, tempfile.NamedTemporaryFile(suffix=".jsonl") as sample:
        sample.writelines(islice(lines, 0, None, step))
        sample.flush()
        yield from medkey.read(sample.name)


def cpu_seconds(function, *arguments):
    """Of all threads, tantivy's included."""
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def extraction_or_indexing(name, folder, indexed):
    """In a fresh process whose models are loaded. Neither is charged for reading the file."""
    sample = list(collection(name, COLLECTIONS[name][1]))
    medkey.Archive(f"{folder}-warm").add_results(medkey.extract_many(sample[::100]))
    results = medkey.extract_many(sample)
    if not indexed:
        return cpu_seconds(deque, results, 0)
    return cpu_seconds(medkey.Archive(folder).add_results, results)


def copies(results, count):
    """Records that were extracted once, under new ids."""
    for copy, result in product(range(count), results):
        yield replace(result, document=replace(result.document, id=f"{result.id}/{copy}"))


def peak_megabytes(count, folder):
    results = list(medkey.extract_many(islice(collection("English posts", 50), 500)))
    medkey.Archive(folder).add_results(copies(results, count))
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def indexing(scratch):
    rows = []
    for name in COLLECTIONS:
        alone = in_fresh_process(extraction_or_indexing, name, f"{scratch}/{name}", False)
        whole = in_fresh_process(extraction_or_indexing, name, f"{scratch}/{name}", True)
        count = len(medkey.Archive(f"{scratch}/{name}"))
        rows.append([name, f"{count:,}", f"{alone:.1f}", f"{whole:.1f}", f"{whole / alone:.2f}"])
    print_table(["Collection", "Records", "Extraction, s", "Indexing, s", "Ratio"], rows)
    peaks = [
        [f"{500 * count:,}", in_fresh_process(peak_megabytes, count, f"{scratch}/{count}")]
        for count in (20, 80)
    ]
    print_table(["Posts", "Peak memory, MB"], peaks)


def searching(scratch):
    archive = medkey.Archive(f"{scratch}/tenfold")
    titles = documents(retrieval(LIVEQA, "corpus", "title"))
    archive.add_results(copies(medkey.extract_many(titles), 10))

    def search(question):
        return [hit.to_dict() for hit in archive.search(question)]

    questions = list(retrieval(LIVEQA, "queries").values())
    search(questions[-1])
    medkey.extract(questions[-1])
    alone, whole = zip(
        *[(cpu_seconds(medkey.extract, q), cpu_seconds(search, q)) for q in questions], strict=True
    )
    rows = [
        [name, f"{1e3 * of(alone):.1f}", f"{1e3 * of(whole):.1f}", f"{of(whole) / of(alone):.1f}"]
        for name, of in (("Mean", mean), ("Median", median))
    ]
    print_table([f"{len(archive):,} records", "Extraction, ms", "Search, ms", "Ratio"], rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (english, indonesian, indexing, searching)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", nargs="+", choices=parts)
    wanted = parser.parse_args().parts
    use_one_core()
    for part in wanted:
        with tempfile.TemporaryDirectory() as folder:
            parts[part](folder)
