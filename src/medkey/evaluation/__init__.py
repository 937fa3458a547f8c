"""Scoring systems against the keywords that authors chose."""

from medkey.evaluation.plot import save_plot
from medkey.evaluation.predictions import Predictions
from medkey.evaluation.report import format_tables
from medkey.evaluation.results import Difference, Estimate, Evaluation, SystemScores
from medkey.evaluation.runner import evaluate

__all__ = [
    "Difference",
    "Estimate",
    "Evaluation",
    "Predictions",
    "SystemScores",
    "evaluate",
    "format_tables",
    "save_plot",
]
