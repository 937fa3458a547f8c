"""Options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer

from medkey.methods import METHODS
from medkey.results import TYPES

_METHOD = f"auto chooses article or post for each text. Or name one of {', '.join(METHODS)}."
_LANGUAGE = "auto detects each text's language, and refuses unsupported ones. Or name en or id."

FORMAT_HELP = "By default, what the extension of --output says, or else a table."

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
Types = Annotated[
    list[str] | None,
    typer.Option("--type", metavar="TYPE", help=f"Keep only {', '.join(TYPES)}; may be repeated."),
]
Vocabulary = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Concepts to link to and favour: CSV, TSV, OBO or MeSH XML."),
]
OnlyVocabulary = Annotated[
    bool, typer.Option("--only-vocabulary", help="List the concepts of --vocabulary alone.")
]
Exclude = Annotated[
    list[str] | None,
    typer.Option(
        metavar="PHRASE|FILE",
        help="Never list this phrase, or the lines of this file; may be repeated.",
    ),
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write the results to this file."),
]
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

Labels = Annotated[
    str | None,
    typer.Option(metavar="bio|binary", help="For the paper's taggers: the labels of a word."),
]
Without = Annotated[
    list[str] | None,
    typer.Option(metavar="FEATURE", help="For them: a feature to switch off; may be repeated."),
]
Unlabelled = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="For them: text for the word vectors; may be repeated."),
]
Dictionary = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="For them: medical terms, one a line or in a first column."),
]
Pos = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="For them: sentences with parts of speech; may be repeated."),
]
Entities = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="For them: texts with medical entities; may be repeated."),
]
Work = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Keep the finished steps here, also after the run."),
]


def excluded(arguments: list[str] | None) -> list[str | Path]:
    """What ``--exclude`` names: phrases, and files of them."""
    return [Path(each) if os.path.isfile(each) else each for each in arguments or ()]  # noqa: PTH113


def given(**settings: object) -> dict[str, object]:
    """The settings that the user set; the method keeps its defaults for the rest."""
    return {name: value for name, value in settings.items() if value is not None}
