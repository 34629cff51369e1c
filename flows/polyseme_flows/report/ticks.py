"""Keep the labels of an axis apart: numbers are thinned out, and names are broken or turned."""

import re
from itertools import pairwise
from math import ceil

import numpy as np
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text

from polyseme_flows.report.labels import tick_labels
from polyseme_flows.report.wrapping import length, pieces, wrapped

_NUMBER = re.compile(r"[-+−]?[\d.,]*(e[-+−]?\d+)?%?")
# In points.
_GAP = 3
_TURNED = 80
#: The share of a figure's width that the names of its lines may take.
_NAMES = 0.36
#: Of text, on a page.
_MOST_LINES = 56


def _are_numbers(labels: dict[float, Text]) -> bool:
    """Classes that are called 1, 2 and 7 are names, since they do not rise with their places."""
    words = [label.get_text() for label in labels.values()]
    if not all(map(_NUMBER.fullmatch, words)):
        return False
    whole = [int(own) for own in words if own.isdecimal()]
    return whole in (sorted(whole), sorted(whole, reverse=True))


def break_line_names(figure: Figure) -> None:
    """Before any layout, which long names would leave no room."""
    for axes in figure.axes:
        labels = tick_labels(axes.yaxis)
        if not _are_numbers(labels):
            room = _NAMES * 72 * figure.get_figwidth()
            most = max(1, min(3, _MOST_LINES // len(labels)))
            names = [wrapped(label, label.get_text(), room, most) for label in labels.values()]
            axes.yaxis.set_ticks(list(labels), names)


def missing_height(axis: Axis) -> float:
    """By how many pixels a panel must grow for the names of its lines to stand apart."""
    labels = tick_labels(axis)
    return 0 if _are_numbers(labels) else (_crowding(labels, 1, 0.5) - 1) * axis.axes.bbox.height


def space_out(axis: Axis) -> bool:
    """True if anything changed."""
    labels, along = tick_labels(axis), int(axis is axis.axes.yaxis)
    crowding = _crowding(labels, along, 0.5 if along else _GAP)
    if crowding <= 1:
        return False
    places, names = list(labels), [label.get_text() for label in labels.values()]
    if _are_numbers(labels):
        step = ceil(crowding)
        first = next((n for n, name in enumerate(names) if not name.strip("0.")), 0) % step
        axis.set_ticks(places[first::step], names[first::step])
        return True
    label = labels[places[0]]
    if along or label.get_rotation() == 90:
        return False
    apart = np.diff(sorted(own.get_window_extent().intervalx.mean() for own in labels.values()))
    room = apart.min() * 72 / axis.figure.dpi - _GAP
    broken = [wrapped(label, name, room) for name in names]
    if all(length(label, piece.strip()) <= room for name in names for piece in pieces(name)):
        axis.set_ticks(places, broken)
    else:
        most = 2 if room > 2 * float(label.get_fontsize()) + _GAP else 1
        turned = [wrapped(label, name, _TURNED, most) for name in names]
        axis.set_ticks(places, turned, rotation=90, ha="center", multialignment="right")
    return True


def _crowding(labels: dict[float, Text], along: int, gap: float) -> float:
    """The room that the closest two need, over that which they have."""
    worst = 0.0
    for one, other in pairwise(labels[place] for place in sorted(labels)):
        here, there = one.get_window_extent(), other.get_window_extent()
        least = 0.5 if one.get_rotation() == 90 else gap
        needed = (here.size[along] + there.size[along]) / 2 + least * one.figure.dpi / 72
        apart = abs((here.get_points() - there.get_points())[:, along].mean())
        worst = max(worst, needed / max(apart, 1e-3))
    return worst
