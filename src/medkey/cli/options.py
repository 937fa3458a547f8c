"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from medkey.methods import METHODS

_METHOD = f"auto chooses article or post for each text. Or name one of {', '.join(METHODS)}."
_LANGUAGE = "auto detects each text's language, and refuses unsupported ones. Or name en or id."

Method = Annotated[str, typer.Option(metavar="NAME", help=_METHOD)]
Language = Annotated[str, typer.Option(metavar="CODE", help=_LANGUAGE)]
Model = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A folder written by 'medkey train'.")
]
Jobs = Annotated[
    int, typer.Option("--jobs", "-j", metavar="N", help="How many processes share the work.")
]
TextColumn = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A table's column or JSON field of text; may be repeated."),
]
IdColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The column of identifiers.")]
Alpha = Annotated[
    float | None,
    typer.Option(metavar="A", help="For hybrid: the weight of PF×IDF against the glossary."),
]
Cutoff = Annotated[
    int | None,
    typer.Option(metavar="N", help="For hybrid: a phrase must start within the first N phrases."),
]
Glossary = Annotated[
    Path | None, typer.Option(metavar="FILE", help="For hybrid: a list of phrases, one a line.")
]


def given(**settings: object) -> dict[str, object]:
    """The settings that the user set; the method keeps its defaults for the rest."""
    return {name: value for name, value in settings.items() if value is not None}
