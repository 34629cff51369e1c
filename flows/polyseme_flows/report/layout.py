"""A figure's panels, which stand side by side on the screen and wrap to fit a paper's width."""

from math import ceil
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from polyseme.results.paper import current_sheet

Sharing = bool | Literal["row", "col"]

_MOST_LINES = 40
# All in inches.
_SCREEN = 10.4
_LINE = 0.16
_AXIS = 0.6
_LINE_NAMES = 1.0


def panels(
    count: int = 1,
    *,
    size: tuple[float, float] | None = None,
    least: float = 1.9,
    lines: int = 0,
    sharex: bool = False,
    sharey: bool = False,
) -> tuple[Figure, list[Axes]]:
    """A figure with this many panels, in as many rows as its width asks for.

    ``size`` is a panel's on the screen, and ``least`` the narrowest that it may be in a paper, in
    inches. A panel with named ``lines``, such as bars or a map's rows, is as tall as those need.
    """
    width, height = size or ((6.4, 3.6) if count == 1 else (4.8, 3.4) if count == 2 else (3.3, 2.9))
    sheet, names = current_sheet(), _LINE_NAMES * bool(lines)
    wide = _per_row(count, (sheet.width - names) / least if sheet else _SCREEN / width)
    down = ceil(count / wide)
    figure = _figure(down, wide, (width, height), lines)
    every = list(figure.subplots(down, wide, sharex=sharex, sharey=sharey, squeeze=False).flat)
    for at in range(count, len(every)):
        every[at].remove()
        every[at - wide].tick_params(labelbottom=True)
    return figure, every[:count]


def panel_grid(
    rows: int,
    columns: int,
    *,
    size: tuple[float, float] = (2.4, 2.2),
    sharex: Sharing = False,
    sharey: Sharing = False,
) -> tuple[Figure, NDArray[Any]]:
    """For panels whose rows and columns both have a meaning, so that they cannot wrap."""
    figure = _figure(rows, columns, size, 0)
    return figure, figure.subplots(rows, columns, sharex=sharex, sharey=sharey, squeeze=False)


def across(most: int, least: float) -> int:
    """How many things of ``least`` inches to set in a row: ``most``, or all that a paper fits."""
    sheet = current_sheet()
    return min(most, max(1, int(sheet.width / least))) if sheet else most


def lines_that_fit(most: int, stacked: int = 1) -> int:
    """How many named lines to give each of ``stacked`` panels: ``most``, or all that fit."""
    return min(most, max(3, (_MOST_LINES + 4) // stacked - 4)) if current_sheet() else most


def _per_row(count: int, room: float) -> int:
    """Four panels with room for three stand two and two."""
    return ceil(count / ceil(count / max(1, int(room))))


def _figure(down: int, wide: int, size: tuple[float, float], lines: int) -> Figure:
    width, height = size
    if (sheet := current_sheet()) is None:
        height = 0.9 + 0.26 * max(lines, 3) if lines else height
        return Figure(figsize=(0.5 + 1.5 * bool(lines) + width * wide, 0.4 + height * down))
    shaped = float(np.clip(sheet.width / wide * height / width, 1.4, 2.8 if down == 1 else 1.7))
    height = _AXIS + _LINE * max(lines, 3) if lines else shaped
    return Figure(figsize=(sheet.width, 0.15 + height * down))
