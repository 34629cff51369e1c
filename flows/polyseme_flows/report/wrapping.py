"""Break a figure's titles and axis labels so that they keep to their room."""

import re

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox

# In points.
_MARGIN = 3
_MOST_LINES = 3


def length(text: Text, words: str) -> float:
    """Of these words in that text's font, in points."""
    font = text.get_fontproperties()
    return text_to_path.get_text_width_height_descent(words, font, ismath=False)[0]


def pieces(words: str) -> list[str]:
    """Cut after each place where a line may end."""
    return re.split(r"(?<=[\s/_])|(?<=\w-)(?=\w)", words)


def wrapped(text: Text, words: str, room: float, most: int = _MOST_LINES) -> str:
    """In lines of ``room`` points. What is still too long loses its middle."""
    if length(text, words := " ".join(words.split())) <= room:
        return words
    lines = [""]
    for piece in pieces(words):
        if lines[-1] and len(lines) < most and length(text, (lines[-1] + piece).strip()) > room:
            lines.append("")
        lines[-1] += piece
    return "\n".join(_cut(text, line.strip(), room) for line in lines)


def _cut(text: Text, line: str, room: float) -> str:
    short, kept = line, min(len(line), 200)
    while kept > 2 and (needed := length(text, short)) > room:
        kept = max(2, min(kept - 1, int(kept * room / needed)))
        short = f"{line[: kept - kept // 2]}…{line[-(kept // 2) :]}"
    return short


class Headings:
    """A figure's titles and axis labels, with the words that they had at first."""

    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self._words: dict[Text, str] = {}

    def wrap(self) -> bool:
        """To the present layout. True if that changed any."""
        figure, changed = self._figure, False
        rooms = dict.fromkeys(figure.texts, figure.bbox.width)
        for axes in figure.axes:
            rooms |= _rooms(axes)
        for text, room in rooms.items():
            words = self._words.setdefault(text, text.get_text())
            fitted = wrapped(text, words, room * 72 / figure.dpi - 2 * _MARGIN)
            changed |= fitted != text.get_text()
            text.set_text(fitted)
        return changed


def _rooms(axes: Axes) -> dict[Text, float]:
    """In pixels. A label may reach halfway to the next panel that has one."""
    figure, box = axes.figure, axes.bbox
    others = [other for other in figure.axes if not other.bbox.overlaps(box)]
    beside = [other for other in others if other.bbox.y0 < box.y1 and box.y0 < other.bbox.y1]
    stacked = [other for other in others if other.bbox.x0 < box.x1 and box.x0 < other.bbox.x1]
    floor = max((legend.get_window_extent().y1 for legend in figure.legends), default=0)
    across, up = (0, figure.bbox.width), (floor, figure.bbox.height)
    rooms = {
        axes.xaxis.label: _centred(box, 0, [a.bbox for a in beside if a.get_xlabel()], across),
        axes.yaxis.label: _centred(box, 1, [a.bbox for a in stacked if a.get_ylabel()], up),
    }
    ends = [other.bbox.x0 for other in beside if other.bbox.x0 > box.x0]
    for title in axes.get_children():
        if isinstance(title, Text) and title not in axes.texts:
            is_left = title.get_horizontalalignment() == "left"
            rooms[title] = min([across[1], *ends]) - box.x0 if is_left else box.width
    return rooms


def _centred(box: Bbox, along: int, others: list[Bbox], ends: tuple[float, float]) -> float:
    middle = (box.min[along] + box.max[along]) / 2
    apart = [abs((other.min[along] + other.max[along]) / 2 - middle) for other in others]
    return float(min(2 * (middle - ends[0]), 2 * (ends[1] - middle), *apart))
