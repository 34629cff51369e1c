"""A booktabs table that fits its width, and is never scaled to do so.

Intervals stand beside their figures, or else below them. Columns that still do not fit follow in a
second block, and rows that would overrun the page in a second float.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from math import ceil

import pandas as pd

from polyseme_flows.report.latex import ems, escaped
from polyseme_flows.report.table_cells import Column, columns_of, under_headings, without_constants

# In points.
_SIZE = 9
_GAP = 7
_MOST_LINES = 50
#: The share of the width that text may take before it wraps.
_TEXT = 0.5


class _Set:
    """A column as it is set."""

    def __init__(
        self, column: Column, stacked: bool, room: float, whole_head: bool = False
    ) -> None:
        self.column = column
        pairs = zip(column.cells, column.intervals, strict=True)
        self._cells = [[*filter(None, p)] if stacked else [" ".join(p).strip()] for p in pairs]
        lines = [line for cell in self._cells for line in cell]
        needed = _SIZE * max(map(ems, [*lines, *column.head.split(), column.head * whole_head]))
        self._wraps = needed > room and not column.is_number
        self.width = room if self._wraps else needed
        self.head = _lines(column.head, self.width)
        self.align = "r" if column.is_number else "l"

    def lines(self, row: int) -> list[str]:
        cell = self._cells[row]
        return _lines(" ".join(cell), self.width) if self._wraps else cell


def latex_table(table: pd.DataFrame, caption: str, label: str, width: float, wide: bool) -> str:
    """``width`` is in inches. A ``wide`` one spans both columns of a page."""
    columns, caption = without_constants(columns_of(table), caption)
    if any(any(column.intervals) for column in columns) and "interval" not in caption:
        caption += " Brackets hold 95% intervals."
    columns, headings = under_headings(columns)
    blocks = _blocks(columns, 72.27 * width)
    spare = min((72.27 * width - _width(block)) / len(block) for block in blocks)
    gap = _GAP + min(5, max(0, int(spare)))
    kind, floats = "table" + "*" * wide, []
    for number, parts in enumerate(_floats(blocks, headings)):
        ending = rf"\caption{{{escaped(caption.strip())}}}\label{{tab:{safe_label(label)}}}"
        lines = [
            rf"\begin{{{kind}}}[tp]",
            rf"\centering\fontsize{{{_SIZE}}}{{11}}\selectfont"
            rf"\setlength{{\tabcolsep}}{{{gap / 2:.1f}pt}}",
            "\n\\par\\medskip\n".join(parts),
            rf"\caption{{Table~\ref{{tab:{safe_label(label)}}}, continued.}}" if number else ending,
            rf"\end{{{kind}}}",
        ]
        floats.append("\n".join(lines) + "\n")
    return "".join(floats)


def safe_label(name: str) -> str:
    """For a label or a file's name."""
    return re.sub(r"[^A-Za-z0-9_-]+", "-", name)


def _width(columns: list[_Set]) -> float:
    return sum(own.width for own in columns) + _GAP * (len(columns) - 1)


def _blocks(columns: list[Column], room: float) -> list[list[_Set]]:
    loose = [(False, room, True), (False, room, False), (False, room * 0.42, False)]
    for way in loose + [(True, room * share, False) for share in (1, _TEXT, _TEXT / 2)]:
        every = [_Set(column, *way) for column in columns]
        if _width(every) <= room:
            return [every]
    naming = sum(column.names_rows for column in columns[:-1])
    for count in range(naming, -1, -1):
        # The widest names wrap first.
        for text in range(int(room * _TEXT), 40, -4):
            keys = [_Set(column, True, text) for column in columns[:count]]
            if _width(keys) <= room * 0.62:
                return _split(keys, columns[count:], room)
    raise AssertionError("no names at all always fit")


def _split(keys: list[_Set], others: list[Column], room: float) -> list[list[_Set]]:
    blocks = [list(keys)]
    for column in others:
        own = _Set(column, True, room - _width(keys) - _GAP - 1)
        if _width([*blocks[-1], own]) > room and len(blocks[-1]) > len(keys):
            blocks.append(list(keys))
        blocks[-1].append(own)
    return blocks


def _floats(blocks: list[list[_Set]], headings: list[str]) -> Iterator[list[str]]:
    parts: list[str] = []
    used, rows = 0.0, len(headings)
    for block in blocks:
        head = 2 + max(len(own.head) for own in block)
        lines = [max(1, *(len(own.lines(row)) for own in block)) for row in range(rows)]
        heights = [own + 0.2 * (own > 1) for own in lines]
        for row, heading in enumerate(headings):
            heights[row] += 1.4 * bool(heading and (not row or heading != headings[row - 1]))
        even = sum(heights) / max(1, ceil(sum(heights) / (_MOST_LINES - head)))
        for chunk in _chunks(heights, even):
            height = head + sum(heights[row] for row in chunk)
            if parts and used + height > _MOST_LINES:
                yield parts
                parts, used = [], 0
            parts.append(_tabular(block, chunk, headings))
            used += height
    yield parts


def _chunks(heights: list[float], most: float) -> list[list[int]]:
    chunks: list[list[int]] = [[]]
    for row in range(len(heights)):
        if sum(heights[own] for own in chunks[-1]) >= most:
            chunks.append([])
        chunks[-1].append(row)
    return chunks


def _tabular(block: list[_Set], rows: list[int], headings: list[str]) -> str:
    body: list[str] = []
    for heading, run in groupby(rows, headings.__getitem__):
        body += [r"\addlinespace"] * bool(body)
        if heading:
            words = _cell(_lines(heading, max(0.9 * _width(block), 120)), "l", "t")
            body.append(rf"\multicolumn{{{len(block)}}}{{@{{}}l@{{}}}}{{\itshape {words}}} \\")
        for row in run:
            cells = [(own.lines(row), own.align) for own in block]
            end = r" \\" + r" \addlinespace[2pt]" * any(len(lines) > 1 for lines, _ in cells)
            body.append(" & ".join(_cell(*cell, "t") for cell in cells) + end)
    lines = [
        rf"\begin{{tabular}}{{@{{}}{''.join(own.align for own in block)}@{{}}}}",
        r"\toprule",
        " & ".join(_cell(own.head, own.align, "b") for own in block) + r" \\",
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines)


def _cell(lines: list[str], align: str, level: str) -> str:
    words = r"\\".join(map(escaped, lines))
    if len(lines) < 2:
        return words
    return rf"\begin{{tabular}}[{level}]{{@{{}}{align}@{{}}}}{words}\end{{tabular}}"


def _lines(text: str, room: float) -> list[str]:
    """Broken here, since LaTeX would let a word that it cannot hyphenate stick out."""
    lines = [""]
    for word in re.split(r"(?<=[ /_-])", text):
        for piece in word if _SIZE * ems(word.strip()) > room else [word]:
            if lines[-1] and _SIZE * ems((lines[-1] + piece).strip()) > room:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]
