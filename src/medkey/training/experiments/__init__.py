"""Training and scoring on splits of the same records: cross-validation and ablation."""

from medkey.training.experiments.designs import ablate, cross_validate
from medkey.training.experiments.report import format_experiment
from medkey.training.experiments.results import Contrast, Experiment, Spread

__all__ = ["Contrast", "Experiment", "Spread", "ablate", "cross_validate", "format_experiment"]
