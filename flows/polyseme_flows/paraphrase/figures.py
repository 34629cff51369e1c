"""The figures of the paraphrase study."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from polyseme.requests.generator import DECODINGS
from polyseme_flows.paraphrase.tables import count_reasons
from polyseme_flows.report.figures import (
    CONTROL,
    colour,
)
from polyseme_flows.report.layout import panels
from polyseme_flows.report.legends import legend_below
from polyseme_flows.report.phrases import short_names
from polyseme_flows.steps.tables import of

_COLOURS = {name: colour(number) for number, name in enumerate(DECODINGS)}
_MARKERS = "osD^vP"
_MEASURES = {
    "format_rate": "Format",
    "meaning_preserved": "Meaning",
    "levenshtein": "Distance",
    "kept_rate": "Kept",
}


def outcomes(candidates: pd.DataFrame) -> Figure:
    status = candidates["status"]
    counts = {"kept": (status == "kept").sum(), "for review": (status == "review").sum()}
    rejected = count_reasons(candidates["reason"][status == "rejected"]).most_common()
    counts |= {f"rejected: {reason}": count for reason, count in rejected}
    figure, (axes,) = panels(lines=len(counts))
    colours = [colour(0), colour(4), *[CONTROL] * len(rejected)]
    axes.bar_label(axes.barh(list(counts), list(counts.values()), color=colours), padding=3)
    axes.invert_yaxis()
    axes.set_xlabel("Candidates")
    axes.margins(x=0.15)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def meaning_against_diversity(configurations: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(size=(7.0, 4.6))
    legend = [_key(name, _COLOURS[name]) for name in configurations["decoding"].unique()]
    for number, (model, name) in enumerate(short_names(configurations["model"]).items()):
        marker = _MARKERS[number % len(_MARKERS)]
        legend.append(_key(name, CONTROL, marker))
        rows = of(configurations, model=model).dropna(subset="levenshtein")
        for row in rows.to_dict("records"):
            x, y, color = row["levenshtein"], row["meaning_preserved"], _COLOURS[row["decoding"]]
            faint: dict[str, Any] = {"color": color, "alpha": 0.2, "linewidth": 1}
            axes.plot([row["levenshtein_low"], row["levenshtein_high"]], [y, y], **faint)
            axes.plot(
                [x, x], [row["meaning_preserved_low"], row["meaning_preserved_high"]], **faint
            )
            size = 3 + 6 * row["format_rate"]
            axes.plot(x, y, marker, color=color, markersize=size, alpha=0.85, zorder=3)
    axes.set(xlim=(-0.03, 1.03), ylim=(-0.04, 1.04), ylabel="Meaning preserved")
    axes.set_xlabel("Levenshtein distance from the source")
    return legend_below(figure, *legend, columns=3)


def measures(configurations: pd.DataFrame) -> Figure:
    """A row for each model and prompt, and a panel for each measure."""
    names = short_names(configurations["model"])
    labels = configurations["prompt"]
    if len(names) > 1:
        labels = configurations["model"].map(names) + ": " + labels
    places = {label: place for place, label in enumerate(labels.unique())}
    decodings = list(configurations["decoding"].unique())
    lines = len(places) + len(places) // 2
    figure, row = panels(len(_MEASURES), size=(2.2, 2.2), least=0.55, lines=lines, sharey=True)
    for axes, (measure, title) in zip(row, _MEASURES.items(), strict=True):
        for number, decoding in enumerate(decodings):
            chosen = configurations["decoding"] == decoding
            at = labels[chosen].map(places) + 0.24 * (number - (len(decodings) - 1) / 2)
            _intervals(axes, configurations[chosen], measure, at, _COLOURS[decoding])
        axes.set(xlabel=title, xlim=(-0.05, 1.05), xticks=[0, 0.5, 1])
        axes.xaxis.set_major_formatter("{x:g}")
        axes.set_yticks([place + 0.5 for place in places.values()], minor=True)
        axes.tick_params(axis="y", which="both", length=0)
        axes.grid(axis="y", which="minor", color="#e8e8e8")
    row[0].set_yticks(list(places.values()), list(places))
    row[0].set_ylim(len(places) - 0.5, -0.5)
    keys = [_key(name, _COLOURS[name]) for name in decodings]
    return legend_below(figure, *keys, columns=3)


def _intervals(axes: Axes, rows: pd.DataFrame, measure: str, at: pd.Series, color: str) -> None:
    axes.hlines(at, rows[f"{measure}_low"], rows[f"{measure}_high"], color=color, alpha=0.5, lw=1)
    axes.plot(rows[measure], at, "o", color=color, markersize=4)


def _key(label: str, color: str, marker: str = "o") -> Line2D:
    return Line2D([], [], color=color, marker=marker, linestyle="", label=label)
