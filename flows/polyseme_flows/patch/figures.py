"""The figures of the study of patching."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from polyseme.requests.patching import SITES
from polyseme_flows.patch.finding import ALPHA
from polyseme_flows.report.figures import CONTROL, colour, curve, each_model, layer_axis
from polyseme_flows.report.layout import panels
from polyseme_flows.report.legends import legend_below
from polyseme_flows.report.phrases import Names
from polyseme_flows.steps.tables import Tables, of

_NATS = "Effect, nats"
_CHANGES = {"effect": "source", "unrelated": "unrelated", "random": "random"}


def effect_map(effects: pd.DataFrame, names: Names) -> Figure:
    """Each site's row lies above those of its controls, on one scale."""
    rows = [(site, column) for site in SITES for column in _CHANGES]
    size = (7.2 if len(names) == 1 else 4.4, 3)
    figure, row = panels(len(names), size=size, least=3, lines=len(rows) + 1, sharey=True)
    top = max(effects[list(_CHANGES)].abs().to_numpy().max(), 0.01)
    for axes, (own, name, _) in zip(row, each_model(effects, names), strict=True):
        cells = np.array([of(own, site=site)[column] for site, column in rows])
        image = axes.pcolormesh(cells, cmap="RdBu", vmin=-top, vmax=top, ec="face", lw=0.3)
        for number, site in enumerate(SITES):
            across = np.flatnonzero(of(own, site=site)["p"] < ALPHA) + 0.5
            down = np.full(len(across), number * len(_CHANGES) + 0.5)
            axes.plot(across, down, "o", ms=3, color="black", mfc="white", mew=0.6)
        axes.axhline(len(_CHANGES), color="black", lw=0.8)
        layers = list(own["layer"].unique())
        step = -(-len(layers) // 13)
        axes.set_xticks(np.arange(len(layers))[::step] + 0.5, list(map(str, layers[::step])))
        axes.set_yticks(np.arange(len(rows)) + 0.5, [f"{s}: {_CHANGES[c]}" for s, c in rows])
        axes.set(ylim=(len(rows), 0), xlabel="Layer", title=name)
    figure.colorbar(image, ax=row, label=_NATS, aspect=12)
    return figure


def effect_curves(effects: pd.DataFrame, whole: pd.DataFrame, names: Names) -> Figure:
    figure, every = panels(len(names) * len(SITES), size=(4.8, 3.0), sharey=True)
    cells = [(model, site) for model in names for site in SITES]
    for axes, (model, site) in zip(every, cells, strict=True):
        rows = of(effects, model=model, site=site)
        for (column, label), own in zip(
            _CHANGES.items(), (colour(0), colour(1), CONTROL), strict=True
        ):
            curve(axes, rows, column, label, own)
        total = of(whole, model=model)["whole"].item()
        axes.axhline(total, color="black", lw=0.8, ls="--", label="whole effect")
        layer_axis(axes)
        axes.set(
            ylabel=_NATS, title=f"{names[model]}: {site}" if len(names) > 1 else f"Site: {site}"
        )
    return legend_below(figure, axes, columns=4)


def subspace_effects(tables: Tables) -> Figure:
    lines = ["whole state", "patched", "unrelated", "removed"]
    figure, every = panels(
        len(SITES), size=(4.2, 3), lines=len(lines) + 2, sharex=True, sharey=True
    )
    for axes, site in zip(every, SITES, strict=True):
        patch, removal, draws = (of(tables[t], site=site) for t in ("effects", "removal", "draws"))
        axes.axvline(0, color="#cccccc", lw=0.8)
        _point(axes, 0, patch, "state", "black", "")
        _point(axes, 1, patch, "effect", colour(0), "the probe's subspace")
        _point(axes, 2, patch, "unrelated", colour(0), "")
        _point(axes, 3, removal, "effect", colour(0), "")
        for at, column, label in ((1, "effect", "random subspaces"), (3, "removed", "")):
            below = np.full(len(draws), at + 0.25)
            axes.plot(draws[column], below, "|", color=CONTROL, ms=6, alpha=0.6, label=label)
        axes.set_yticks(range(len(lines)), lines)
        axes.set(ylim=(len(lines) - 0.4, -0.5), xlabel=_NATS, title=f"Site: {site}")
    return legend_below(figure, axes, columns=2)


def _point(axes: Axes, at: int, row: pd.DataFrame, column: str, color: str, label: str) -> None:
    own = f"{column}_" * (column != "effect")
    axes.hlines(at, row[f"{own}low"], row[f"{own}high"], color=color, lw=1.2)
    axes.plot(row[column], [at], "o", color=color, ms=4.5, label=label)
