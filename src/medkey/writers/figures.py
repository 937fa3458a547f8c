"""What plots share. They need matplotlib, from the ``plot`` extra."""

from typing import TYPE_CHECKING

from medkey.arguments import check_extra

if TYPE_CHECKING:
    from matplotlib.figure import Figure

EXTENSIONS = (".png", ".svg", ".pdf")
# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#999999")
INK = "#333333"


def literal(name: str) -> str:
    """Keep matplotlib from reading a user's text as a formula."""
    return name.replace("$", r"\$")


def figure_class() -> "type[Figure]":
    """matplotlib's Figure, or else a UsageError that says how to get it."""
    check_extra("a plot", "plot", "matplotlib")
    from matplotlib.figure import Figure

    return Figure
