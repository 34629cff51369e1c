"""The figures of the study of change."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from polyseme_flows.change.finding import ALPHA
from polyseme_flows.report.figures import CONTROL, colour, curve, each_model, layer_axis
from polyseme_flows.report.layout import panels
from polyseme_flows.report.legends import legend_below, line_key
from polyseme_flows.report.phrases import Names

_LONGEST = 18


def word_distances(
    words: pd.DataFrame, shown: list[str], names: Names, periods: list[str]
) -> Figure:
    figure, row = panels(len(names), lines=len(shown), sharey=True)
    for axes, (rows, name, _) in zip(row, each_model(words, names), strict=True):
        own, at = rows.set_index("word").reindex(shown), np.arange(len(shown))
        axes.hlines(at, own["low"], own["high"], color=colour(0), lw=1)
        for column, period, mark in zip(("first", "second"), periods, "<>", strict=True):
            label = f"within {period[:_LONGEST]}"
            axes.plot(own[f"within_{column}"], at, mark, color=CONTROL, ms=3, label=label)
        passed = (own["p"] < ALPHA).to_numpy()
        for which, fill, label in ((passed, None, f"p < {ALPHA}"), (~passed, "white", "others")):
            style = {"color": colour(0), "mfc": fill, "label": f"between, {label}"}
            axes.plot(own["distance"][which], at[which], "o", ms=4.5, **style)  # type: ignore[arg-type]
        axes.set_yticks(at, [word[:_LONGEST] for word in shown])
        axes.set(ylim=(len(shown) - 0.5, -0.5), xlabel="Mean cosine distance", title=name)
        axes.grid(axis="y", color="#eeeeee")
    return legend_below(figure, axes, columns=2)


def layer_map(change: pd.DataFrame, shown: list[str], names: Names) -> Figure:
    figure, row = panels(len(names), lines=len(shown), sharey=True)
    # Layers differ in how far apart they put any two uses.
    share = change["excess"] / change["distance"].where(change["distance"] > 1e-6)
    change = change.assign(share=100 * share)
    top = np.nanmax(
        [1, change.loc[change["word"].isin(shown) & (change["layer"] > 0), "share"].max()]
    )
    for axes, (rows, name, _) in zip(row, each_model(change, names), strict=True):
        cells, p = (
            rows.pivot(index="word", columns="layer", values=column).reindex(shown)
            for column in ("share", "p")
        )
        image = axes.pcolormesh(
            cells.to_numpy(), cmap="YlGnBu", vmin=0, vmax=top, ec="face", lw=0.3
        )
        down, across = np.nonzero((p < ALPHA).to_numpy())
        axes.plot(across + 0.5, down + 0.5, "o", ms=3, color="black", mfc="white", mew=0.6)
        axes.set_xticks(np.arange(cells.shape[1]) + 0.5, list(map(str, cells.columns)))
        axes.set_yticks(np.arange(len(shown)) + 0.5, [word[:_LONGEST] for word in shown])
        axes.set(ylim=(len(shown), 0), xlabel="Layer", title=name, facecolor="#dddddd")
    figure.colorbar(image, ax=row, label="Excess, % of distance", aspect=30)
    return figure


def gold_curves(gold: pd.DataFrame, baselines: pd.DataFrame, names: Names) -> Figure:
    figure, (axes,) = panels()
    for rows, name, own in each_model(gold, names):
        curve(axes, rows, "spearman", name, own)
        axes.plot(rows["layer"], rows["spearman_excess"], ".--", color=own, lw=1, ms=2)
        axes.plot(rows["layer"], rows["spearman_within"], ".:", color=own, lw=1, ms=2)
    for best in baselines.dropna(subset="spearman").nlargest(1, "spearman").to_dict("records"):
        label = f"no model: {best['baseline']}"
        axes.axhline(best["spearman"], color=CONTROL, lw=1, ls="-.", label=label)
    layer_axis(axes)
    axes.set(ylabel="Spearman with gold scores")
    keys = line_key("excess", "--"), line_key("within periods", ":")
    return legend_below(figure, axes, *keys, columns=2)
