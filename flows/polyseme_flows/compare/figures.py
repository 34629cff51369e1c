"""The figures of the comparison study."""

from math import ceil

import pandas as pd
from matplotlib.figure import Figure

from polyseme_flows.compare.finding import by_pair
from polyseme_flows.report.figures import colour, curve, each_model, layer_axis
from polyseme_flows.report.layout import panels
from polyseme_flows.report.legends import legend_below, line_key
from polyseme_flows.report.phrases import Names

MEASURES = {"cka": "Debiased linear CKA", "rsa": "RSA (Spearman)"}


def heat_maps(similarity: pd.DataFrame, names: Names, measure: str) -> Figure:
    pairs = list(by_pair(similarity, names))
    figure, every = panels(len(pairs), size=(3.4, 2.9))
    for axes, (a, b, rows) in zip(every, pairs, strict=True):
        cells = rows.pivot(index="layer_a", columns="layer_b", values=measure)
        image = axes.pcolormesh(cells.to_numpy(), cmap="viridis", vmin=0, vmax=1, ec="face", lw=0.3)
        for axis, layers in ((axes.xaxis, cells.columns), (axes.yaxis, cells.index)):
            shown = range(0, len(layers), ceil(len(layers) / 7))
            axis.set_ticks([n + 0.5 for n in shown], [str(layers[n]) for n in shown])
        axes.set(xlabel=_layer_of(b), ylabel=_layer_of(a), facecolor="#dddddd")
    figure.colorbar(image, ax=every, label=MEASURES[measure], pad=0.03, aspect=25)
    return figure


def _layer_of(name: str) -> str:
    """A long name would reach beyond its panel."""
    return f"Layer of\n{name}" if len(name) > 22 else f"Layer of {name}"


def matched_curves(matched: pd.DataFrame, names: Names) -> Figure:
    figure, both = panels(2)
    for axes, (measure, title) in zip(both, MEASURES.items(), strict=True):
        for number, (a, b, own) in enumerate(by_pair(matched, names)):
            rows = own.assign(layer=own["layer_a"])
            curve(axes, rows, measure, f"{a} and {b}", colour(number))
            for control, style in (("same_word", ".--"), ("shuffled", ".:")):
                values = rows[f"{measure}_{control}"]
                axes.plot(rows["layer"], values, style, color=colour(number), lw=1, ms=2)
        layer_axis(axes)
        axes.set(xlabel="Layer of the pair's first model", ylabel=title)
    keys = line_key("each word's contexts shuffled", "--"), line_key("all rows shuffled", ":")
    return legend_below(figure, axes, *keys, columns=2)


def geometry_curves(geometry: pd.DataFrame, names: Names, top: int) -> Figure:
    measures = {
        "anisotropy": ("Anisotropy", "Mean cosine of different words"),
        "self_similarity": ("Self-similarity", "Mean cosine of one word"),
        "corrected_self_similarity": ("Self-similarity minus anisotropy", "Difference of cosines"),
        "top_dimensions": (f"The {top} largest dimensions", "Share of the variance"),
        "top_components": (f"The first {top} principal components", "Share of the variance"),
    }
    figure, grid = panels(len(measures), least=1.5)
    for axes, (column, (title, meaning)) in zip(grid, measures.items(), strict=True):
        for rows, name, own in each_model(geometry, names):
            curve(axes, rows, column, name, own)
        layer_axis(axes)
        axes.set(title=title, ylabel=meaning)
    return legend_below(figure, grid[0], columns=4)
