"""The part of a regression's report that goes from a prediction to its sentence."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from polyseme_flows.report.figures import CONTROL, each_model
from polyseme_flows.report.layout import panels
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import Names
from polyseme_flows.report.scatter import add_scatter

_MOST_DRAWN = 2000
_LARGEST_ERRORS = 10


def add_errors(page: Page, predictions: pd.DataFrame, names: Names, label: str) -> None:
    page.section("Predictions and errors")
    page.figure(
        "predictions",
        partial(_against_labels, predictions, names, label),
        "Each held-out row at the chosen layer. A perfect probe would lie on the line, and one "
        "that knows little draws its predictions towards the mean."
        + f" These are {_MOST_DRAWN:,} rows at random."
        * (len(predictions) > _MOST_DRAWN * len(names)),
    )
    page.text(
        f"The same points, with {label} across and its prediction upwards. Choose one to read its "
        f"sentence. The {_LARGEST_ERRORS} largest errors are ringed and come first, and "
        "tables/predictions.csv has every row."
    )
    points = [_points(rows, name) for rows, name, _ in each_model(predictions, names)]
    add_scatter(page, pd.concat(points))


def _points(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    rows = rows.sort_values("error", key=abs, ascending=False, kind="stable", ignore_index=True)
    pairs = zip(rows["label"], rows["predicted"], strict=True)
    return rows[["row", "line", "left", "target", "right"]].assign(
        panel=name,
        x=rows["label"],
        y=rows["predicted"],
        kind=(rows["error"] > 0).map({True: "too high", False: "too low"}),
        ringed=rows.index < _LARGEST_ERRORS,
        note=[f"{truth:g} predicted as {guess:.4g}" for truth, guess in pairs],
    )


def _against_labels(predictions: pd.DataFrame, names: Names, label: str) -> Figure:
    figure, row = panels(len(names), size=(3.8, 3.4), sharex=True, sharey=True)
    ends = predictions["label"].agg(["min", "max"])
    for axes, (rows, name, own) in zip(row, each_model(predictions, names), strict=True):
        drawn = rows.sample(min(len(rows), _MOST_DRAWN), random_state=0)
        axes.scatter(drawn["label"], drawn["predicted"], s=9, color=own, alpha=0.5, lw=0)
        axes.plot(ends, ends, color=CONTROL, lw=1)
        axes.set(title=name, xlabel=label, ylabel=f"Predicted {label}")
    return figure
