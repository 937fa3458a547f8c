"""``medkey search``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

import medkey
from medkey import intake
from medkey.cli import options
from medkey.cli.index import Folder, WhichSource
from medkey.cli.output import check_output, named_file, open_output
from medkey.cli.reporting import FAILED, report
from medkey.cli.sources import Sources
from medkey.errors import InputError, UsageError

if TYPE_CHECKING:
    from medkey.search.output import Formatter


def search(
    folder: Folder,
    question: Annotated[
        str | None, typer.Argument(metavar="[QUESTION]", help="In English or Indonesian.")
    ] = None,
    like: Annotated[
        str | None, typer.Option(metavar="ID", help="Find the records that are like this one.")
    ] = None,
    source: WhichSource = None,
    queries: Annotated[
        str | None, typer.Option(metavar="FILE", help="Questions with ids, such as JSON Lines.")
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", help="The most hits for a question.")] = 10,
    language: options.Language = "auto",
    format_name: Annotated[
        str, typer.Option("--format", metavar="table|jsonl|trec", help="How hits are written.")
    ] = "table",
    output: options.Output = None,
) -> None:
    """Search an archive, by words and by what they mean."""
    from medkey.search.output import formatter_for

    if [question, like, queries].count(None) != 2:
        raise UsageError("give one of a question, --like ID and --queries FILE")
    if source is not None and like is None:
        raise UsageError("--source goes with --like")
    archive, formatted = medkey.Archive(folder), formatter_for(format_name)
    questions = Sources([] if queries is None else [queries])
    output = named_file(output)
    if output is not None:
        check_output(output, questions)
        if output.resolve().is_relative_to(Path(folder).resolve()):
            raise UsageError(f"{output} is inside the archive; write the hits elsewhere")
    with open_output(output) as stream:
        if queries is not None:
            archive.search("", top, language)  # a fault of the call is not one of each question
            unique = format_name == "trec"
            failed = _answer_all(archive, questions, top, language, formatted, unique, stream)
        else:
            hits = (
                archive.search(question or "", top, language)
                if like is None
                else archive.like(like, top, source)
            )
            stream.write(formatted(None, hits))
            failed = False
            if not hits:
                report("no hits")
    if failed:
        raise typer.Exit(FAILED)


def _answer_all(
    archive: "medkey.Archive",
    questions: Sources,
    top: int,
    language: str,
    formatted: "Formatter",
    unique: bool,
    stream: BinaryIO,
) -> bool:
    """Whether any question failed. If all did, that is an error, so no output is replaced."""
    failed = total = 0
    answered = set[str | None]()
    for total, question in enumerate(questions, 1):  # noqa: B007
        try:
            if unique and question.id in answered:
                raise InputError("an earlier question has this id, and a TREC run would mix them")
            hits = archive.search(intake.as_document(question).text, top, language)
        except InputError as error:
            report(intake.locate(str(error), question))
            failed += 1
        else:
            answered.add(question.id)
            stream.write(formatted(question.id, hits))
    if failed == total > 0:
        raise InputError("no question could be answered")
    return failed > 0
