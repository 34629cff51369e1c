"""A confusion matrix in a report: a figure, and a grid whose cells open their sentences."""

from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from polyseme_flows.report.layout import across, panels
from polyseme_flows.report.page import TEMPLATES, Page

_COLOURS = "Blues"

# The page stays small and quick however many rows and classes there are. The tables have the rest.
MOST_CLASSES = 20
MOST_SENTENCES = 20
_MOST_ERRORS = 30
_LONGEST = 120


def add_confusion(
    page: Page, predictions: pd.DataFrame, classes: pd.DataFrame, name: str, number: int
) -> None:
    """``predictions`` is a concordance with ``label``, ``predicted`` and ``probability``.

    ``classes`` has each ``label``, the commonest first.
    """
    matrix = _Matrix(predictions, classes, MOST_CLASSES)
    page.widget(TEMPLATES / "confusion.html", matrix.data())
    most = across(MOST_CLASSES, least=0.3)
    counts = (matrix if most == MOST_CLASSES else _Matrix(predictions, classes, most)).counts
    caption = f"{name}: the share of each label's rows that got each prediction."
    page.figure(f"confusion_{number}", lambda: _figure(counts, name), caption, shown=False)


class _Matrix:
    """One model's commonest classes. All others share a last row and column."""

    def __init__(self, predictions: pd.DataFrame, classes: pd.DataFrame, most: int) -> None:
        self._names = list(classes["label"][:most])
        numbers = {name: number for number, name in enumerate(self._names)}
        if len(classes) > most:
            self._names.append(f"({len(classes) - most:,} others)")
        # Shuffled, so that a cell's first sentences are a sample and not the file's first page.
        rows = predictions.sample(frac=1, random_state=0)
        self._rows = rows.assign(
            down=rows["label"].map(numbers).fillna(most).astype(int),
            across=rows["predicted"].map(numbers).fillna(most).astype(int),
        )
        every = range(len(self._names))
        counts = self._rows.groupby(["down", "across"]).size().unstack(fill_value=0)
        counts = counts.reindex(index=every, columns=every, fill_value=0)
        self.counts = counts.set_axis(self._names, axis=0).set_axis(self._names, axis=1)

    def data(self) -> dict[str, Any]:
        """``grid`` and ``errors`` hold positions in ``cells``."""
        names, totals = self._names, self.counts.sum(axis=1).to_numpy()
        grid: list[list[int | None]] = [[None] * len(names) for _ in names]
        cells: list[dict[str, Any]] = []
        for _, rows in self._rows.groupby(["down", "across"]):
            down, across = rows["down"].iloc[0], rows["across"].iloc[0]
            grid[down][across] = len(cells)
            # The root lets a confusion of a few per cent show.
            shade = float(len(rows) / totals[down]) ** 0.5
            look = {"colour": to_hex(mpl.colormaps[_COLOURS](shade)), "dark": shade > 0.6}
            cells.append(_cell(names[down], names[across], rows) | look)
        wrong = self._rows[self._rows["label"] != self._rows["predicted"]]
        pairs = wrong.groupby(["label", "predicted"]).ngroup()
        first = len(cells)
        for pair in pairs.value_counts().index[:_MOST_ERRORS]:
            rows = wrong[pairs == pair]
            cells.append(_cell(rows["label"].iloc[0], rows["predicted"].iloc[0], rows))
        errors = list(range(first, len(cells)))
        classes = [name[:_LONGEST] for name in names]
        return {"classes": classes, "grid": grid, "errors": errors, "cells": cells}


def _figure(counts: pd.DataFrame, name: str) -> Figure:
    """``counts`` has a row for each label and a column for each prediction."""
    figure, (axes,) = panels(size=(1.3 + 0.26 * len(counts), 3), lines=len(counts) + 4)
    shares = counts.div(counts.sum(axis=1).clip(lower=1), axis=0)
    mesh = axes.pcolormesh(shares.to_numpy(), cmap=_COLOURS, vmin=0, vmax=1)
    predicted, down = (list(map(_short, axis)) for axis in (counts.columns, counts.index))
    axes.set_xticks(np.arange(len(predicted)) + 0.5, predicted)
    axes.tick_params(axis="x", rotation=90 * (len(predicted) * max(map(len, predicted)) > 18))
    axes.set_yticks(np.arange(len(down)) + 0.5, down)
    axes.set(title=name, xlabel="Predicted", ylabel="Label", ylim=(len(down), 0))
    figure.colorbar(mesh, ax=axes, label="Share of the label's rows", fraction=0.04)
    return figure


def _short(name: str) -> str:
    """Classes often differ only in their last characters."""
    most = across(20, least=0.21)
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"


def _cell(label: str, predicted: str, rows: pd.DataFrame) -> dict[str, Any]:
    sentences = [
        [
            row["left"],
            row["target"][:_LONGEST],
            row["right"],
            f"{row['label'][:_LONGEST]} → {row['predicted'][:_LONGEST]}, {row['probability']:.2f}, "
            + (f"line {row['line']}" if row["line"] else f"row {row['row']}"),
        ]
        for row in rows.head(MOST_SENTENCES).sort_values("row").to_dict("records")
    ]
    title = f"{label[:_LONGEST]} → {predicted[:_LONGEST]}"
    return {"title": title, "n": len(rows), "sentences": sentences}
