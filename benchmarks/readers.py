"""Each reader's time against the extraction of the same records, and its memory.

python benchmarks/readers.py [FORMAT ...]

An export is a sample file's records repeated to about 1,000, and to ten times that. Articles are
the sample files, read once and ten times. Times are CPU times; memory is how far the peak of a
fresh process rises while it reads, after the reader has read the sample once. Articles take
milliseconds, so each of their times is the best of three processes.
"""

import gzip
import io
import json
import re
import sys
import tempfile
import time
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path

from common import document, in_fresh_process, load, print_table, progress, shared, use_one_core

RECORDS, ARTICLES, WARM_UP = 1000, 10, 500

EXPORTS = {
    "PubMed XML, gzipped": (
        "pubmed-xml/search-2019.xml",
        rb"(?s)<PubmedArticle>.*</PubmedArticle>",
    ),
    "MEDLINE": ("medline/pubmed-saved-as-ris.ris", rb"(?s).+"),
    "RIS": ("ris/scopus-gambling-harms.ris", rb"(?s).+"),
    "BibTeX": ("bibtex/wos-anopheles.bib", rb"(?s)@.+"),
    "Web of Science, plain": ("wos-plain/wos_plaintext.txt", rb"(?s)PT J.*\nER\n"),
    "Web of Science, tabs": ("wos-tab/wos_tab_delimited_win_utf8.txt", rb"(?s)(?<=\n).+"),
    "CSV, Scopus": ("scopus-csv/scopus-older-columns.csv", rb"(?s)(?<=\n).+"),
    "CSV, titles only": ("pubmed-csv/pubmed-bipolar.csv", rb"(?s)(?<=\n).+"),
}
"""A sample of each format, and a pattern for the part of it that holds the records."""

FILES = {
    "DOCX": "docx/zero-heat-flux-review.docx",
    "HTML": "html/*.html",
    "JATS XML": "pdf/*.xml",
    "PDF": "pdf/PMC45*.pdf",
}
FORMATS = (*EXPORTS, "XLSX", "JSON", "JSON Lines", "Markdown", *FILES)


def count(path: Path) -> int:
    import medkey

    return sum(1 for _ in medkey.read(path))


def workbook(copies: int) -> bytes:
    """The sample workbook with the rows below its header repeated."""
    out = io.BytesIO()
    with (
        zipfile.ZipFile(shared("data/files/xlsx/baseline.xlsx")) as source,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in source.namelist():
            data = source.read(name)
            if name.endswith("sheet1.xml"):
                rows = re.findall(rb"(?s)<row .*?</row>", data)
                numbered = (
                    re.sub(rb'(?<= r=")([A-Z]*)\d+', rb"\g<1>%d" % number, row)
                    for number, row in enumerate(rows[:2] + rows[2:] * copies, 1)
                )
                data = data.replace(b"".join(rows), b"".join(numbered))
            target.writestr(name, data)
    return out.getvalue()


def inputs(kind: str, scale: int, folder: Path) -> list[Path]:
    """The files to read, at `scale` times the usual size; for 0, the smallest there is."""
    if kind in FILES:
        return sorted(shared("data/files").glob(FILES[kind])) * max(scale, 1)
    if kind == "Markdown":
        paths = [folder / f"{number}.md" for number in range(ARTICLES)]
        text = "# {title}\n\n## Abstract\n\n{abstract}\n\n## Introduction\n\n{body}\n"
        for path, record in zip(paths, load("fulltext-dev"), strict=False):
            path.write_text(text.format(**record), encoding="utf-8")
        return paths * max(scale, 1)
    if kind == "XLSX":
        name, data = "export.xlsx", workbook(max(RECORDS // 100 * scale, 1))
    elif kind in EXPORTS:
        sample, pattern = EXPORTS[kind]
        source = shared(f"data/files/{sample}")
        copies = max(round(RECORDS / count(source)) * scale, 1)
        name = source.name
        data = re.sub(pattern, lambda m: (m[0] + b"\n") * copies, source.read_bytes(), count=1)
        if "gzip" in kind:
            name, data = name + ".gz", gzip.compress(data, 3)
    else:
        lines = list(map(json.dumps, load("abstracts-dev")[:RECORDS] * scale or [{"text": ""}]))
        name = "export.json"
        data = ("\n".join(lines) if kind == "JSON Lines" else f"[{','.join(lines)}]").encode()
    path = folder / f"{scale}-{name}"
    path.write_bytes(data)
    return [path]


def peak() -> float:
    """This process's peak resident memory in MB; unlike getrusage, not that of its parent."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def documents(paths: list[Path]) -> Iterator[object]:
    import medkey

    return (each for path in paths for each in medkey.read(path))


def reading(small: list[Path], paths: list[Path]) -> tuple[int, float, float]:
    """The number of records, the seconds and the growth of the memory."""
    warnings.simplefilter("ignore")
    count(small[0])
    before, start = peak(), time.process_time()
    records = sum(1 for _ in documents(paths))
    return records, time.process_time() - start, peak() - before


def extracting(paths: list[Path]) -> float:
    import medkey

    warnings.simplefilter("ignore")
    extractor, read = medkey.Extractor("article", "en"), list(documents(paths))
    list(extractor.extract_many(map(document, load("abstracts-dev")[-WARM_UP:])))
    start = time.process_time()
    failed = sum(result.error is not None for result in extractor.extract_many(read))
    if failed:
        sys.exit(f"{failed} records of {paths[0]} failed.")
    return time.process_time() - start


def main() -> None:
    use_one_core()
    warnings.simplefilter("ignore")
    rows = []
    for kind in sys.argv[1:] or FORMATS:
        progress(kind)
        with tempfile.TemporaryDirectory() as folder:
            small, usual, large = (inputs(kind, scale, Path(folder)) for scale in (0, 1, 10))
            steps = (reading, small, usual), (reading, small, large), (extracting, usual)
            runs = [
                [in_fresh_process(*step) for step in steps]
                for _ in range(3 if kind in FILES else 1)
            ]
        best = map(min, zip(*runs, strict=True))
        (records, seconds, memory), (_, seconds_large, memory_large), extraction = best
        times = (seconds, seconds_large, extraction, f"{seconds / extraction:.2f}")
        rows.append((kind, f"{records:,}", *times, f"{memory:.0f}", f"{memory_large:.0f}"))
    header = ("Read, s", "×10, s", "Extract, s", "Read ÷ extract", "Memory, MB", "×10, MB")
    print_table(("Format", "Records", *header), rows)


if __name__ == "__main__":
    main()
