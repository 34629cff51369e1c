"""The figures of the idiom study."""

from collections.abc import Sequence
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from polyseme_flows.report.figures import CONTROL, colour, curve, each_model, layer_axis
from polyseme_flows.report.layout import across, lines_that_fit, panel_grid, panels
from polyseme_flows.report.legends import legend_below, line_key
from polyseme_flows.report.phrases import Names
from polyseme_flows.steps.tables import Tables, of

HEATMAP_COLOURS = "viridis"
_MARKERS = ("o", "^")
#: The table, its column, the title and the axis.
_PANELS = (
    ("similarity", "cosine", "Similarity of the two usages", "Median standardised cosine"),
    ("similarity", "cv_cosine", "Without sampling noise", "Median cross-validated cosine"),
    ("separability", "held_out_accuracy", "Telling them apart", "Held-out balanced accuracy"),
)


def layer_curves(tables: Tables, names: Names) -> Figure:
    shown = [
        (tables[f"{name}_by_layer"], column, title, label)
        for name, column, title, label in _PANELS
        if column in tables[name] and tables[name][column].notna().any()
    ]
    figure, row = panels(len(shown))
    for axes, (table, column, title, label) in zip(row, shown, strict=True):
        for rows, name, own in each_model(table, names):
            curve(axes, rows, column, name, own)
            if (shuffled := f"shuffled_{column}") in rows:
                axes.plot(rows["layer"], rows[shuffled], ".--", color=own, lw=1, ms=3)
        if column == "cv_cosine":
            axes.axhline(1, color=CONTROL, ls="--", lw=1)
            axes.sharey(row[0])
        axes.set(title=title, ylabel=label)
        layer_axis(axes)
    row[0].autoscale(axis="y")
    return legend_below(figure, row[0], line_key("shuffled labels", "--"), columns=4)


def heatmap(similarity: pd.DataFrame, names: Names, expressions: Sequence[str]) -> Figure:
    """In a paper, of the first few expressions."""
    stacked = ceil(len(names) / across(len(names), least=2))
    expressions = expressions[: lines_that_fit(len(expressions), stacked)]
    figure, row = panels(len(names), size=(3.4, 3), least=1.7, lines=len(expressions), sharey=True)
    for axes, (rows, name, _) in zip(row, each_model(similarity, names), strict=True):
        grid = rows.pivot(index="expression", columns="layer", values="cosine")
        mesh = axes.pcolormesh(
            grid.reindex(list(expressions)), cmap=HEATMAP_COLOURS, vmin=lowest(similarity), vmax=1
        )
        step = 1 + len(grid.columns) // 16
        axes.set_xticks(
            (np.arange(len(grid.columns)) + 0.5)[::step], map(str, grid.columns[::step])
        )
        axes.set(title=name, xlabel="Layer")
    row[0].set_yticks(np.arange(len(expressions)) + 0.5, [e[:30] for e in expressions])
    row[0].set(ylabel="Expression", ylim=(len(expressions), 0))
    figure.colorbar(mesh, ax=row, label="Standardised cosine", fraction=0.04)
    return figure


def lowest(similarity: pd.DataFrame) -> float:
    """The dark end of the heatmap's scale."""
    return min(0.0, float(similarity["cosine"].min()))


def planes(tables: Tables, model: str, usages: Sequence[str], expressions: Sequence[str]) -> Figure:
    """The first two principal components of some expressions, at up to four layers."""
    points, lines = (of(tables[name], model=model) for name in ("projections", "boundaries"))
    held = sorted(lines["layer"].unique())
    layers = sorted({held[round(at)] for at in np.linspace(0, len(held) - 1, across(4, least=1.4))})
    figure, grid = panel_grid(len(expressions), len(layers))
    for row, expression in zip(grid, expressions, strict=True):
        for axes, layer in zip(row, layers, strict=True):
            own = of(points, expression=expression, layer=layer)
            for number, usage in enumerate(usages):
                rows = of(own, usage=usage)
                axes.scatter(rows["x"], rows["y"], 16, colour(number), marker=_MARKERS[number])
            _boundary(axes, of(lines, expression=expression, layer=layer).iloc[0])
            axes.set(title=f"{expression[:20]}, layer {layer}", xlabel="Component 1")
        row[0].set_ylabel("Component 2")
    figure.legend(grid[0][0].collections, usages, loc="outside lower center", ncols=2)
    return figure


def _boundary(axes: Axes, line: pd.Series) -> None:
    normal = np.array([line["weight_x"], line["weight_y"]])
    if normal.any():
        axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
        x, y = -line["intercept"] * normal / (normal @ normal)
        axes.axline((x, y), (x - normal[1], y + normal[0]), color=CONTROL, lw=1)


def cohesion(summary: pd.DataFrame, names: Names) -> Figure:
    figure, row = panels(len(names), size=(3.4, 2), lines=4, sharex=True, sharey=True)
    for axes, (rows, name, _) in zip(row, each_model(summary, names), strict=True):
        colours = [
            colour(n) if kind == "usage" else "#bbbbbb" for n, kind in enumerate(rows["kind"])
        ]
        positions = range(len(rows))
        axes.barh(positions, rows["cosine"], color=colours, height=0.6)
        axes.hlines(positions, rows["low"], rows["high"], color="black", lw=1)
        axes.set_yticks(positions, rows["pairs"])
        axes.set(title=f"{name}, layer {rows['layer'].max()}", xlabel="Standardised cosine")
    row[0].invert_yaxis()
    return figure
