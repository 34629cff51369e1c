"""Where a figure's labels lie, and which of them a reader could not read."""

from collections.abc import Iterator
from itertools import combinations

from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.legend import Legend
from matplotlib.text import Text

from polyseme_flows.report.figures import SMALLEST

#: The height of a page's text, less a caption, in inches.
TALLEST = 9.0
# A line's box is taller than its letters.
_SLACK = 0.01


def tick_labels(axis: Axis) -> dict[float, Text]:
    """Those that are drawn, by their place on the axis."""
    low, high = sorted(axis.get_view_interval())
    slack, at = 1e-9 * (high - low), int(axis is axis.axes.yaxis)
    placed = {label.get_position()[at]: label for label in axis.get_majorticklabels()}
    return {p: own for p, own in placed.items() if low - slack <= p <= high + slack}


def legends(figure: Figure) -> list[Legend]:
    return [*figure.legends, *filter(None, (axes.get_legend() for axes in figure.axes))]


def labels(figure: Figure) -> list[Text]:
    return [text for text in _texts(figure) if text.get_visible() and text.get_text().strip()]


def _texts(figure: Figure) -> Iterator[Text]:
    yield from figure.texts
    for legend in legends(figure):
        yield from (legend.get_title(), *legend.get_texts())
    for axes in filter(lambda axes: axes.get_visible(), figure.axes):
        # Its titles, and what was written on it.
        yield from (child for child in axes.get_children() if isinstance(child, Text))
        for axis in (axes.xaxis, axes.yaxis):
            if axes.axison and axis.get_visible():
                yield from (axis.label, axis.get_offset_text(), *tick_labels(axis).values())


def missing_glyphs(figure: Figure) -> str:
    """The characters of its labels that none of Matplotlib's present fonts has."""
    families = FontProperties().get_family()
    fonts = [get_font(findfont(FontProperties(family=[family]))) for family in families]
    signs = dict.fromkeys(
        sign for text in labels(figure) for sign in "".join(text.get_text().split())
    )
    return "".join(s for s in signs if not any(font.get_char_index(ord(s)) for font in fonts))


def faults(figure: Figure) -> list[str]:
    """Of a figure that has been laid out: each label that is too small, cut off or overlaid."""
    slack = _SLACK * figure.dpi
    boxes = [(text, text.get_window_extent().padded(-slack)) for text in labels(figure)]
    found = [f"it is over {TALLEST:g} inches tall"] * bool(figure.get_figheight() > TALLEST)
    for text, box in boxes:
        if float(text.get_fontsize()) < SMALLEST:
            found.append(f"{text.get_text()!r} is below {SMALLEST} points")
        if not (figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max)):
            found.append(f"{text.get_text()!r} is cut off")
    for (one, here), (other, there) in combinations(boxes, 2):
        if here.overlaps(there):
            found.append(f"{one.get_text()!r} overlaps {other.get_text()!r}")
    return found
