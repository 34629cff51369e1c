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
_FAINT = 0.15
_FARTHEST = 1.5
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
    keys += [_key("pale: not selected", "#DDDDDD")] * bool(view.selection)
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
    chosen = np.isin(shown, selection)
    paints = np.array([to_rgb(entry.colour) for entry in colours.legend])[colours.codes[shown]]
    for own, alpha in [(~chosen, _FAINT if chosen.any() else 0.8), (chosen, 1)]:
        x, y = points[shown[own]].T
        axes.scatter(x, y, size, paints[own], alpha=alpha, linewidths=0, rasterized=many)
    seen = points[shown]
    if panel.landings:
        axes.plot(*panel.landings[layer], "*", color="black", mec="white", mew=0.5, markersize=11)
        seen = np.vstack([seen, panel.landings[layer]])
    left, right, bottom, top = panel.pane.window or _around(seen)
    axes.set(xlim=(left, right), ylim=(bottom, top), xticks=[], yticks=[], aspect="equal")
    axes.spines[:].set(visible=True, color="#999999", linewidth=0.5)
    axes.set_title(f"{_short(panel.model.rpartition('/')[2].partition('@')[0])}, layer {layer}")
    axes.set_xlabel(panel.plane.caption)


def _around(points: np.ndarray) -> tuple[float, float, float, float]:
    """A square that holds them, but for the few that lie far outside the page's frame too."""
    inside = points.clip(-_FARTHEST, _FARTHEST) if len(points) else np.zeros((1, 2))
    low, high = inside.min(axis=0), inside.max(axis=0)
    (x, y), half = (low + high) / 2, 0.54 * (high - low).max() or 1
    return x - half, x + half, y - half, y + half


def _key(label: str, colour: str, marker: str = "o", size: int = 4) -> Line2D:
    return Line2D(
        [], [], label=_short(label), ls="", marker=marker, ms=size, mfc=colour, mec="none"
    )


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
