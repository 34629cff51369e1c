"""The figures of the study where the senses are given."""

from math import ceil

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from polyseme_flows.report.figures import CONTROL, curve, each_model, layer_axis
from polyseme_flows.report.layout import panels
from polyseme_flows.report.legends import legend_below, line_key
from polyseme_flows.report.phrases import Names

#: The map shows the words with the most uses.
MOST_WORDS = 40
_LONGEST = 18


def word_map(meanings: pd.DataFrame, words: pd.DataFrame, name: str) -> Figure:
    """Of one model's scored words, from the best told apart."""
    shown = words.nlargest(MOST_WORDS, "n").sort_values("accuracy", ascending=False, kind="stable")
    accuracy, p = (
        meanings.pivot(index="word", columns="layer", values=column).loc[shown["word"]]
        for column in ("accuracy", "p")
    )
    # The baselines stand to the left of the layers, on the same scale.
    baselines = shown[["baseline", "form_baseline"]].to_numpy()
    figure, (axes,) = panels(lines=len(shown))
    rows, layers = np.arange(len(shown) + 1), list(accuracy.columns)
    least = np.floor(10 * min(0.5, baselines.min(), accuracy.to_numpy().min())) / 10
    look = {"cmap": "viridis", "vmin": least, "vmax": 1, "ec": "white", "lw": 0.4}
    axes.pcolormesh([-2.4, -1.4, -0.4], rows, baselines, **look)
    mesh = axes.pcolormesh(np.arange(len(layers) + 1), rows, accuracy.to_numpy(), **look)
    down, across = np.nonzero(p.to_numpy() < 0.05)
    axes.plot(across + 0.5, down + 0.5, "o", ms=3, mfc="white", mec="black", mew=0.5)
    ticks = range(0, len(layers), ceil(len(layers) / 7))
    axes.set_xticks(
        [-1.9, -0.9, *(n + 0.5 for n in ticks)], ["M", "F", *(str(layers[n]) for n in ticks)]
    )
    axes.set_yticks(rows[:-1] + 0.5, [word[:_LONGEST] for word in shown["word"]])
    axes.set(title=name, xlabel="Layer (M: most frequent sense, F: form)", ylim=(len(shown), 0))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    figure.colorbar(mesh, ax=axes, label="Accuracy", aspect=float(np.clip(2 * len(shown), 8, 40)))
    return figure


def layer_curves(layers: pd.DataFrame, names: Names) -> Figure:
    figure, (axes,) = panels()
    for rows, name, own in each_model(layers, names):
        curve(axes, rows, "accuracy", name, own)
        axes.plot(rows["layer"], rows["balanced_accuracy"], ".-.", color=own, lw=1, ms=2)
    for column, label, dashes in (
        ("form_baseline", "form alone", "--"),
        ("baseline", "most frequent sense", ":"),
    ):
        axes.axhline(layers[column].iloc[0], color=CONTROL, ls=dashes, lw=1, label=label)
    layer_axis(axes)
    axes.set_ylabel("Mean accuracy")
    return legend_below(figure, axes, line_key("balanced accuracy", "-."), columns=2)
