"""Make a figure fit a paper's width, with its text at full size."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from polyseme_flows.report import ticks
from polyseme_flows.report.characters import legible
from polyseme_flows.report.figures import SMALLEST, style
from polyseme_flows.report.labels import TALLEST, labels
from polyseme_flows.report.one_legend import gather_legends
from polyseme_flows.report.wrapping import Headings

_ROUNDS = 6
# In inches.
_LOWEST_PANEL = 0.7
_LOWEST_FIGURE = 2.3


class PaperFigure(Figure):
    """Matplotlib reads its settings again when it saves, and would then write Type 3 fonts."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with style(paper=True):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=150)
        return image.getvalue()


def fitted(figure: Figure, width: float) -> Figure:
    """Call it in the paper's style. The figure may have been made for any width."""
    figure.__class__ = PaperFigure
    FigureCanvasAgg(figure)
    if not isinstance(engine := figure.get_layout_engine(), ConstrainedLayoutEngine):
        figure.set_layout_engine(engine := ConstrainedLayoutEngine())
    given, height = figure.get_size_inches()
    figure.set_size_inches(width, max(height * width / given, min(height, _LOWEST_FIGURE)))
    for text in labels(figure):
        text.set(text=legible(text.get_text()), size=max(SMALLEST, float(text.get_fontsize())))
    _drop_repeats(figure)
    ticks.break_line_names(figure)
    gather_legends(figure)
    headings = Headings(figure)
    for _ in range(_ROUNDS):
        with _quietly():
            engine.execute(figure)
        # Numbers are thinned out only when the panels have their last size.
        changed = headings.wrap() | _grow(figure)
        if not changed and not sum(ticks.space_out(axis) for axis in _every_axis(figure)):
            break
    with _quietly():
        # Only drawing puts legends and the labels of colour bars in their places.
        figure.draw_without_rendering()
    return figure


def _every_axis(figure: Figure) -> list[Axis]:
    return [axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)]


@contextmanager
def _quietly() -> Iterator[None]:
    with warnings.catch_warnings():
        # A later round may make room. If none does, the labels' faults say so.
        warnings.filterwarnings("ignore", "constrained_layout not applied")
        yield


def _grow(figure: Figure) -> bool:
    """Until each panel is tall enough, or the page is full."""
    missing = 0.0
    for axes in figure.axes:
        if place := axes.get_subplotspec():
            low = _LOWEST_PANEL * figure.dpi - axes.bbox.height
            own = max(low, ticks.missing_height(axes.yaxis)) / figure.dpi
            missing = max(missing, own * place.get_geometry()[0])
    height = figure.get_figheight()
    grown = min(TALLEST, height + 1.05 * missing + 0.03)
    if missing <= 0 or grown <= height:
        return False
    figure.set_figheight(grown)
    return True


def _drop_repeats(figure: Figure) -> None:
    """Panels of one row say once what their vertical axis is, and those of a column likewise."""
    rows: dict[object, list[Axes]] = {}
    columns: dict[object, list[Axes]] = {}
    for axes in figure.axes:
        if place := axes.get_subplotspec():
            rows.setdefault((place.get_gridspec(), place.rowspan), []).append(axes)
            columns.setdefault((place.get_gridspec(), place.colspan), []).append(axes)
    for row in rows.values():
        for left, right in reversed(list(pairwise(row))):
            if left.get_ylabel() == right.get_ylabel():
                right.set_ylabel("")
    for column in columns.values():
        for upper, lower in pairwise(column):
            if upper.get_xlabel() == lower.get_xlabel():
                upper.set_xlabel("")
    for row in rows.values():
        if len(row) > 2 and len({axes.get_xlabel() for axes in row}) == 1 and len(row) % 2:
            for axes in row[: len(row) // 2] + row[len(row) // 2 + 1 :]:
                axes.set_xlabel("")
