"""A paper's figure has one legend, below its panels, where it hides no data."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text

from polyseme_flows.report.labels import legends
from polyseme_flows.report.wrapping import length, wrapped

# In points: beside the legend, and what a key takes beside its words.
_MARGINS = 12
_KEY = 26


class _Key(NamedTuple):
    words: str
    look: str
    handle: Any
    text: Text


def gather_legends(figure: Figure) -> None:
    """The figure grows by the legend's height."""
    keys = _distinct({legend: _keys(legend) for legend in legends(figure)})
    for legend in legends(figure):
        legend.remove()
    if not keys:
        return
    room = 72 * figure.get_figwidth() - _MARGINS
    needs = [_KEY + length(key.text, key.words) for key in keys]
    fitting = (
        n for n in range(len(keys), 1, -1) if sum(map(max, np.array_split(needs, n))) <= room
    )
    names = [wrapped(key.text, key.words, room - _KEY) for key in keys]
    handles = [key.handle for key in keys]
    legend = figure.legend(handles, names, loc="outside lower center", ncols=next(fitting, 1))
    figure.set_figheight(figure.get_figheight() + legend.get_window_extent().height / figure.dpi)


def _keys(legend: Legend) -> list[_Key]:
    title = legend.get_title().get_text()
    return [
        _Key(_after(title, text.get_text()), _look(handle), handle, text)
        for handle, text in zip(legend.legend_handles, legend.get_texts(), strict=True)
    ]


def _look(handle: Artist | None) -> str:
    parts = ("color", "facecolor", "linestyle", "marker", "paths")
    return str([get() for part in parts if (get := getattr(handle, f"get_{part}", None))])


def _distinct(own: dict[Legend, list[_Key]]) -> list[_Key]:
    """Where panels use one mark in different ways, each key is called after its panel."""
    keys = {(key.words, key.look): key for each in own.values() for key in each}
    if len(own) < 2 or all(len(set(side)) == len(keys) for side in zip(*keys, strict=True)):
        return list(keys.values())
    return [
        key._replace(words=_after(_panel(legend), key.words))
        for legend in own
        for key in own[legend]
    ]


def _panel(legend: Legend) -> str:
    axes = legend.axes
    return axes.get_title("left") or axes.get_title() if axes else ""


def _after(heading: str, words: str) -> str:
    return f"{heading}: {words}" if heading else words
