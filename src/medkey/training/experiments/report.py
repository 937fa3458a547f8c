"""An experiment in words and tables."""

from medkey.evaluation.metrics import CUTOFFS, POOLED, metric_name
from medkey.evaluation.report import align, counted, heading
from medkey.training.experiments.results import Experiment, Spread

_AT_K = tuple(metric_name("all", "F1", cutoff) for cutoff in CUTOFFS)


def format_experiment(experiment: Experiment) -> str:
    """The means and standard deviations, and the paired differences, as plain text."""
    if experiment.design == "ablation":
        return _ablation(experiment)
    metrics = POOLED if experiment.tagged else (*_AT_K, "set.F1")
    rows = [["Method", *map(heading, metrics)]]
    for name, scores in experiment.systems.items():
        rows.append([name, *(_cell(scores[metric]) for metric in metrics)])
    title = f"{experiment.splits} folds of {counted(experiment.documents, 'record')}"
    text = f"{title}: mean ± standard deviation\n{align(rows)}"
    if not experiment.differences:
        return text
    metrics = tuple(metric for metric in metrics if ".F1" in metric)
    rows = [["Methods", *map(heading, metrics)]]
    for pair in experiment.differences:
        gains = (pair.scores[metric] for metric in metrics)
        cells = (f"{_cell(gain, '+')} ({gain.positive}/{experiment.splits})" for gain in gains)
        rows.append([f"{pair.first} - {pair.second}", *cells])
    title = "Paired differences: mean ± standard deviation (folds that the first method wins)"
    return f"{text}\n\n{title}\n{align(rows)}"


def notes(experiment: Experiment) -> list[str]:
    """One line for each thing that was left out or scored as zero, or that weakens the scores."""
    failures = (
        f"{name}: failed on {counted(number, 'document')}, scored as zero."
        for name, number in experiment.failed.items()
        if number
    )
    records = experiment.records
    return [*records.errors, *records.notes(), *failures, *experiment.cautions]


def _ablation(experiment: Experiment) -> str:
    whole = experiment.differences[0].second
    rows = [["System", *map(heading, POOLED)]]
    rows.append([whole, *(_cell(experiment[whole][metric], " ") for metric in POOLED)])
    for pair in experiment.differences:
        rows.append([pair.first, *(_cell(pair.scores[metric], "+") for metric in POOLED)])
    splits, records = counted(experiment.splits, "split"), counted(experiment.documents, "record")
    title = f"Scores, and their change without each feature, on {splits} (80/20) of {records}"
    return f"{title}: mean ± standard deviation\n{align(rows)}"


def _cell(spread: Spread, sign: str = "") -> str:
    mean = f"{spread.mean:{sign}.3f}"
    return f"{mean} ± {spread.sd:.3f}" if len(spread.values) > 1 else mean
