"""Accuracy against confidence."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from polyseme_flows.report.figures import CONTROL, colour
from polyseme_flows.report.layout import panels
from polyseme_flows.report.legends import legend_below


def reliability_figure(curves: Mapping[str, pd.DataFrame]) -> Figure:
    """Each curve has ``confidence``, ``accuracy`` and ``n``. A point's area grows with ``n``."""
    figure, (axes,) = panels(size=(4.4, 3.6))
    axes.plot([0, 1], [0, 1], color=CONTROL, ls=":", lw=1)
    for number, (name, bins) in enumerate(curves.items()):
        points, color = (bins["confidence"], bins["accuracy"]), colour(number)
        axes.plot(*points, color=color, label=name)
        axes.scatter(*points, s=4 + 60 * bins["n"] / bins["n"].max(), color=color, clip_on=False)
    axes.set(xlabel="Confidence", ylabel="Share right", xlim=(0, 1), ylim=(0, 1))
    return legend_below(figure, axes, columns=2) if len(curves) > 1 else figure
