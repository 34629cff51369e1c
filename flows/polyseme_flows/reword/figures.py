"""The figures of the reword study."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from polyseme_flows.report.figures import CONTROL, colour, curve, layer_axis
from polyseme_flows.report.layout import panels
from polyseme_flows.report.legends import legend_below
from polyseme_flows.steps.tables import Tables, of

#: For each table: its panel's title, the vertical axis, and its curves with their colours.
_PANELS = {
    "movement": (
        "How far a vector moves",
        "Cosine distance from the source",
        {
            "moved": ("to its rewording", colour(1)),
            "same_label": ("to others, same label", colour(0)),
            "other_label": ("to the other label", colour(6)),
        },
    ),
    "transfer": (
        "A probe trained on originals",
        "Held-out accuracy",
        {
            "rewordings": ("probe on rewordings", colour(4)),
            "originals": ("probe on their sources", colour(5)),
        },
    ),
    "augmentation": (
        "Training on rewordings too",
        "Gain in accuracy on originals",
        {
            "gain": ("gain over originals alone", colour(2)),
            "gain_over_copies": ("gain over originals and copies", colour(3)),
        },
    ),
}


def by_layer(tables: Tables, model: str, name: str) -> Figure:
    figure, row = panels(len(_PANELS), size=(3.3, 3.4))
    for axes, (table, (title, measure, curves)) in zip(row, _PANELS.items(), strict=True):
        rows = of(tables[table], model=model)
        for column, (label, own) in curves.items():
            curve(axes, rows, column, label, own)
        if table == "transfer":
            axes.axhline(rows["lookup"].iloc[0], color="k", ls="-.", lw=1, label="lookup by word")
            axes.axhline(rows["majority"].iloc[0], color=CONTROL, lw=1, label="majority class")
        else:
            axes.axhline(0, color=CONTROL, lw=1)
        axes.set(title=title, ylabel=measure)
        layer_axis(axes)
    figure.suptitle(name, x=0.01, ha="left", fontweight="bold")
    return legend_below(figure, *row, columns=3)


def outcomes(rewordings: pd.DataFrame) -> Figure:
    # A refusal's details follow its colon, and differ from row to row.
    reasons = rewordings["reason"].str.partition(":")[0].replace("", "kept")
    counts = reasons.value_counts().iloc[::-1]
    figure, (axes,) = panels(size=(4.5, 2), lines=len(counts))
    colours = [colour(0) if reason == "kept" else CONTROL for reason in counts.index]
    axes.bar_label(axes.barh(list(counts.index), list(counts), color=colours), padding=3)
    axes.set(xlabel="Targets", ylabel="Outcome")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure
