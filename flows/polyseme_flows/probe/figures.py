"""The figures of the probe study."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.typing import LineStyleType

from polyseme_flows.probe.scores import score_of
from polyseme_flows.report.figures import CONTROL, curve, each_model, layer_axis
from polyseme_flows.report.layout import panels
from polyseme_flows.report.legends import legend_below, line_key, ring, ring_key
from polyseme_flows.report.phrases import Names

_PANELS = {"spearman": "Spearman's correlation", "selectivity": "Selectivity"}
_FLOORS: dict[str, tuple[str, LineStyleType]] = {
    "majority": ("majority class", "-"),
    "mean": ("training mean", "-"),
    "chance": ("chance", (0, (8, 4))),
}


def layer_curves(probe: pd.DataFrame, best: pd.DataFrame, names: Names) -> Figure:
    score = score_of(probe)
    further = [name for name in _PANELS if name in probe and probe[name].notna().any()]
    figure, row = panels(1 + len(further))
    for (rows, name, own), layers in zip(each_model(probe, names), best["layers"], strict=True):
        curve(row[0], rows, score.column, name, own)
        row[0].axhline(rows["layer_0"].iloc[0], color=own, ls=":", lw=1)
        chosen = rows[rows["layer"].isin(list(map(int, layers.split(","))))]
        ring(row[0], chosen["layer"], chosen[score.column], own)
        if "random_weights" in rows:
            row[0].plot(rows["layer"], rows["random_weights"], ".--", color=own, lw=1, ms=3)
        for axes, column in zip(row[1:], further, strict=True):
            curve(axes, rows, column, name, own)
    keys = [
        *row[0].get_legend_handles_labels()[0],
        ring_key("chosen layer"),
        line_key("layer 0", ":"),
        *([line_key("random weights", "--")] if "random_weights" in probe else []),
        row[0].axhline(probe["lookup"].iloc[0], color="k", ls="-.", lw=1, label="lookup by word"),
        *(
            _floor(row[0], probe[column].iloc[0], label, style)
            for column, (label, style) in _FLOORS.items()
            if column in probe
        ),
    ]
    row[0].set(ylabel=f"Held-out {score.name}")
    for axes, column in zip(row[1:], further, strict=True):
        axes.set(ylabel=_PANELS[column])
    for axes in row:
        layer_axis(axes)
    return legend_below(figure, *keys, columns=min(6, 3 * len(row)))


def _floor(axes: Axes, score: float, label: str, style: LineStyleType) -> Line2D:
    """A line far below the others would flatten their curves, so it is then only named."""
    low, high = axes.get_ylim()
    if score < low - (high - low):
        return line_key(f"{label}: {score:.2f}, off the scale", "")
    return axes.axhline(score, color=CONTROL, ls=style, lw=1, label=label)


def compression(probe: pd.DataFrame, names: Names) -> Figure:
    figure, (axes,) = panels()
    for rows, name, own in each_model(probe, names):
        axes.plot(rows["layer"], rows["compression"], "o-", color=own, ms=3.5, label=name)
        if "random_weights_compression" in rows:
            untrained = rows["random_weights_compression"]
            axes.plot(rows["layer"], untrained, ".--", color=own, lw=1, label=f"{name}, untrained")
    prior = probe["prior_compression"].iloc[0]
    axes.axhline(prior, color=CONTROL, lw=1, label="class frequencies alone")
    axes.set(ylabel="Compression")
    layer_axis(axes)
    return legend_below(figure, axes, columns=3)
