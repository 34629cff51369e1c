"""A scatter of each word's uses, in which a point leads to its sentence."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from polyseme_flows.report.figures import CONTROL, colour
from polyseme_flows.report.layout import panels
from polyseme_flows.report.legends import legend_below
from polyseme_flows.report.page import TEMPLATES, Page

# The page stays small and quick however many uses there are. The tables have the rest.
MOST_POINTS = 12_000
MOST_PANELS = 300
_MOST_IN_PANEL = 400
_LONGEST = 120
_MARKERS = "os^Dv"
_DRAWN_KINDS = 5
_POINTS: dict[str, Any] = {"ls": "", "ms": 3.5, "mew": 0, "alpha": 0.8}


def add_scatter(page: Page, points: pd.DataFrame) -> None:
    """``points`` is a concordance with ``panel`` (a word), ``x``, ``y`` and ``kind`` (a colour).

    It may have ``ringed``, for points to draw attention to, a ``note`` on each sentence, and an
    ``about`` that is said under a panel's name. Panels keep their order of appearance.
    """
    points = points.dropna(subset=["x", "y"])
    every = [rows for _, rows in points.groupby("panel", sort=False)]
    if shown := every[:MOST_PANELS]:
        most = min(_MOST_IN_PANEL, MOST_POINTS // len(shown))
        data = {"panels": [_panel(rows, most) for rows in shown], "total": len(every)}
        page.widget(TEMPLATES / "scatter.html", data)


def scatter_figure(points: pd.DataFrame, most: int = 6) -> Figure:
    """The first panels of the same ``points``, for ``Page.figure``."""
    shown = list(points.dropna(subset=["x", "y"]).groupby("panel", sort=False))[:most]
    figure, every = panels(max(1, len(shown)), size=(3.1, 2.8), least=1.3)
    # One legend serves all panels, so a kind has the same mark in each, and no other kind has it.
    keys: dict[Any, Line2D] = {}
    for axes, (name, rows) in zip(every, shown, strict=False):
        named = _kinds(rows)[:_DRAWN_KINDS]
        for kind, own in [
            (None, rows[~rows["kind"].isin(named)]),
            *((kind, rows[rows["kind"] == kind]) for kind in named),
        ]:
            if len(own):
                number = list(keys).index(kind) if kind in keys else len(keys)
                look: dict[str, Any] = _POINTS | {"color": CONTROL, "marker": "."}
                if kind is not None:
                    look |= {"color": colour(number), "marker": _MARKERS[number % len(_MARKERS)]}
                # A legend drops a label that begins with an underscore.
                label = f" {_cut('others' if kind is None else kind, 24)}"
                (keys[kind],) = axes.plot(own["x"], own["y"], label=label, **look)
        axes.set(title=_cut(name, 30), xticks=[], yticks=[])
    return legend_below(figure, *keys.values(), columns=2 * min(len(shown), 3)) if keys else figure


def _cut(text: object, longest: int = _LONGEST) -> str:
    whole = str(text)
    return whole if len(whole) <= longest else whole[: longest - 1] + "…"


def _kinds(rows: pd.DataFrame) -> list[Any]:
    """From the commonest."""
    return list(rows["kind"].value_counts().index)


def _panel(rows: pd.DataFrame, most: int) -> dict[str, Any]:
    kinds, counts = _kinds(rows), rows["kind"].value_counts()
    rows = rows.assign(**{n: v for n, v in (("ringed", False), ("note", "")) if n not in rows})
    # A sample takes the ringed points, and then from each kind in turn, so no rare one is lost.
    mixed = rows.reset_index(drop=True).sample(frac=1, random_state=0)
    turn = mixed.groupby("kind").cumcount().where(~mixed["ringed"].astype(bool), -1)
    sample = mixed.loc[turn.sort_values(kind="stable").index[:most]].sort_index()
    places = sample[["x", "y"]].to_numpy(float)
    middle = (places.max(axis=0) + places.min(axis=0)) / 2
    places = (places - middle) / (np.ptp(places, axis=0).max() or 1)
    numbers = {kind: number for number, kind in enumerate(kinds)}
    return {
        "name": _cut(rows["panel"].iloc[0]),
        "about": str(rows["about"].iloc[0]) if "about" in rows else "",
        "n": len(rows),
        "kinds": [[_cut(kind), int(counts[kind]), colour(numbers[kind])] for kind in kinds],
        "points": [
            [
                *place,
                numbers[row["kind"]],
                int(row["ringed"]),
                row["left"],
                _cut(row["target"]),
                row["right"],
                ", ".join(filter(None, [_cut(row["note"], 300), _where(row)])),
            ]
            for place, row in zip(places.round(3).tolist(), sample.to_dict("records"), strict=True)
        ],
    }


def _where(row: dict[Any, Any]) -> str:
    return f"line {row['line']}" if row["line"] else f"row {row['row']}"
