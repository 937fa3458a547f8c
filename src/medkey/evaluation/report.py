"""An evaluation in words and tables."""

from collections.abc import Sequence
from typing import NamedTuple

from medkey.evaluation.bootstrap import CONFIDENCE
from medkey.evaluation.metrics import (
    CUTOFFS,
    MATCHES,
    MEASURES,
    NEAR_HITS,
    POOLED,
    SCOPES,
    WHOLE,
    metric_name,
)
from medkey.evaluation.results import Estimate, Evaluation

SCOPE_TITLES = {
    "all": "All keywords",
    "present": "Keywords present in the text",
    WHOLE: "Whole lists",
}
FEW_DOCUMENTS = 30
_DIFFERENCES = (
    f"Differences in F1, with {CONFIDENCE:.0%} paired bootstrap intervals (* excludes zero)"
)


def counted(number: int, noun: str) -> str:
    """Such as ``1 record`` and ``1,200 records``."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Panel(NamedTuple):
    """Scores that are shown together: a title, and the F1 metrics by label."""

    title: str
    metrics: dict[str, str]


def scope_title(evaluation: Evaluation, scope: str) -> str:
    """Which keywords a scope counts, and in how many documents."""
    return f"{SCOPE_TITLES[scope]} ({counted(evaluation.documents[scope], 'document')})"


def scored_scopes(evaluation: Evaluation) -> list[str]:
    """The scopes of the scores at k that have documents."""
    return list(filter(evaluation.documents.get, SCOPES))


def panels(evaluation: Evaluation) -> list[Panel]:
    """The scores that matter most: those of whole lists for taggers, and those at k otherwise."""
    if evaluation.tagged:
        metrics = {f"{label} match": f"{match}.F1" for match, label in MATCHES.items()}
        return [Panel(scope_title(evaluation, WHOLE), metrics)]
    return [
        Panel(scope_title(evaluation, s), {f"Top {k}": metric_name(s, "F1", k) for k in CUTOFFS})
        for s in scored_scopes(evaluation)
    ]


def format_tables(evaluation: Evaluation) -> str:
    """The scores that matter most and the differences in F1, as plain text."""
    if evaluation.tagged:
        tables = [_list_table(evaluation), _list_difference_table(evaluation)]
    else:
        tables = [_score_table(evaluation, scope) for scope in scored_scopes(evaluation)]
        tables += [_difference_table(evaluation), _list_table(evaluation)]
    return "\n\n".join(filter(None, tables))


def heading(metric: str) -> str:
    """A column's heading, such as ``Exact P`` for ``set.P``."""
    scope, measure = metric.split(".")
    return f"{MATCHES.get(scope, scope.capitalize())} {measure}"


def notes(evaluation: Evaluation) -> list[str]:
    """One line for each thing that was left out or scored as zero, or that weakens the scores."""
    lines = list(evaluation.errors)
    if number := evaluation.unreadable:
        lines.append(f"Left out {counted(number, 'record')} that could not be read.")
    if number := evaluation.without_keywords:
        lines.append(f"Left out {counted(number, 'record')} without keywords.")
    if number := evaluation.without_text:
        lines.append(f"Every method scores zero on {counted(number, 'record')} without text.")
    for system in evaluation.systems:
        if number := system.failed:
            lines.append(f"{system.name}: failed on {counted(number, 'document')}, scored as zero.")
        if number := system.without_prediction:
            lines.append(
                f"{system.name}: no prediction for {counted(number, 'document')}, scored as zero."
            )
        if number := system.unmatched_predictions:
            lines.append(
                f"{system.name}: left out {counted(number, 'prediction')} whose id no record has; "
                "check that it was made from these files."
            )
    if not evaluation.documents["present"]:
        lines.append(
            "No keyword occurs in its document's text, so there are no 'present' scores; check that"
            " the records have text, and that their keywords are a list."
        )
    if evaluation.differences and evaluation.documents["all"] < FEW_DOCUMENTS:
        lines.append(f"With fewer than {FEW_DOCUMENTS} documents the intervals are too narrow.")
    return lines


def _score_table(evaluation: Evaluation, scope: str) -> str:
    rows = [["Top", "System", "Keys", "Precision", "Recall", "F1"]]
    for cutoff in CUTOFFS:
        for place, system in enumerate(evaluation.systems):
            scores = (system.scores[metric_name(scope, measure, cutoff)] for measure in MEASURES)
            cells = [f"{score.mean:.3f} ± {score.sd:.3f}" for score in scores]
            rows.append(["" if place else str(cutoff), system.name, *cells])
    return f"{scope_title(evaluation, scope)}: mean ± standard deviation\n{align(rows)}"


def _difference_table(evaluation: Evaluation) -> str:
    scopes = scored_scopes(evaluation)
    rows = [["Top", "Systems", *(SCOPE_TITLES[scope] for scope in scopes)]]
    for cutoff in CUTOFFS:
        for place, pair in enumerate(evaluation.differences):
            cells = [_with_interval(pair.scores[metric_name(s, "F1", cutoff)]) for s in scopes]
            rows.append(["" if place else str(cutoff), f"{pair.first} - {pair.second}", *cells])
    return f"{_DIFFERENCES}\n{align(rows)}" if evaluation.differences else ""


def _list_table(evaluation: Evaluation) -> str:
    metrics = (*POOLED, *NEAR_HITS)
    rows = [["System", *map(heading, metrics)]]
    for system in evaluation.systems:
        rows.append([system.name, *(f"{system.scores[metric].mean:.3f}" for metric in metrics)])
    return f"{scope_title(evaluation, WHOLE)}\n{align(rows)}"


def _list_difference_table(evaluation: Evaluation) -> str:
    rows = [["Systems", *MATCHES.values()]]
    for pair in evaluation.differences:
        cells = [_with_interval(pair.scores[f"{match}.F1"]) for match in MATCHES]
        rows.append([f"{pair.first} - {pair.second}", *cells])
    return f"{_DIFFERENCES}\n{align(rows)}" if evaluation.differences else ""


def _with_interval(difference: Estimate) -> str:
    mark = " *" if difference.excludes_zero else ""
    return f"{difference.mean:+.3f} [{difference.low:+.3f}, {difference.high:+.3f}]{mark}"


def align(rows: Sequence[Sequence[str]]) -> str:
    """A plain table, whose first row is its header."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
