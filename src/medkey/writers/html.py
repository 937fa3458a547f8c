"""One page with every text highlighted. It has no script, and loads nothing."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import BinaryIO

from medkey.documents import Document
from medkey.errors import UsageError
from medkey.results import Keyphrase, Result
from medkey.writers import notes
from medkey.writers.marks import Mark, escape, marked
from medkey.writers.tally import Tally

_LINKED_RANKS = 20
"""Pointing at one of this many first keyphrases picks out its marks."""

_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Keyphrases</title>
<style>
{style}</style>
</head>
<body class="medkey-page">
<header><h1>Keyphrases</h1></header>
<main>
"""


def write_html(results: Iterable[Result], stream: BinaryIO) -> None:
    """Write a card for each Result, failed ones included."""
    stream.write(_HEAD.format(style=_style()).encode())
    tally = Tally()
    for result in results:
        tally.add(result)
        stream.write(_encoded(_card(result, f"Text {tally.total}")))
    stream.write(f"</main>\n<footer>medkey: {tally}</footer>\n</body>\n</html>\n".encode())


def fragment(result: Result) -> str:
    """One Result's card with its style, to go inside another page."""
    return f"<style>{_style()}</style>{_encoded(_card(result, 'Text')).decode()}"


def highlight(result: Result) -> str:
    """The Result's text, escaped, with a ``<mark>`` around each occurrence of a keyphrase."""
    if result.document is None:
        raise UsageError("this Result has no document, so there is no text to highlight")
    return marked(result.document.text, _marks(result))


def _notes(phrase: Keyphrase) -> Iterator[str]:
    """What is said of a keyphrase below its name."""
    yield from filter(None, (notes.short_form(phrase), notes.status(phrase), notes.concept(phrase)))
    yield from (f"{name} {part:.3g}" for name, part in phrase.explanation)


def _marks(result: Result) -> list[Mark]:
    marks = []
    for rank, phrase in enumerate(result, 1):
        status = notes.status(phrase)
        title = f"{rank}. {phrase.text} ({phrase.score:.2f}){status and f': {status}'}"
        # The style sheet shows the status after the mark, so that the text itself stays as it is.
        shown = (status and f' data-status="{status}"') + " data-denied" * phrase.negated
        tag = f'<mark class="k{rank}" title="{escape(title)}"{shown}>'
        marks += [(start, end, tag) for start, end in phrase.spans]
    return marks


def _card(result: Result, unnamed: str) -> str:
    document = result.document or Document()
    text, title_end, marks = document.text, len(document.title), _marks(result)
    title = f"<h2>{marked(text, marks, 0, title_end)}</h2>" if title_end else ""
    name = escape(unnamed if result.id is None else str(result.id))
    label = f"<bdi>{name}</bdi>" if title else f"<h2>{name}</h2>"
    facts = " · ".join(
        str(fact) for fact in (document.year, result.language, result.method) if fact
    )
    language = escape(result.language) if result.error is None else ""
    return (
        # The last two classes keep a notebook from typesetting what stands between dollar signs.
        '<article class="medkey tex2jax_ignore mathjax_ignore">\n'
        f'<div class="medkey-about">{label}<span>{escape(facts)}</span></div>\n'
        f'<div class="medkey-text" lang="{language}" dir="auto">'
        f"{title}{marked(text, marks, title_end)}</div>\n"
        f"{_outcome(result, language)}\n</article>\n"
    )


def _outcome(result: Result, language: str) -> str:
    if result.error is not None:
        return f'<p class="medkey-failed"><b>Failed.</b> <bdi>{escape(result.error)}</bdi></p>'
    if not result:
        return "<p>No keyphrases.</p>"
    rows = []
    for rank, phrase in enumerate(result, 1):
        said = " · ".join(_notes(phrase))
        rows.append(
            f'<tr class="k{rank}"><th scope="row" lang="{language}">{escape(phrase.text)}'
            f"{said and f' <small>{escape(said)}</small>'}</th>"
            f"<td>{phrase.score:.2f}</td><td>{len(phrase.spans)}</td></tr>\n"
        )
    return (
        '<table>\n<thead><tr><th scope="col">Keyphrase</th><th scope="col">Score</th>'
        f'<th scope="col">Count</th></tr></thead>\n<tbody>\n{"".join(rows)}</tbody></table>'
    )


def _encoded(markup: str) -> bytes:
    return markup.encode(errors="xmlcharrefreplace")


@cache
def _style() -> str:
    ranks = range(1, _LINKED_RANKS + 1)
    pointed = ",".join(f".medkey:has(tr.k{rank}:hover) mark.k{rank}" for rank in ranks)
    sheet = files(__package__).joinpath("report.css").read_text("utf-8")
    return f"{sheet}{pointed} {{ outline: 2px solid; }}\n"
