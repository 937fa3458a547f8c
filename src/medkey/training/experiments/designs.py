"""The two experiments of Saputra and others (2018), for any records and methods."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from os import PathLike
from typing import NamedTuple, Unpack

from medkey.arguments import check_extra, one_or_many, whole_number
from medkey.errors import InputError, UsageError
from medkey.evaluation.sources import Sources
from medkey.methods import AUTO, TAGGERS, UNTRAINED
from medkey.training import learners
from medkey.training.course import Variant, teaches
from medkey.training.experiments.results import Contrast, Experiment, Spread, Spreads
from medkey.training.experiments.splits import Split, Splitter
from medkey.training.experiments.trials import Outcome, run_trials
from medkey.training.learners import ADAPTED, FROM_FEATURES
from medkey.training.progress import checked_progress
from medkey.training.request import Options, Prepared, Request
from medkey.training.resuming import work_folder
from medkey.training.tagging.workspace import fingerprint
from medkey.training.trained import Progress

EVERY_FEATURE = "all features"
_FIFTHS = 5
_MOST_SEEDS = 100


class _Plan(NamedTuple):
    design: str
    unit: str
    variants: Mapping[str, Variant]
    pairs: Iterable[tuple[str, str]]
    splits: Sequence[Split]


def cross_validate(
    documents: Sources,
    methods: str | Iterable[str] = AUTO,
    folds: int = 10,
    *,
    jobs: int = 1,
    work: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Experiment:
    """Test each method on each fold, having trained it on the others, and compare each pair.

    Args:
        methods: Their names. "rake" is only tested.
        jobs: How many processes share the folds. The scores do not depend on it.
        work, progress, options: As for `medkey.train`. The seed also deals the folds.

    Raises:
        UsageError: An argument is wrong.
        InputError: A file cannot be read, or too few records are of use.
    """
    folds, jobs = whole_number("folds", folds, 2), _checked_jobs(jobs)
    names = [each for each in one_or_many(methods) if isinstance(each, str)] if methods else []
    if not names:
        raise UsageError("cross-validation needs the names of the methods that it is to train")
    progress = checked_progress(progress)
    run = Request(list(dict.fromkeys(names)), options, scored=True).prepare(documents, progress)
    variants = {variant.method: variant for variant in run.variants}
    splits = Splitter(run.records).folds(folds, run.course.seed)
    plan = _Plan("cross-validation", "Fold", variants, combinations(variants, 2), splits)
    return _carry_out(plan, run, jobs, work, progress)


def ablate(
    documents: Sources,
    method: str = "lstm",
    seeds: int = 5,
    *,
    jobs: int = 1,
    work: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Experiment:
    """Train a tagger with all its features and without each one, and give the changes.

    The systems are "all features", "without embedding" and so on. Each seed draws its own 80/20
    split and starts its own networks. The other arguments are those of `cross_validate`.
    """
    seeds, jobs = whole_number("seeds", seeds, 1, _MOST_SEEDS), _checked_jobs(jobs)
    if method not in FROM_FEATURES:
        raise UsageError(
            f"{method} has no features to leave out: name one of {', '.join(FROM_FEATURES)}"
        )
    progress = checked_progress(progress)
    run = Request([method], options, scored=True).prepare(documents, progress)
    (whole,) = run.variants
    features = [
        name for name in run.course.trainer.blocks(run.records) if name not in whole.without
    ]
    if len(features) < 2:
        raise UsageError("an ablation needs at least two features: switch fewer off")
    others = {f"without {n}": whole._replace(without=(*whole.without, n)) for n in features}
    splitter, first = Splitter(run.records), run.course.seed
    splits = [splitter.folds(_FIFTHS, first + number)[-1] for number in range(seeds)]
    pairs = [(name, EVERY_FEATURE) for name in others]
    plan = _Plan("ablation", "Seed", {EVERY_FEATURE: whole} | others, pairs, splits)
    return _carry_out(plan, run, jobs, work, progress)


def _carry_out(
    plan: _Plan, run: Prepared, jobs: int, work: str | PathLike[str] | None, progress: Progress
) -> Experiment:
    methods = [variant.method for variant in run.variants]
    _check_sizes(plan.splits, methods)
    variants = list(plan.variants.values())
    tests = [fingerprint(split.test) for split in plan.splits]
    identity = ([*map(run.course.identity, methods)], variants, tests)
    with work_folder(work, identity, progress) as folder:
        course = replace(run.course, folder=folder, progress=progress)
        by_split = run_trials(course, variants, plan.splits, plan.unit, jobs)
    outcomes = dict(zip(plan.variants, zip(*by_split, strict=True), strict=True))
    systems = {name: _spreads(each) for name, each in outcomes.items()}
    return Experiment(
        design=plan.design,
        systems=systems,
        differences=tuple(
            Contrast(
                a, b, {metric: systems[a][metric] - systems[b][metric] for metric in systems[a]}
            )
            for a, b in plan.pairs
        ),
        splits=len(plan.splits),
        documents=len(run.records),
        tagged=any(m in TAGGERS for m in methods) or any(each.spans for each in run.records),
        records=run.counts,
        failed={name: sum(one.failed for one in each) for name, each in outcomes.items()},
        cautions=tuple(_cautions(run)),
        seed=course.seed,
    )


def _spreads(outcomes: Sequence[Outcome]) -> Spreads:
    """The scores that every split has: one may lack keywords that are present."""
    return {
        metric: Spread.of(outcome.means[metric] for outcome in outcomes)
        for metric in outcomes[0].means
        if all(metric in outcome.means for outcome in outcomes)
    }


def _cautions(run: Prepared) -> Iterable[str]:
    risk = "may have seen public corpora: if these records are from one, the scores are too high."
    for variant in run.variants:
        if variant.method in ADAPTED:
            yield f"On every fold {variant.method} starts from its bundled model, which {risk}"
    if given := run.course.material:
        own = {
            "embedding": given.unlabelled,
            "dictionary": given.dictionary,
            "pos": given.pos,
            "entity": given.entities or any(record.entities for record in run.records),
        }
        if lent := [
            n for n, has in own.items() if not has and n not in run.counts.missing_features
        ]:
            yield f"The bundled tagger lends features ({', '.join(lent)}), and it {risk}"


def _check_sizes(splits: Sequence[Split], methods: Sequence[str]) -> None:
    for method in set(methods).difference(UNTRAINED):
        least = learners.needs(method).minimum
        fewest = min(
            sum(bool(record.keyphrases) and teaches(record, method) for record in split.train)
            for split in splits
        )
        if fewest < least:
            raise InputError(
                f"training needs at least {least} records with keyphrases, and a split leaves"
                f" {method} only {fewest}: add more records"
            )


def _checked_jobs(jobs: object) -> int:
    if (count := whole_number("jobs", jobs)) > 1:
        check_extra("training with several jobs", "train", "joblib")
    return count
