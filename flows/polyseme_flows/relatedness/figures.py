"""The figures of the relatedness study."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from polyseme_flows.relatedness.finding import strongest_baseline
from polyseme_flows.report.figures import CONTROL, curve, each_model, layer_axis
from polyseme_flows.report.layout import panels
from polyseme_flows.report.legends import legend_below, line_key, ring, ring_key
from polyseme_flows.report.phrases import Names
from polyseme_flows.steps.tables import Tables, of

MEASURES = {"spearman": "Spearman's correlation", "accuracy": "Accuracy", "auc": "AUC"}
_MOST_POINTS = 2000


def layer_curves(tables: Tables, names: Names, measure: str) -> Figure:
    figure, (axes,) = panels()
    for rows, name, own in each_model(tables["relatedness"], names):
        curve(axes, rows, measure, name, own)
        axes.plot(rows["layer"], rows[f"{measure}_standardised"], ".--", color=own, lw=1, ms=2)
        chosen = of(rows, chosen=True)
        ring(axes, chosen["layer"], chosen[measure], own)
    if strongest := strongest_baseline(tables, measure):
        _level(axes, strongest[measure], strongest["baseline"], ":")
    if measure == "spearman" and "raters" in tables:
        _level(axes, tables["raters"]["spearman"].iloc[0], "a single rater", "-.")
    layer_axis(axes)
    axes.set_ylabel(MEASURES[measure])
    keys = line_key("standardised", "--"), ring_key("chosen layer")
    return legend_below(figure, axes, *keys, columns=3)


def _level(axes: Axes, value: float, label: str, dashes: str) -> None:
    axes.axhline(value, color=CONTROL, ls=dashes, lw=1, label=label)


def cosine_by_rating(pairs: pd.DataFrame, names: Names, labelled: bool) -> Figure:
    figure, row = panels(len(names))
    for axes, (rows, name, own) in zip(row, each_model(pairs, names), strict=True):
        cosine = f"Cosine at layer {rows['layer'].iloc[0]}"
        if labelled:
            sides = [of(rows, rating=value)["cosine"] for value in (0, 1)]
            for values, label, shade in zip(
                sides, ("different", "same"), (CONTROL, own), strict=True
            ):
                span = rows["cosine"].min(), rows["cosine"].max()
                axes.hist(values, bins=25, range=span, color=shade, alpha=0.55, label=label)
            axes.set(title=name, xlabel=cosine, ylabel="Pairs")
            axes.legend(loc="upper left")
        else:
            shown = rows.sample(min(len(rows), _MOST_POINTS), random_state=0)
            axes.scatter(shown["rating"], shown["cosine"], s=12, color=own, alpha=0.45, lw=0)
            axes.set(title=name, xlabel="Mean rating", ylabel=cosine)
    return figure
