"""The options of training, which ``medkey train`` and ``medkey evaluate`` share."""

from pathlib import Path
from typing import Annotated

import typer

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
