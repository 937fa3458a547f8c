"""Trends as text for people, and as the rows of a spreadsheet."""

from collections.abc import Iterator
from unicodedata import normalize

from medkey.trends.results import Group, Trend, Trends
from medkey.writers.rows import Row
from medkey.writers.table import aligned
from medkey.writers.terminal import printable

HEADINGS = {
    "frequent": "most frequent",
    "distinctive": "most distinctive",
    "denied": "most often denied",
}
_WORDS = ("type", "concept", "also written")
_COLUMNS = ("group", "group_documents", "list", "rank", "keyphrase", "type", "concept_id")
_MEASURES = ("concept_name", "documents", "share", "denied", "keyness", "also_written")


def as_text(trends: Trends) -> str:
    """A table for each list of each group."""
    titled = [("All documents", trends.overall)]
    titled += [(f"{trends.by}: {group.name}", group) for group in trends.groups]
    return "\n".join(_section(title, group) for title, group in titled)


def as_rows(trends: Trends) -> Iterator[Row]:
    """A header, and a row for each phrase of each list of each group."""
    yield [*_COLUMNS, *_MEASURES]
    for group in (trends.overall, *trends.groups):
        for name, listed in group.lists.items():
            for rank, trend in enumerate(listed, 1):
                concept = [trend.concept.id, trend.concept.name] if trend.concept else ["", ""]
                share = round(trend.documents / group.documents, 6)
                place: Row = [group.name, group.documents, name, rank]
                measures = [trend.documents, share, trend.denied, round(trend.keyness, 2)]
                yield [
                    *place,
                    trend.text,
                    trend.type or "",
                    *concept,
                    *measures,
                    "; ".join(trend.wordings),
                ]


def _section(title: str, group: Group) -> str:
    heading = f"{printable(title)} ({group.documents:,})\n"
    tables = [
        aligned([_cells(name, trend, group) for trend in listed], _WORDS)
        for name, listed in group.lists.items()
        if listed
    ]
    return heading + ("\n".join(tables) or "  (no keyphrases)\n")


def _cells(name: str, trend: Trend, group: Group) -> dict[str, str]:
    concept = trend.concept
    return {
        HEADINGS[name]: printable(normalize("NFC", trend.text)),
        "documents": f"{trend.documents:,}",
        "share": f"{trend.documents / group.documents:.1%}",
        "denied": f"{trend.denied:,}",
        **({"keyness": f"{trend.keyness:.1f}"} if name == "distinctive" else {}),
        "type": trend.type or "-",
        "concept": printable(f"{concept.name} ({concept.id})") if concept else "-",
        "also written": printable("; ".join(trend.wordings)) or "-",
    }
