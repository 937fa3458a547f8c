"""`medkey.train`: from a user's records to a model folder."""

from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Unpack

from medkey import storage
from medkey.errors import MedkeyError, UsageError
from medkey.evaluation.report import counted
from medkey.evaluation.sources import Sources
from medkey.methods import AUTO
from medkey.training import cards
from medkey.training.learners import ADAPTED, FROM_FEATURES
from medkey.training.progress import checked_progress
from medkey.training.records import RecordCounts
from medkey.training.request import Options, Prepared, Request
from medkey.training.resuming import work_folder
from medkey.training.tagging.workspace import fingerprint
from medkey.training.trained import Progress, Trained

_UNSCORED = """\
Not measured. Score it on records that it was not trained on:

```console
medkey evaluate FILE... --model DIR --method {method}
```"""
_FILES = ("glossary", "unlabelled", "dictionary", "pos", "entities")


def train(
    documents: Sources,
    method: str = AUTO,
    *,
    to: str | PathLike[str],
    work: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> RecordCounts:
    """Learn a model for ``Extractor(model=to)``, and say how many records were used and left out.

    Args:
        documents: Files, folders or Documents. They need `keyphrases` or `spans`, except for
            "kpminer" and for "hybrid" with a `glossary`.
        method: "auto" is "post" for posts and "article" for articles.
        to: A new or empty folder, or one with a model, which stays whole until it is replaced.
        work: Where the paper's taggers keep their finished steps, to be reused by a later call.
            By default they are kept in the user's cache, until the model is written.
        progress: Called with a stage's name, the steps done, and their total (0 if unknown).
        options: See `medkey.training.request.Options`.

    Raises:
        UsageError: An argument is wrong.
        InputError: A file cannot be read, or too few records are of use.
    """
    if not isinstance(to, str | PathLike) or not fspath(to):
        raise UsageError("to must be the path of a folder for the model")
    folder, progress = Path(to), checked_progress(progress)
    request = Request([method], options)
    storage.check_destination(folder)
    if work is not None and method not in FROM_FEATURES:
        raise UsageError(f"{method} is trained in one step, so it has no work to keep")
    if isinstance(work, str | PathLike) and Path(work).resolve().is_relative_to(folder.resolve()):
        raise UsageError("the work needs a folder outside that of the model")
    run = request.prepare(documents, progress)
    course, (variant,), records, counts = run
    counts.method = variant.method
    course = replace(course, progress=progress)
    if method not in FROM_FEATURES:
        trained = course.learn(records, variant, course.seed)
        _save(folder, trained, run, options)
        return replace(counts, helped=trained.helped)
    with work_folder(
        work, (course.identity(method), variant, fingerprint(records)), progress
    ) as at:
        _save(folder, replace(course, folder=at).learn(records, variant, course.seed), run, options)
    return counts


def _save(folder: Path, trained: Trained, run: Prepared, options: Options) -> None:
    method, labels, without = run.variants[0]
    words = [f"medkey train FILE... --method {method} --to DIR"]
    words.append(f"--language {run.course.language} --seed {run.course.seed}")
    words += [f"--labels {labels}"] if labels else []
    words += [f"--without {name}" for name in without]
    words += [f"--{name} FILE" for name in _FILES if options.get(name) is not None]
    lines = [f"Trained on {counted(run.counts.used, 'record')}, whose owners' terms apply."]
    lines += run.counts.notes()
    if method in ADAPTED:
        lines.append("It starts from the bundled model, whose card names that model's data.")
    elif method in FROM_FEATURES:
        lines.append(
            "Its features learned from the files that the command names, whose terms apply too, and"
            " otherwise from the bundled tagger, whose card names that model's data."
        )
    data, scores = "\n".join(lines), _UNSCORED.format(method=method)
    try:
        cards.save(folder, method, trained, data=data, command=" ".join(words), scores=scores)
    except OSError as error:
        raise MedkeyError(f"cannot write {folder}: {str(error.strerror).lower()}") from None
