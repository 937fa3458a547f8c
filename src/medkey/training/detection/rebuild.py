"""Rebuild the bundled detector.

python -m medkey.training.detection.rebuild DATA_FOLDER WORDFREQ_WHEEL
"""

import argparse
import sys
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from medkey import storage
from medkey.detection.detector import FOLDER
from medkey.errors import MedkeyError, UsageError
from medkey.training.detection import kinds, leans, sources
from medkey.training.progress import shown_progress
from medkey.training.trained import Progress, quiet

_STAGES = 4
_CARD = """\
# The detector behind `auto`

It tells English from Indonesian and from unsupported languages, and an article from a post. It
holds weights for {words:,} common words, the hashes and leans of {records:,} words and pairs of
words, and weights for character n-grams.

## Data

| Source | Licence |
| --- | --- |
| Word frequencies: wordfreq 3.1.1, by Robyn Speer; `NOTICE` names its sources | CC BY-SA 4.0 |
| English articles: `abstracts-train` and part of `fulltext-train` | See the card of `article-en` |
| English case reports and notes: `ner-maccrobat`, `negation` | Not stated |
| English posts: half of `posts`, `ner-askdocs-train` | Not stated |
| English questions: `questions-medication`, the three site-tag sets | Not stated |
| `questions-meqsum` (Ben Abacha and Demner-Fushman, 2019) | CC BY 4.0 |
| Indonesian: the even-numbered `abstracts` | MIT |
| Indonesian: `health-articles`, `posts`, `chqa-train` | Not stated |
| MeSH 2024, not the current one; courtesy of the U.S. National Library of Medicine | Free reuse |
| The Disease Ontology, and the names of the DrugBank Vocabulary | CC0 |
| Drugs' names from MedlinePlus, collected by Fast Data Science | MIT; not stated for the names |

Near-copies of held-out posts and questions were left out. The files of this folder may be used
under CC BY-SA 4.0.

## Command

```console
python -m medkey.training.detection.rebuild DATA_FOLDER WORDFREQ_WHEEL
```

## Scores

See `docs/methods/auto.md`.
"""


def rebuild(data: Path, wordfreq: Path, progress: Progress = quiet, to: Path = FOLDER) -> None:
    """Write the detector's model.

    Args:
        data: The folder that holds `articles`, `english`, `indonesian` and `vocabularies`.
        wordfreq: The wheel from ``pip download --no-deps wordfreq==3.1.1``.
    """
    if not wordfreq.is_file():
        raise UsageError("auto needs the wheel from `pip download --no-deps wordfreq==3.1.1`")
    storage.check_destination(to)
    progress("Learning to detect", 0, _STAGES)
    languages = sources.english(data), sources.indonesian(data)
    english, indonesian = (
        [list(map(sys.intern, leans.words_of(each.text))) for each in chain.from_iterable(texts)]
        for texts in languages
    )
    terms = [leans.words_of(term) for term in sources.medical_terms(data)]
    progress("Learning to detect", 1, _STAGES)
    used = leans.usage(english, indonesian, terms, wordfreq)
    known = leans.leans(used)
    progress("Learning to detect", 2, _STAGES)
    grams = leans.gram_weights(known)
    records = leans.records(known, leans.english_pairs(english, terms, known, used), grams, used)
    progress("Learning to detect", 3, _STAGES)
    entries, biases = kinds.learn(*languages, known, used)
    arrays: dict[str, NDArray[Any]] = {
        "words": np.frombuffer(b" ".join(entries), np.uint8),
        "entries": np.array(list(entries.values()), np.int64),
        "leans": records,
        "grams": grams,
    }
    card = _CARD.format(words=len(entries), records=len(records))
    storage.save_model(to, "auto", {"biases": biases}, arrays, card)
    progress("Learning to detect", _STAGES, _STAGES)


def main() -> None:
    """Run the command."""
    parser = argparse.ArgumentParser("python -m medkey.training.detection.rebuild")
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("wordfreq", type=Path, metavar="WORDFREQ_WHEEL")
    options = parser.parse_args()
    try:
        with shown_progress() as progress:
            rebuild(options.data, options.wordfreq, progress)
    except MedkeyError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
