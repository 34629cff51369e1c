"""The figures of the study of substitutes."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from polyseme_flows.report.figures import CONTROL, colour, each_model
from polyseme_flows.report.layout import lines_that_fit, panels
from polyseme_flows.report.legends import legend_below
from polyseme_flows.report.phrases import Names

_LINES = 8
_LONGEST = 18


def typical(rows: pd.DataFrame) -> Figure:
    """A panel for each word and sense."""
    senses = list(rows.groupby(["word", "sense"], sort=False))
    lines, words = lines_that_fit(_LINES, len(senses)), list(rows["word"].unique())
    figure, every = panels(len(senses), size=(3.0, 2.2), lines=lines)
    for axes, (_, own) in zip(every, senses, strict=True):
        word, sense, count = own[["word", "sense", "n"]].iloc[0]
        own = own.head(lines)
        at = np.arange(len(own))
        axes.barh(at, own["probability"], 0.7, color=colour(words.index(word)))
        axes.plot(own["elsewhere"], at, "|", color="black", ms=8, mew=1.5, clip_on=False)
        axes.set_yticks(at, [name[:_LONGEST] for name in own["substitute"]])
        title = f"{word[:_LONGEST]}: {sense[: _LONGEST + 6]}" if sense else word[:_LONGEST]
        axes.set(ylim=(lines - 0.5, -0.5), xlabel="Mean probability", title=f"{title} ({count:,})")
        axes.xaxis.set_major_locator(MaxNLocator(3))
    return figure


def accuracies(words: pd.DataFrame, shown: list[str], names: Names) -> Figure:
    figure, row = panels(len(names), lines=len(shown), sharey=True)
    controls = {
        "baseline": ("x", "commonest sense"),
        "context_baseline": ("s", "context words"),
        "shuffled": ("|", "shuffled senses"),
    }
    for axes, (rows, name, _) in zip(row, each_model(words, names), strict=True):
        own, at = rows.set_index("word").reindex(shown), np.arange(len(shown))
        axes.hlines(at, own["low"], own["high"], color=colour(0), lw=1.2, clip_on=False)
        axes.plot(
            own["accuracy"], at, "o", ms=5, color=colour(0), label="substitutes", clip_on=False
        )
        for column, (mark, label) in controls.items():
            axes.plot(own[column], at, mark, ms=5, color=CONTROL, mfc="none", label=label)
        axes.set_yticks(at, [word[:_LONGEST] for word in shown])
        axes.set(xlim=(0, 1), ylim=(len(shown) - 0.5, -0.5), xlabel="Senses right", title=name)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y", color="#eeeeee")
    return legend_below(figure, axes, columns=2)
