"""The figures of the study of minimal pairs."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from polyseme_flows.report.figures import CONTROL, each_model
from polyseme_flows.report.layout import panels
from polyseme_flows.report.legends import legend_below
from polyseme_flows.report.phrases import Names

_LONGEST = 44


def accuracies(accuracy: pd.DataFrame, shown: list[str], names: Names) -> Figure:
    """A line for each paradigm, which the models share."""
    figure, (axes,) = panels(lines=len(shown) * (1 + len(names)) // 2)
    shifts = (np.arange(len(names)) - (len(names) - 1) / 2) * 0.7 / len(names)
    for shift, (rows, name, own) in zip(shifts, each_model(accuracy, names), strict=True):
        rows, at = rows.set_index("paradigm").reindex(shown), np.arange(len(shown)) + shift
        axes.hlines(at, rows["low"], rows["high"], color=own, lw=1.2, clip_on=False)
        axes.plot(rows["accuracy"], at, "o", ms=4.5, color=own, label=name, clip_on=False)
        (key,) = axes.plot(rows["baseline"], at, "x", ms=4, color=CONTROL, clip_on=False)
    key.set_label("best baseline")
    axes.axvline(0.5, color=CONTROL, lw=0.8, ls=":")
    axes.set_yticks(np.arange(len(shown)), list(map(_shortened, shown)))
    axes.set(xlim=(0, 1), ylim=(len(shown) - 0.5, -0.5), xlabel="Good sentence preferred")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", color="#eeeeee")
    return legend_below(figure, axes, columns=3)


def _shortened(name: str) -> str:
    """BLiMP's long names differ at their ends."""
    half = _LONGEST // 2
    return (name if len(name) <= _LONGEST else f"{name[:half]}…{name[-half:]}").replace("_", " ")


def margins(pairs: pd.DataFrame, names: Names) -> Figure:
    figure, row = panels(len(names), size=(4.8, 2.4), least=2.5)
    for axes, (rows, name, _) in zip(row, each_model(pairs, names), strict=True):
        # One edge lies at 0, so that no bar holds both right and wrong pairs.
        low, high = min(rows["margin"].min(), -1), max(rows["margin"].max(), 1)
        step = (high - low) / 40
        edges = step * np.arange(np.floor(low / step), np.ceil(high / step) + 1)
        longer = np.sign(rows["tokens_good"] - rows["tokens_bad"])
        kinds = {"equally many tokens": 0, "good has fewer": -1, "good has more": 1}
        values = [rows["margin"][longer == sign] for sign in kinds.values()]
        colours = ["#bbbbbb", "#009E73", "#CC79A7"]
        axes.hist(values, edges.tolist(), stacked=True, color=colours, label=list(kinds))
        axes.axvline(0, color="black", lw=0.8, ls="--")
        axes.set(title=name, xlabel="log p(good) − log p(bad), nats", ylabel="Pairs")
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    return legend_below(figure, axes, columns=3)
