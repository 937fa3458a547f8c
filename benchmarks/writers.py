"""Each writer's time against the extraction of the same records, and its memory.

python benchmarks/writers.py [FORMAT ...]

Each writer gets a set of records once and ten times, in a fresh process. Times are CPU times;
memory is how far the peak rises while it writes, after it has written one record.
"""

import sys
import tempfile
import time
import warnings
from itertools import chain, islice, repeat
from pathlib import Path

from common import in_fresh_process, print_table, progress, shared, use_one_core
from readers import peak

import medkey
from medkey.writers import FORMATS

RECORDS = {
    "Abstracts": ("data/articles/abstracts-dev.jsonl.gz", 1000),
    "Full texts": ("data/articles/fulltext-dev.jsonl.gz", 30),
    "RIS export": ("data/files/ris/scopus-gambling-harms.ris", 255),
    "Scopus CSV, 46 columns": ("data/files/scopus-csv/scopus-older-columns.csv", 58),
    "PubMed CSV, titles only": ("data/files/pubmed-csv/pubmed-bipolar.csv", 680),
}
PER_KEYPHRASE = ", per keyphrase"
WRITERS = (*FORMATS, f"csv{PER_KEYPHRASE}", f"xlsx{PER_KEYPHRASE}")


def extracting(path: Path, size: int) -> tuple[list[medkey.Result], float]:
    """The Results of the first records, and the seconds that they took with the model loaded."""
    documents = list(islice(medkey.read(path), size))
    extractor = medkey.Extractor("article", "en")
    extractor.extract(documents[0])
    start = time.process_time()
    return list(extractor.extract_many(documents)), time.process_time() - start


def writing(writer: str, results: list[medkey.Result]) -> list[tuple[float, float]]:
    """The seconds and the growth of the memory, at the usual size and at ten times it."""
    warnings.simplefilter("ignore")
    name = writer.removesuffix(PER_KEYPHRASE)
    measured = []
    with tempfile.TemporaryDirectory() as folder:
        for number, stream in enumerate((results[:1], results, chain(*repeat(results, 10)))):
            if number < 2:
                Path("/proc/self/clear_refs").write_text("5")  # the peak starts afresh
                before = peak()
            start = time.process_time()
            medkey.write(
                stream, Path(folder, str(number)), format=name, per_keyphrase=name != writer
            )
            measured.append((time.process_time() - start, peak() - before))
    return measured[1:]


def main() -> None:
    use_one_core()
    rows = []
    for kind, (path, size) in RECORDS.items():
        progress(kind)
        results, extraction = in_fresh_process(extracting, shared(path), size)
        for writer in sys.argv[1:] or WRITERS:
            (seconds, memory), (longer, larger) = in_fresh_process(writing, writer, results)
            times = (seconds, longer, extraction, f"{seconds / extraction:.2f}")
            rows.append((f"{kind} ({size:,})", writer, *times, f"{memory:.0f}", f"{larger:.0f}"))
    header = ("Write, s", "×10, s", "Extract, s", "Write ÷ extract", "Memory, MB", "×10, MB")
    print_table(("Records", "Format", *header), rows)


if __name__ == "__main__":
    main()
