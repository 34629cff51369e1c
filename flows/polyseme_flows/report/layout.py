"""A figure's panels, which stand side by side on the screen and wrap to fit a paper's width."""

from math import ceil
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from polyseme.results.paper import current_sheet

Sharing = bool | Literal["row", "col"]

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
    across = _across(count, (sheet.width - names) / least if sheet else _SCREEN / width)
    down = ceil(count / across)
    figure = _figure(down, across, (width, height), lines)
    every = list(figure.subplots(down, across, sharex=sharex, sharey=sharey, squeeze=False).flat)
    for at in range(count, len(every)):
        every[at].remove()
        every[at - across].tick_params(labelbottom=True)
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


def _across(count: int, room: float) -> int:
    """Four panels with room for three stand two and two."""
    return ceil(count / ceil(count / max(1, int(room))))


def _figure(down: int, across: int, size: tuple[float, float], lines: int) -> Figure:
    width, height = size
    if (sheet := current_sheet()) is None:
        height = 0.9 + 0.26 * max(lines, 3) if lines else height
        return Figure(figsize=(0.5 + 1.5 * bool(lines) + width * across, 0.4 + height * down))
    shaped = float(np.clip(sheet.width / across * height / width, 1.4, 2.3))
    height = _AXIS + _LINE * max(lines, 3) if lines else shaped
    return Figure(figsize=(sheet.width, 0.15 + height * down))
