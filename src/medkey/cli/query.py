"""``medkey query``."""

from typing import Annotated

import typer

from medkey.cli import options
from medkey.cli.output import open_output


def query(
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="In English or Indonesian.")],
    syntax: Annotated[
        str, typer.Option(metavar="pubmed|lucene", help="The search engine that will read it.")
    ] = "pubmed",
    language: options.Language = "auto",
) -> None:
    """Turn a patient's question into a query for PubMed or Lucene."""
    from medkey.search.syntax import build_query

    with open_output(None) as stream:
        stream.write(f"{build_query(question, syntax, language)}\n".encode())
