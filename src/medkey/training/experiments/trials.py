"""Training and scoring every variant on every split. A finished trial is never repeated."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from medkey import storage
from medkey.evaluation import evaluate
from medkey.extractor import Extractor
from medkey.methods import UNTRAINED
from medkey.training.course import Course, Variant
from medkey.training.experiments.splits import Split
from medkey.training.learners import FROM_FEATURES
from medkey.training.tagging.workspace import fingerprint
from medkey.training.trained import Trained, quiet


class Outcome(NamedTuple):
    """One variant's scores on one split, and the number of documents on which it failed."""

    means: dict[str, float]
    failed: int


def run_trials(
    course: Course, variants: Sequence[Variant], splits: Sequence[Split], unit: str, jobs: int
) -> list[list[Outcome]]:
    """For each split, each variant's Outcome. `unit` is what the progress calls a split."""
    stages = [f"{unit} {number} of {len(splits)}" for number in range(1, len(splits) + 1)]
    outcomes: list[list[Outcome]] = []
    if jobs == 1:
        for stage, split in zip(stages, splits, strict=True):
            outcomes.append(_on_split(course, variants, split, stage))
        return outcomes
    # One trial first makes the steps that all splits share, which no two workers may write at once.
    if first := next((each for each in variants if each.method in FROM_FEATURES), None):
        _trial(course, first, splits[0])
    from joblib import Parallel, delayed

    tasks = (delayed(_on_split)(replace(course, progress=quiet), variants, each) for each in splits)
    with closing(Parallel(min(jobs, len(splits)), return_as="generator")(tasks)) as finished:
        for stage in stages:
            course.progress(stage, 0, len(variants))
            outcomes.append(next(finished))
            course.progress(stage, len(variants), len(variants))
    return outcomes


def _on_split(
    course: Course, variants: Sequence[Variant], split: Split, stage: str = ""
) -> list[Outcome]:
    outcomes = []
    course.progress(stage, 0, len(variants))
    for variant in variants:
        outcomes.append(_trial(course, variant, split))
        course.progress(stage, len(outcomes), len(variants))
    return outcomes


def _trial(course: Course, variant: Variant, split: Split) -> Outcome:
    method, language = variant.method, course.language

    def score() -> Trained:
        with TemporaryDirectory() as folder:
            if method not in UNTRAINED:
                trained = course.learn(split.train, variant, split.seed)
                storage.save_model(Path(folder), method, trained.parameters, trained.data, "")
            extractor = Extractor(method, language, model=None if method in UNTRAINED else folder)
            (system,) = evaluate(split.test, extractor, language=language).systems
        means = {name: estimate.mean for name, estimate in system.scores.items()}
        return Trained({"outcome": Outcome(means, system.failed)}, {}, "")

    sides = [
        (fingerprint(side), [(record.title, record.keyphrases) for record in side])
        for side in (split.train, split.test)
    ]
    inputs = (course.identity(method), variant, sides, split.seed)
    kept = course.workspace.keep("scores", inputs, score).parameters["outcome"]
    assert isinstance(kept, Sequence)
    return Outcome(*kept)
