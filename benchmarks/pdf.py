"""Keyphrases from PDFs against those from the same articles' JATS XML, and the reader's speed.

python benchmarks/pdf.py
"""

import json
import re
import time
from collections import Counter
from statistics import fmean

from common import print_table, score, scorer, shared, use_one_core

ROUNDS = 3


def word_scores(printed: str, marked: str) -> tuple[float, float]:
    """The precision and recall of a PDF's words against the JATS text's."""
    ours, theirs = (Counter(re.findall(r"[^\W\d]+", text.lower())) for text in (printed, marked))
    both = (ours & theirs).total()
    return both / max(ours.total(), 1), both / max(theirs.total(), 1)


def main() -> None:
    use_one_core()
    import pypdfium2

    import medkey

    folder = shared("data/files/pdf")
    entries = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    pages = sum(len(pypdfium2.PdfDocument(folder / entry["pdf"])) for entry in entries)
    seconds = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        pdfs = [next(iter(medkey.read(folder / entry["pdf"]))) for entry in entries]
        seconds.append(time.perf_counter() - start)
    jats = [next(iter(medkey.read(folder / entry["jats"]))) for entry in entries]

    rows = []
    for part in ("title", "abstract", "body"):
        pairs = [(getattr(a, part), getattr(b, part)) for a, b in zip(pdfs, jats, strict=True)]
        scores = [word_scores(printed, marked) for printed, marked in pairs if len(marked) > 30]
        rows.append([part, *map(fmean, zip(*scores, strict=True))])
    print_table(["Words of the PDF against JATS", "Precision", "Recall"], rows)

    from_pdf, from_jats = (
        [
            [phrase.text for phrase in medkey.extract(document, method="article")]
            for document in documents
        ]
        for documents in (pdfs, jats)
    )
    labelled = [index for index, entry in enumerate(entries) if entry["keyphrases"]]
    gold = [
        {"id": jats[i].id, "text": jats[i].text, "keyphrases": entries[i]["keyphrases"]}
        for i in labelled
    ]
    pdf_f1, jats_f1 = (
        score(gold, (phrases[i] for i in labelled))["all.F1@5"] for phrases in (from_pdf, from_jats)
    )
    in_both = fmean(
        len(set(scorer().keys(a, "en")[:5]) & set(scorer().keys(b, "en")[:5]))
        for a, b in zip(from_pdf, from_jats, strict=True)
    )
    print_table(
        ["Measure", "Value"],
        [
            [f"all.F1@5 from PDF ({len(gold)} articles with keywords)", pdf_f1],
            ["all.F1@5 from JATS", jats_f1],
            ["PDF less JATS (bar: within 0.04)", pdf_f1 - jats_f1],
            [f"Phrases in both top fives ({len(entries)} articles)", f"{in_both:.1f}"],
            [f"Pages read a second ({pages} pages, one core)", round(pages / min(seconds))],
        ],
    )


if __name__ == "__main__":
    main()
