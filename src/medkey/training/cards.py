"""Saving a model with its card, which says what it holds, its data and its scores."""

from pathlib import Path

from medkey import storage
from medkey.training.trained import Trained


def save(
    folder: Path, method: str, trained: Trained, *, data: str, command: str, scores: str
) -> None:
    """Write a model. `data` and `scores` are Markdown."""
    sections = {
        "Contents": trained.summary,
        "Data and licences": data,
        "Command": f"```console\n{command}\n```",
        "Scores": scores,
    }
    card = f"# A medkey model for `{method}`\n" + "".join(
        f"\n## {title}\n\n{text.strip()}\n" for title, text in sections.items()
    )
    storage.save_model(folder, method, trained.parameters, trained.data, card)
