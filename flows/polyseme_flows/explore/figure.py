"""A view as a figure for a paper, drawn from the same points and colours as the page."""

import io
import threading
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from polyseme.results.paper import WIDTHS
from polyseme_flows.explore.colouring import HIDDEN, Colouring
from polyseme_flows.explore.library import Plane
from polyseme_flows.explore.view import Pane, View
from polyseme_flows.report.figures import encode, style

_DOTS_PER_INCH = 400
#: More points than this are stored as an image, or the paper would be slow to open.
_MOST_SHAPES = 5000
#: In inches: a character of the legend, what else an entry takes, and a line.
_CHARACTER, _ENTRY, _LINE = 0.066, 0.3, 0.15
_LONGEST = 36
#: Matplotlib's settings are those of the whole process.
_DRAWING = threading.Lock()


class Panel(NamedTuple):
    pane: Pane
    model: str
    plane: Plane
    #: The typed sentence's, by layer.
    landings: Mapping[int, tuple[float, float]]


def draw(view: View, panels: Sequence[Panel], colours: Colouring, kind: str) -> bytes:
    with _DRAWING, style(paper=True):
        figure = build(view, panels, colours)
        if kind != "png":
            return encode(figure, kind)
        figure.savefig(buffer := io.BytesIO(), format=kind)
        return buffer.getvalue()


def build(view: View, panels: Sequence[Panel], colours: Colouring) -> Figure:
    """One map is a column wide, and two are a page."""
    width = WIDTHS["column" if len(panels) == 1 else "page"]
    keys = [_key(entry.label, entry.colour) for entry in colours.legend if entry.n and view.colour]
    keys += [_key("selected", "none", edge="black")] * bool(view.selection)
    keys += [_key("typed sentence", "black", "*", size=7)] * any(own.landings for own in panels)
    longest = max((len(str(key.get_label())) for key in keys), default=0)
    across = max(1, min(len(keys), int(width / (_ENTRY + _CHARACTER * longest))))
    lines = -(-len(keys) // across) + bool(view.colour)
    height = width / len(panels) + 0.35 + _LINE * lines
    figure = Figure(figsize=(width, height), dpi=_DOTS_PER_INCH)
    for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        _map(axes, panel, colours, view.selection)
    if keys:
        title = _short(view.colour) or None
        options = {"handlelength": 0.8, "title_fontsize": "medium"}
        figure.legend(
            handles=keys, loc="outside lower center", ncols=across, title=title, **options
        )
    return figure


def _map(axes: Axes, panel: Panel, colours: Colouring, selection: list[int]) -> None:
    points, layer = panel.plane.points, panel.pane.layer
    shown = np.flatnonzero((colours.codes != HIDDEN) & np.isfinite(points[:, 0]))
    # In no order of the corpus, or the last file's colour would cover the others.
    shown = np.random.default_rng(0).permutation(shown)
    size, many = float(np.clip(4000 / max(1, len(shown)), 0.3, 14)), len(shown) > _MOST_SHAPES
    paints = np.array([to_rgb(entry.colour) for entry in colours.legend])[colours.codes[shown]]
    x, y = points[shown].T
    axes.scatter(x, y, size, paints, alpha=0.8, linewidths=0, rasterized=many)
    x, y = points[np.intersect1d(shown, np.array(selection, np.intp))].T
    ring = min(0.5, size / 4)
    axes.scatter(x, y, size, "none", edgecolors="black", linewidths=ring, rasterized=many)
    if panel.landings:
        axes.plot(*panel.landings[layer], "*", color="black", mec="white", mew=0.5, markersize=11)
    left, right, bottom, top = panel.pane.window or (-1, 1, -1, 1)
    axes.set(xlim=(left, right), ylim=(bottom, top), xticks=[], yticks=[], aspect="equal")
    axes.spines[:].set(visible=True, color="#999999", linewidth=0.5)
    axes.set_title(f"{_short(panel.model.rpartition('/')[2].partition('@')[0])}, layer {layer}")
    axes.set_xlabel(panel.plane.caption)


def _key(label: str, colour: str, marker: str = "o", edge: str = "none", size: int = 4) -> Line2D:
    return Line2D([], [], label=_short(label), ls="", marker=marker, ms=size, mfc=colour, mec=edge)


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
