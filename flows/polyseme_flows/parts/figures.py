"""One measure of a study, in each of its parts."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from polyseme_flows.report.figures import COLOURS, colour, curve, layer_axis
from polyseme_flows.report.layout import panels
from polyseme_flows.report.legends import legend_below
from polyseme_flows.report.phrases import with_short_names

MOST_PANELS = 6
_MOST_LINES = 40


def has_curves(estimates: pd.DataFrame) -> bool:
    several = "layer" in estimates and estimates["layer"].nunique() > 1
    return several and estimates["part"].nunique() <= len(COLOURS)


def by_layer(estimates: pd.DataFrame, keys: Sequence[str], measure: str) -> Figure:
    """``estimates`` has the keys, ``part``, ``value``, ``low`` and ``high``."""
    groups = _groups(estimates, [key for key in keys if key != "layer"])
    figure, row = panels(len(groups), sharey=True)
    parts = list(estimates["part"].unique())
    for axes, (title, rows) in zip(row, groups, strict=True):
        for number, part in enumerate(parts):
            # A legend passes over a label that begins with an underscore.
            label = f" {part}" if part.startswith("_") else part
            curve(axes, rows[rows["part"] == part], "value", label, colour(number))
        layer_axis(axes)
        axes.set(title=title, ylabel=measure)
    legend_below(figure, row[0], columns=3)
    return figure


def side_by_side(estimates: pd.DataFrame, keys: Sequence[str], measure: str) -> Figure:
    """At the last layer, if there are several."""
    if "layer" in keys:
        models = estimates.get("model", pd.Series("", estimates.index))
        estimates = estimates[
            estimates["layer"] == estimates["layer"].groupby(models).transform("max")
        ]
    groups, parts = _groups(estimates, keys), list(estimates["part"].unique())[:_MOST_LINES]
    figure, row = panels(len(groups), lines=len(parts), sharex=True, sharey=True)
    for axes, (title, rows) in zip(row, groups, strict=True):
        own, places = rows.set_index("part").reindex(parts), range(len(parts))
        axes.hlines(places, own["low"], own["high"], color=colour(0))
        axes.plot(own["value"], places, "o", color=colour(0), markersize=4)
        axes.set_yticks(places, [part if len(part) <= 24 else f"{part[:23]}…" for part in parts])
        axes.set(title=title, xlabel=measure, ylim=(len(parts) - 0.5, -0.5))
        axes.grid(axis="x", color="#e8e8e8")
    return figure


def _groups(estimates: pd.DataFrame, keys: Sequence[str]) -> list[tuple[str, pd.DataFrame]]:
    if not keys:
        return [("", estimates)]
    groups = list(with_short_names(estimates).groupby(list(keys), sort=False, dropna=False))
    return [
        (
            ", ".join(
                f"{k} {v}" if "layer" in k else str(v) for k, v in zip(keys, key, strict=True)
            ),
            rows,
        )
        for key, rows in groups[:MOST_PANELS]
    ]
