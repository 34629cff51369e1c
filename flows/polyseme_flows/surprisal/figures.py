"""The figures of the study of surprisal."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from polyseme_flows.report.figures import CONTROL, each_model
from polyseme_flows.report.layout import lines_that_fit, panels
from polyseme_flows.report.legends import legend_below
from polyseme_flows.report.phrases import Names

_LONGEST, _MOST_LINES = 16, 20


def condition_means(means: pd.DataFrame, items: pd.DataFrame | None, names: Names) -> Figure:
    shown = list(means["condition"].unique())[: lines_that_fit(50, len(names))]
    figure, row = panels(len(names), lines=len(shown), sharex=True, sharey=True)
    for axes, (rows, name, own) in zip(row, each_model(means, names), strict=True):
        if items is not None:
            each = items[items["model"].isin(rows["model"]) & items["condition"].isin(shown)]
            each = each.groupby("condition").head(200)
            at = each["condition"].map(shown.index) + 0.25
            axes.plot(each["bits"], at, "|", color=CONTROL, ms=4, alpha=0.5)
        _dots(axes, rows.set_index("condition").reindex(shown), "bits", own, list(map(_cut, shown)))
        axes.set(xlabel="Surprisal (bits)", title=name)
    # The interval of two or three items would leave no room for the rest.
    low, high = axes.get_xlim()
    if high > (widest := 4 * means["bits"].max()) > 0:
        axes.set_xlim(max(low, 0), widest)
    return figure


def differences(pairs: pd.DataFrame, names: Names) -> Figure:
    """Of many pairs, those that differ most."""
    keys = ["condition_a", "condition_b"]
    sizes = pairs["difference"].abs().groupby([pairs[key] for key in keys], sort=False).max()
    shown = sizes.index[sizes.rank(method="first", ascending=False) <= most_pairs(len(names))]
    figure, row = panels(len(names), lines=len(shown), sharex=True, sharey=True)
    for axes, (rows, name, own) in zip(row, each_model(pairs, names), strict=True):
        axes.axvline(0, color=CONTROL, lw=0.8)
        labels = [f"{_cut(b)} \N{MINUS SIGN} {_cut(a)}" for a, b in shown]
        _dots(axes, rows.set_index(keys).reindex(shown), "difference", own, labels)
        axes.set(xlabel="Difference (bits)", title=name)
    return figure


def most_pairs(models: int) -> int:
    return lines_that_fit(_MOST_LINES, models)


def distribution(targets: pd.DataFrame, names: Names) -> Figure:
    figure, (axes,) = panels()
    top = max(1.0, targets["bits"].max())
    edges = np.linspace(0, top, int(np.clip(np.sqrt(len(targets) / len(names)), 8, 50)) + 1)
    for rows, name, own in each_model(targets[["model", "bits"]], names):
        counts = np.histogram(rows["bits"], edges)[0]
        axes.stairs(counts, edges, color=own, alpha=0.15, fill=True)
        axes.stairs(counts, edges, color=own, lw=1.2, label=name)
    axes.set(xlabel="Surprisal (bits)", ylabel="Targets", xlim=(0, top))
    return legend_below(figure, axes, columns=2)


def _dots(axes: Axes, rows: pd.DataFrame, column: str, color: str, labels: list[str]) -> None:
    at = np.arange(len(rows))
    axes.hlines(at, rows["low"], rows["high"], color=color, lw=1.5)
    axes.plot(rows[column], at, "o", color=color, ms=4.5)
    axes.set_yticks(at, labels)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.grid(axis="x", color="#eeeeee")


def _cut(condition: str) -> str:
    """Conditions often differ only at their ends."""
    half = _LONGEST // 2
    return (
        condition if len(condition) <= _LONGEST else f"{condition[:half]}…{condition[1 - half :]}"
    )
