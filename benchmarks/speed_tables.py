"""What speed.py prints."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from common import print_table
from speed_inputs import LONGER, Input

RUST, YAKE = PEERS = ("yake-rust", "YAKE")
PEER = "peer"
"""In place of an interface."""
GOALS = {
    Input("abstract", "en"): 5,
    Input("fulltext", "en"): 10,
    Input("post", "id"): 1,
    Input("post", "en"): 1,
}
"""The rates that `auto` should reach in a batch, as multiples of yake-rust's."""
PUBMED = 38_000_000
_GAPS = 12
_LEGEND = "≥ marks a rate that includes the start of the run, which took most of the time."


class Cell(NamedTuple):
    method: str
    interface: str
    input: Input


class Rate(NamedTuple):
    """Documents a CPU second, the characters in each, and the seconds of starting a run.

    Attributes:
        is_bound: Whether those seconds are counted in, so that the rate is a lower bound.
    """

    documents: float
    length: float
    fixed: float
    is_bound: bool

    def __str__(self) -> str:
        return f"{'≥' * self.is_bound}{self.documents:,.{self.documents < 100:d}f}"


Rates = dict[Cell, Rate]


def times(ratio: float) -> str:
    return f"{ratio:.{2 if ratio < 1 else 1}f}×"


def print_all(rates: Rates) -> None:
    for interface in dict.fromkeys(cell.interface for cell in rates if cell.interface != PEER):
        _print_interface(rates, interface)
    if any(rate.is_bound for rate in rates.values()):
        print(_LEGEND, end="\n\n")
    _print_headline(rates)
    _print_gaps(rates)


def _against(rates: Rates, cell: Cell, peer: str) -> float:
    return rates[cell].documents / rates[Cell(peer, PEER, cell.input)].documents


def _growth(rates: Rates, cell: Cell) -> float:
    """How many times longer a text of exactly ten times the length takes."""
    short, long = rates[cell._replace(input=cell.input._replace(long=False))], rates[cell]
    return LONGER * (short.documents * short.length) / (long.documents * long.length)


def _print_interface(rates: Rates, interface: str) -> None:
    """Each method on each kind of text; a method that reads no English has Indonesian texts."""
    rows = []
    for cell in rates:
        if cell.interface == interface and not cell.input.long:
            long = cell._replace(input=cell.input._replace(long=True))
            rows.append([f"`{cell.method}`", cell.input])
            for each in (cell, long):
                rows[-1] += [rates[each], *(times(_against(rates, each, peer)) for peer in PEERS)]
            is_known = not (rates[cell].is_bound or rates[long].is_bound)
            rows[-1].append(times(_growth(rates, long)) if is_known else "")
    ratios = [f"÷ {peer}" for peer in PEERS]
    header = [f"Through `{interface}`", "Input", "A second", *ratios, f"×{LONGER}, a second"]
    print_table([*header, *ratios, f"Growth ({LONGER}× is linear)"], rows)


def _print_headline(rates: Rates) -> None:
    ours = [cell for cell in rates if cell.method == "auto" and not cell.input.long]
    interfaces = list(dict.fromkeys(cell.interface for cell in ours))
    if not interfaces:
        return
    rows = []
    for input in dict.fromkeys(cell.input for cell in ours):
        cells = [Cell("auto", interface, input) for interface in interfaces]
        rows.append(
            [
                f"{input}, {rates[cells[0]].length:,.0f} characters",
                *(rates[Cell(peer, PEER, input)] for peer in PEERS),
                *(f"{rates[cell]} ({times(_against(rates, cell, RUST))})" for cell in cells),
                f"{GOALS[input]}×" if input in GOALS else "",
            ]
        )
    header = [f"`auto`: documents a CPU second (÷ {RUST})", *PEERS, *interfaces]
    print_table([*header, "Goal for batch"], rows)
    rows = [
        [cell.interface, f"{rate.fixed:.2f}", rate, f"{PUBMED / rate.documents / 3600:.1f}"]
        for cell in ours
        if (rate := rates[cell]) and cell.input == Input("abstract", "en")
    ]
    if rows:
        header = ["`auto` through", "Seconds to start a run", "Abstracts a second"]
        print_table([*header, f"Core-hours for {PUBMED:,}"], rows)


def _gaps(rates: Rates) -> Iterator[tuple[str, Cell, float]]:
    """By what factor a measurement is slower than what it is held to."""
    for cell, rate in rates.items():
        if cell.interface == PEER or rate.is_bound:
            continue
        batch = rates.get(cell._replace(interface="batch"))
        if batch and cell.interface != "batch":
            yield f"`{cell.interface}` against `batch`", cell, batch.documents / rate.documents
        if cell.interface == "batch" and cell.input.long:
            yield "Growth against linear", cell, _growth(rates, cell) / LONGER
        if cell[:2] == ("auto", "batch") and cell.input in GOALS:
            yield "The goal", cell, GOALS[cell.input] / _against(rates, cell, RUST)


def _print_gaps(rates: Rates) -> None:
    groups: defaultdict[tuple[str, Input], dict[str, float]] = defaultdict(dict)
    for what, cell, factor in _gaps(rates):
        groups[what, cell.input][cell.method] = factor
    typical = {group: median(factors.values()) for group, factors in groups.items()}
    ranked = sorted((group for group in groups if typical[group] > 1), key=lambda g: -typical[g])
    rows = []
    for rank, group in enumerate(ranked):
        if rank < _GAPS or group[0] == "The goal":
            method, factor = max(groups[group].items(), key=lambda each: each[1])
            rows.append([*group, times(typical[group]), f"`{method}`, {times(factor)}"])
    if rows:
        print_table(["The worst gaps", "Input", "Slower by, median method", "Worst method"], rows)
