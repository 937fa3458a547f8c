"""`medkey.train`: from a user's records to a model folder."""

from collections.abc import Iterable
from os import PathLike, fspath
from pathlib import Path

from medkey import storage
from medkey.errors import MedkeyError, UsageError
from medkey.evaluation.report import counted
from medkey.evaluation.runner import Source
from medkey.methods import DEFAULT
from medkey.ranking.glossary import Phrases
from medkey.training import cards
from medkey.training.learners import learner
from medkey.training.records import RecordCounts, collect
from medkey.training.trained import Progress, quiet

_UNSCORED = """\
Not measured. Score it on records that it was not trained on:

```console
medkey evaluate FILE... --model DIR --method {method}
```"""


def train(
    documents: Source | Iterable[Source],
    method: str = DEFAULT,
    *,
    to: str | PathLike[str],
    seed: int = 0,
    glossary: Phrases | None = None,
    progress: Progress | None = None,
) -> RecordCounts:
    """Learn a model for ``Extractor(model=to)``, and say how many records were used and left out.

    Args:
        documents: Files, folders or Documents. They need `keyphrases`, except for "kpminer" and
            for "hybrid" with a `glossary`.
        to: A new or empty folder, or one with a model, which stays whole until it is replaced.
        seed: The same records and seed give the same files.
        glossary: For "hybrid": phrases, or a file with one a line, in place of the keywords.
        progress: Called with a stage's name, the steps done, and their total (0 if unknown).

    Raises:
        UsageError: An argument is wrong.
        InputError: A file cannot be read, or too few records are of use.
    """
    if not isinstance(to, str | PathLike) or not fspath(to):
        raise UsageError("to must be the path of a folder for the model")
    if not (progress is None or callable(progress)):
        raise UsageError("progress must be a function of (stage, done, total), or None")
    folder, progress = Path(to), progress or quiet
    learn, keywords, minimum, distinct = learner(method, seed, glossary)
    storage.check_destination(folder)
    usable, records = collect(documents, keywords, minimum, progress, distinct=distinct)
    trained = learn(usable, progress)

    command = f"medkey train FILE... --method {method} --to DIR --seed {seed}"
    if glossary is not None:
        command += " --glossary FILE"
    data, scores = _data(method, records), _UNSCORED.format(method=method)
    try:
        cards.save(folder, method, trained, data=data, command=command, scores=scores)
    except OSError as error:
        raise MedkeyError(f"cannot write {folder}: {str(error.strerror).lower()}") from None
    return records


def _data(method: str, records: RecordCounts) -> str:
    lines = [f"Trained on {counted(records.used, 'record')}, whose owners' terms apply."]
    lines += [f"Left out {kind}." for kind in records.left_out()]
    if method == "article":
        lines.append("It starts from the bundled model, whose card names that model's data.")
    return "\n".join(lines)
