"""Trends as a picture: bars for a collection, and a heat map for its groups."""

import warnings
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, BinaryIO

from medkey.trends.results import Group, Trend, Trends
from medkey.trends.tables import HEADINGS
from medkey.writers.figures import COLOURS, INK, figure_class, literal
from medkey.writers.terminal import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_GROUPS = 30
_MOST_ROWS = 50
_LONGEST_LABEL = 40
_ROW, _COLUMN = 0.27, 0.55  # inches


def save(trends: Trends, stream: BinaryIO, kind: str) -> None:
    """Write the picture of `draw` as "png", "svg" or "pdf"."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the message would quote a document
        draw(trends).savefig(stream, format=kind, dpi=150)


def draw(trends: Trends) -> "Figure":
    """The most frequent phrases, and the most distinctive."""
    figure = figure_class()(layout="constrained")
    if len(trends.overall.frequent) > _MOST_ROWS:
        warnings.warn(f"the plot has the first {_MOST_ROWS} phrases of each list", stacklevel=2)
    if len(trends.groups) > 1 and trends.overall.frequent:
        _draw_groups(figure, trends)
    else:
        _draw_collection(figure, trends.overall)
    return figure


def _draw_collection(figure: "Figure", group: Group) -> None:
    frequent, distinctive = group.frequent[:_MOST_ROWS], group.distinctive[:_MOST_ROWS]
    rows = max(len(frequent), 1)
    figure.set_size_inches(12, 1.4 + 1.2 * _ROW * rows)
    figure.suptitle(f"Keyphrases of {group.documents:,} documents")
    left, right = figure.subplots(1, 2)
    places = range(len(frequent))
    if denials := any(trend.denied for trend in frequent):
        denied = [trend.denied for trend in frequent]
        bars = left.barh(
            [at + 0.3 for at in places], denied, 0.25, color=COLOURS[1], label="denied"
        )
        left.bar_label(bars, [f"{n:,}" if n else "" for n in denied], padding=3, fontsize=7)
    present = [trend.documents for trend in frequent]
    bars = left.barh([at - 0.12 * denials for at in places], present, 0.55, color=COLOURS[0])
    left.bar_label(bars, fmt="{:,.0f}", padding=3, fontsize=8)
    if denials:
        bars.set_label("present")
        left.legend(loc="lower right", frameon=False, reverse=True)
    scores = [trend.keyness for trend in distinctive]
    bars = right.barh(range(len(scores)), scores, 0.55, color=COLOURS[2])
    right.bar_label(bars, fmt="{:,.0f}", padding=3, fontsize=8)
    for axes, name, listed, unit in (
        (left, "frequent", frequent, "Documents"),
        (right, "distinctive", distinctive, "Keyness (G²) against the background"),
    ):
        _name_rows(axes, HEADINGS[name].capitalize(), listed)
        axes.set(xlabel=unit, ylim=(rows - 0.4, -0.6))
        axes.margins(x=0.1)
        axes.locator_params(axis="x", integer=True)
        axes.spines[["top", "right"]].set_visible(False)


def _draw_groups(figure: "Figure", trends: Trends) -> None:
    largest = {g.name for g in sorted(trends.groups, key=lambda g: -g.documents)[:_MOST_GROUPS]}
    groups = [group for group in trends.groups if group.name in largest]
    if len(groups) < len(trends.groups):
        warnings.warn(f"the plot has the {_MOST_GROUPS} largest groups", stacklevel=2)
    frequent = trends.overall.frequent[:_MOST_ROWS]
    panels: dict[str, Sequence[Trend]] = {"Most frequent overall": frequent}
    if distinctive := _in_turn(groups, min(max(len(frequent), len(groups)), _MOST_ROWS)):
        panels["Most distinctive of a group"] = distinctive
    names = [f"{_label(group.name)}\n({group.documents:,})" for group in groups]
    upright = max(len(_label(group.name)) for group in groups) <= 6
    heights = [len(listed) for listed in panels.values()]
    margin = 0.9 if upright else 2.2
    width = 4.5 + max(_COLUMN * len(groups), 3)
    figure.set_size_inches(width, 0.6 + sum(margin + _ROW * height for height in heights))
    figure.suptitle(f"Share of documents by {_label(str(trends.by))}")
    grid = figure.subplots(len(panels), squeeze=False, height_ratios=heights)
    for axes, (title, listed) in zip(grid[:, 0], panels.items(), strict=True):
        _draw_shares(axes, listed, groups)
        _name_rows(axes, title, listed)
        slant = {} if upright else {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
        axes.set_xticks(range(len(groups)), names, fontsize=8, **slant)


def _in_turn(groups: Sequence[Group], count: int) -> list[Trend]:
    """Each group's most distinctive phrase, then its next, up to `count`; in the groups' order."""
    chosen: dict[tuple[str, object], tuple[int, Trend]] = {}
    for turn in zip_longest(*(group.distinctive for group in groups)):
        for place, trend in enumerate(turn):
            if trend and len(chosen) < count:
                chosen.setdefault((trend.text, trend.concept), (place, trend))
    return [trend for _, trend in sorted(chosen.values(), key=lambda pair: pair[0])]


def _draw_shares(axes: "Axes", listed: Sequence[Trend], groups: Sequence[Group]) -> None:
    shares = [[100 * t.by_group.get(g.name, 0) / g.documents for g in groups] for t in listed]
    darkest = max(map(max, shares)) or 1
    axes.pcolormesh(
        range(len(groups)), range(len(listed)), shares, shading="nearest", cmap="Blues",
        vmin=0, vmax=darkest, edgecolors="white", linewidth=1,
    )  # fmt: skip
    axes.set_ylim(len(listed) - 0.5, -0.5)
    for row, line in enumerate(shares):
        for column, share in enumerate(line):
            if share:
                colour = "white" if share > 0.6 * darkest else INK
                text = f"{share:.0f}%" if share >= 1 else "<1%"
                axes.text(column, row, text, ha="center", va="center", fontsize=8, color=colour)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def _name_rows(axes: "Axes", title: str, listed: Sequence[Trend]) -> None:
    axes.set_title(title, fontsize=11)
    axes.set_yticks(range(len(listed)), [_label(trend.text) for trend in listed], fontsize=9)


def _label(text: str) -> str:
    text = printable(text)
    return literal(text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…")
