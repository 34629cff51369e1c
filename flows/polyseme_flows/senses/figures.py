"""The figures of the sense study. Each takes the rows of one model and one split."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from polyseme_analyzer.senses.requests import GAINS, REPRESENTATIONS
from polyseme_flows.report.figures import CONTROL, colour, curve, layer_axis
from polyseme_flows.report.layout import across, panel_grid, panels
from polyseme_flows.report.legends import legend_below
from polyseme_flows.steps.tables import of

_SERIES = (*REPRESENTATIONS, *GAINS, "over_lookup")
_COLOURS = {name: colour(n) for n, name in enumerate(_SERIES)} | {"tagger": colour(3)}
_MARKERS = dict(zip(_COLOURS, "sov^DPD", strict=True))
_BASELINES: dict[str, tuple[str, str, Any]] = {
    "lookup": ("lookup by word", "black", "--"),
    "frequent_sense": ("frequent sense", "black", "-"),
    "tagger_baseline": ("tagger's baseline", _COLOURS["tagger"], "-"),
    "ceiling": ("ceiling", CONTROL, ":"),
}
_CONTROLS = {"lookup": ("black", "--", "x"), "ceiling": (CONTROL, ":", "_")}


def scores(senses: pd.DataFrame) -> Figure:
    """The probes at one layer, and the tagger."""
    measures = _panels(senses)
    names = list(senses["representation"].unique())
    figure, (axes,) = panels(lines=2 * len(measures))
    offsets = dict(zip(names, 0.2 * (np.arange(len(names)) - (len(names) - 1) / 2), strict=True))
    for place, (_, own) in enumerate(measures):
        for row in own.to_dict("records"):
            name, height = row["representation"], place + offsets[row["representation"]]
            axes.plot(row["value"], height, clip_on=False, **_point(name, label=None))
            axes.hlines(height, row["low"], row["high"], color=_COLOURS[name])
    keys = [Line2D([], [], **_point(name)) for name in names]
    places = np.arange(len(measures))
    for name, (label, color, dashes) in _BASELINES.items():
        if name in senses and (name != "ceiling" or names != ["tagger"]):
            values = [own[name].dropna().head(1).mean() for _, own in measures]
            axes.vlines(values, places - 0.42, places + 0.42, color=color, ls=dashes, lw=1)
            keys.append(Line2D([], [], color=color, ls=dashes, lw=1, label=label))
    axes.set_yticks(places, [title for title, _ in measures])
    axes.set(xlabel="Score on the test rows", ylim=(len(measures) - 0.5, -0.5))
    return legend_below(figure, axes, *keys, columns=4)


def layer_curves(senses: pd.DataFrame) -> Figure:
    measures = _panels(senses)
    figure, row = panels(len(measures), least=1.4, sharey=True)
    for axes, (title, own) in zip(row, measures, strict=True):
        for name in REPRESENTATIONS:
            curve(axes, of(own, representation=name), "value", name, _COLOURS[name])
        axes.set(title=title, ylabel="Score on the test rows")
        layer_axis(axes)
    return legend_below(figure, row[0], columns=3)


def by_penalty(penalties: pd.DataFrame) -> Figure:
    measures = _panels(penalties)
    measures = measures[: across(len(measures), least=1.5)]
    figure, grid = panel_grid(2, len(measures), size=(3.2, 2.4), sharex="col")
    for (top, bottom), (title, own) in zip(grid.T, measures, strict=True):
        for axes, names in ((top, REPRESENTATIONS), (bottom, tuple(GAINS))):
            for name in names:
                rows, color = of(own, measure=name), _COLOURS[name]
                axes.plot(rows["l2"], rows["value"], **_line(name))
                axes.fill_between(rows["l2"], rows["low"], rows["high"], fc=color, alpha=0.16)
        bottom.axhline(0, color=CONTROL, lw=0.8)
        _log_axis(bottom, "L2 penalty, the same for all", sorted(set(own["l2"])))
        top.set_title(title)
    grid[0, 0].set_ylabel("Score on validation rows")
    grid[1, 0].set_ylabel("Gain")
    return legend_below(figure, *grid[:, 0], columns=3)


def correlations(table: pd.DataFrame) -> Figure:
    """Scores above, beside their controls, and gains below."""
    measures, present = _panels(table), set(table["measure"])
    measures = measures[: across(len(measures), least=1.0)]
    figure, grid = panel_grid(2, len(measures), size=(1.9, 2.0), sharex=True, sharey=True)
    drawn = (("contextual", *_CONTROLS), (*GAINS, "over_lookup"))
    for column, (title, own) in zip(grid.T, measures, strict=True):
        for axes, names in zip(column, drawn, strict=True):
            for name in filter(present.__contains__, names):
                rows = of(own, measure=name)
                axes.plot(rows["entropy_rank"], rows["spearman"], **_line(name))
            axes.axhline(0, color=CONTROL, lw=0.8)
        column[0].set(title=title, ylim=(-1.05, 1.05))
        column[1].set(xlabel="Entropy rank", xticks=own["entropy_rank"].unique())
    grid[0, 0].set_ylabel("Score's ρ with frequency")
    grid[1, 0].set_ylabel("Gain's ρ with frequency")
    return legend_below(figure, *grid[:, 0], columns=3)


def by_frequency(frequency: pd.DataFrame, measure: str) -> Figure:
    """Where not all ranks fit, those are drawn that lie evenly from the first to the last."""
    measures, ranks = _panels(frequency), sorted(frequency["entropy_rank"].unique())
    spread = np.linspace(0, len(ranks) - 1, across(len(ranks), least=1.0))
    ranks = [ranks[round(place)] for place in spread]
    figure, grid = panel_grid(
        len(measures), len(ranks), size=(1.9, 1.6), sharex="col", sharey="row"
    )
    controls = [name for name in _CONTROLS if name in frequency and measure not in GAINS]
    for row, (title, own) in zip(grid, measures, strict=True):
        for axes, rank in zip(row, ranks, strict=True):
            rows = of(own, entropy_rank=rank)
            for name in (*controls, measure):
                style = _line(name) | {"linestyle": "", "markersize": 3, "markeredgewidth": 0.6}
                axes.plot(rows["frequency"], rows[name], alpha=0.7, **style)
            if measure in GAINS:
                axes.axhline(0, color=CONTROL, lw=0.8)
        row[0].set_ylabel(title)
    for top, bottom, rank in zip(grid[0], grid[-1], ranks, strict=True):
        top.set_title(f"Entropy rank {rank}")
        decades = int(np.log10(of(frequency, entropy_rank=rank)["frequency"].max()))
        _log_axis(bottom, "Lemma frequency", [10.0**power for power in range(decades + 1)])
    return legend_below(figure, grid[0, 0], columns=3) if controls else figure


def _panels(table: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    return [
        (f"{str(task).capitalize()} {'F1' if metric == 'f1' else metric}", rows)
        for (task, metric), rows in table.groupby(["task", "metric"], sort=False)
    ]


def _line(name: str) -> dict[str, Any]:
    color, dashes, marker = _CONTROLS.get(name) or (_COLOURS[name], "-", _MARKERS[name])
    label = "contextual minus lookup" if name == "over_lookup" else name
    return {
        "color": color,
        "linestyle": dashes,
        "marker": marker,
        "markersize": 3.5,
        "label": label,
    }


def _point(name: str, **changes: Any) -> dict[str, Any]:
    return {**_line(name), "linestyle": "", "markersize": 5, **changes}


def _log_axis(axes: Any, label: str, ticks: list[float]) -> None:
    # The default labels of a logarithmic axis are mathtext, which the reports do not parse.
    axes.set(xscale="log", xlabel=label)
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
