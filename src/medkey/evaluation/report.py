"""An evaluation in words and tables."""

from collections.abc import Sequence

from medkey.evaluation.bootstrap import CONFIDENCE
from medkey.evaluation.metrics import CUTOFFS, MEASURES, metric_name
from medkey.evaluation.results import Estimate, Evaluation

SCOPE_TITLES = {"all": "All keywords", "present": "Keywords present in the text"}
FEW_DOCUMENTS = 30


def counted(number: int, noun: str) -> str:
    """Such as ``1 record`` and ``1,200 records``."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def scope_title(evaluation: Evaluation, scope: str) -> str:
    """Which keywords a scope counts, and in how many documents."""
    return f"{SCOPE_TITLES[scope]} ({counted(evaluation.documents[scope], 'document')})"


def scored_scopes(evaluation: Evaluation) -> list[str]:
    """The scopes that have documents."""
    return [scope for scope, documents in evaluation.documents.items() if documents]


def format_tables(evaluation: Evaluation) -> str:
    """The scores of each scope and the differences in F1, as plain text."""
    tables = [_score_table(evaluation, scope) for scope in scored_scopes(evaluation)]
    if evaluation.differences:
        tables.append(_difference_table(evaluation))
    return "\n\n".join(tables)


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
            " the records have text, and keywords in a list or between semicolons, not commas."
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
    return f"{scope_title(evaluation, scope)}: mean ± standard deviation\n{_align(rows)}"


def _difference_table(evaluation: Evaluation) -> str:
    scopes = scored_scopes(evaluation)
    rows = [["Top", "Systems", *(SCOPE_TITLES[scope] for scope in scopes)]]
    for cutoff in CUTOFFS:
        for place, pair in enumerate(evaluation.differences):
            cells = [_with_interval(pair.scores[metric_name(s, "F1", cutoff)]) for s in scopes]
            rows.append(["" if place else str(cutoff), f"{pair.first} - {pair.second}", *cells])
    title = f"Differences in F1, with {CONFIDENCE:.0%} paired bootstrap intervals (* excludes zero)"
    return f"{title}\n{_align(rows)}"


def _with_interval(difference: Estimate) -> str:
    mark = " *" if difference.excludes_zero else ""
    return f"{difference.mean:+.3f} [{difference.low:+.3f}, {difference.high:+.3f}]{mark}"


def _align(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
