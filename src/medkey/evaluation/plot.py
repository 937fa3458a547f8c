"""An evaluation as a picture. Needs matplotlib, from the ``plot`` extra."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from medkey.errors import UsageError
from medkey.evaluation.bootstrap import CONFIDENCE
from medkey.evaluation.report import Panel, panels
from medkey.evaluation.results import Evaluation
from medkey.storage import atomic_file
from medkey.writers.figures import COLOURS, EXTENSIONS, INK, figure_class, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def check_plot(path: str | PathLike[str]) -> None:
    """Raise a UsageError now if `save_plot` is bound to fail after a long evaluation."""
    path = Path(path)
    if path.suffix.lower() not in EXTENSIONS:
        raise UsageError(f"{path}: end the plot's name with one of {', '.join(EXTENSIONS)}")
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"{path}: name a file in a folder that exists")
    figure_class()


def save_plot(evaluation: Evaluation, path: str | PathLike[str]) -> None:
    """Write the picture of `draw` as PNG, SVG or PDF, according to the name."""
    check_plot(path)
    with atomic_file(Path(path)) as temporary:
        draw(evaluation).savefig(temporary, format=Path(path).suffix[1:].lower(), dpi=150)


def draw(evaluation: Evaluation) -> "Figure":
    """Each system's F1 scores and, below, each pair's difference in the first of them."""
    shown = panels(evaluation)
    heights = [3.0]
    if evaluation.differences:
        heights.append(0.3 + 0.27 * len(evaluation.differences))
    longest = max(len(system.name) for system in evaluation.systems)
    width = 1 + 0.15 * longest + 4.6 * len(shown)
    figure = figure_class()(figsize=(width, 1.6 + sum(heights)))
    figure.set_layout_engine("constrained", h_pad=0.08)
    grid = figure.subplots(
        len(heights), len(shown), squeeze=False, sharey="row", height_ratios=heights
    )
    for column, panel in enumerate(shown):
        _draw_scores(grid[0, column], evaluation, panel)
        if evaluation.differences:
            if column:
                grid[1, column].sharex(grid[1, 0])
            _draw_differences(grid[1, column], evaluation, panel)
    for axes in grid.flat:
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
    grid[0, 0].set_ylabel(f"F1, with {CONFIDENCE:.0%} interval")
    grid[0, 0].set_ylim(bottom=0)
    bars, _ = grid[0, 0].get_legend_handles_labels()
    names = [literal(system.name) for system in evaluation.systems]
    columns = 5 if longest <= 16 and len(shown) > 1 else 2
    figure.legend(bars, names, loc="outside upper center", ncols=columns, frameon=False)
    return figure


def _draw_scores(axes: "Axes", evaluation: Evaluation, panel: Panel) -> None:
    systems = len(evaluation.systems)
    width = min(0.86 / systems, 0.3)
    for number, system in enumerate(evaluation.systems):
        scores = [system.scores[metric] for metric in panel.metrics.values()]
        places = [group + (number - (systems - 1) / 2) * width for group in range(len(scores))]
        axes.bar(
            places,
            [score.mean for score in scores],
            width * 0.92,
            color=COLOURS[number % len(COLOURS)],
            hatch="/" * (number // len(COLOURS)),
            label=str(number),
        )
        for place, score in zip(places, scores, strict=True):
            axes.plot([place, place], [score.low, score.high], color=INK, linewidth=1)
            axes.annotate(
                f"{score.mean:.3f}",
                (place, score.high),
                xytext=(0, 3),
                textcoords="offset points",
                ha="center",
                va="bottom",
                fontsize=8,
                rotation=90 if systems > 3 else 0,
            )
    axes.set_xticks(range(len(panel.metrics)), list(panel.metrics))
    axes.set_title(panel.title, fontsize=11)
    axes.margins(y=0.16)
    axes.grid(axis="y", color="#E6E6E6")


def _draw_differences(axes: "Axes", evaluation: Evaluation, panel: Panel) -> None:
    pairs, (label, metric) = evaluation.differences, next(iter(panel.metrics.items()))
    for row, pair in enumerate(pairs):
        score = pair.scores[metric]
        fill = INK if score.excludes_zero else "white"
        axes.plot([score.low, score.high], [row, row], color=INK, linewidth=1.2)
        axes.plot(score.mean, row, "o", color=INK, markerfacecolor=fill, markersize=4.5)
    axes.axvline(0, color="#888888", linewidth=1, zorder=1)
    axes.set_yticks(range(len(pairs)), [literal(f"{p.first} − {p.second}") for p in pairs])
    axes.locator_params(axis="x", nbins=6)
    axes.set_ylim(len(pairs) - 0.4, -0.6)
    axes.set_xlabel(
        f"Difference in F1 ({label.lower()}), with {CONFIDENCE:.0%} paired interval\n"
        "(a hollow point's interval includes zero)",
        fontsize=9,
    )
    axes.grid(axis="y", color="#E6E6E6")
