"""Offsets, and the other ways in which tools count them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from polyseme.corpus import Span
from polyseme.readers.matching import fold
from polyseme.readers.options import Offsets
from polyseme.readers.rows import RowError, quoted
from polyseme.readers.words import is_whole

#: The wrong ways, the likelier first, each with the words that diagnose it.
COUNTINGS: dict[Offsets, str] = {
    "bytes": "count UTF-8 bytes",
    "utf-16": "count UTF-16 units",
    "from-1": "count from 1",
    "from-1-inclusive": "count from 1, with the end included",
    "inclusive": "include the end",
}
_SHIFTS = {"from-1": (1, 1), "from-1-inclusive": (1, 0), "inclusive": (0, -1)}
_UNITS = {"bytes": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}
#: Spreadsheets, pandas and R save 3 as 3.0, 3,0 or 3e+00. But 3,000 could be three thousand.
_NUMBER = re.compile(r"\+?\d{1,9}(?:,0{1,2}|(?:\.\d{0,20})?(?:[eE][+-]?0?\d)?)")
#: 2:7, 2-7, (2, 7) or [2 7]. A spreadsheet takes 2:7 for a time, and saves 02:07:00.
_SPAN = re.compile(r"[(\[]? ?([0-9]{1,9})(?: ?[:,;–-] ?| )([0-9]{1,9})(?::00(?: AM)?)? ?[)\]]?")
#: The share of rows that another counting must explain before it is blamed.
_EXPLAINED = 0.9


class Offset(NamedTuple):
    """One row's offsets as they were given, with the target that they should hold, if any."""

    text: str
    start: int
    end: int
    target: str = ""

    def span(self, counting: Offsets) -> Span | None:
        """In characters from 0; None if, counted so, they are no part of the text."""
        start, end = self.start, self.end
        if counting in _UNITS:
            encoding, width = _UNITS[counting]
            units = self.text.encode(encoding)
            if end * width > len(units):
                return None
            try:
                start, end = (len(units[: at * width].decode(encoding)) for at in (start, end))
            except UnicodeDecodeError:
                return None
        elif counting in _SHIFTS:
            start, end = start - _SHIFTS[counting][0], end - _SHIFTS[counting][1]
        return Span(start, end) if 0 <= start < end <= len(self.text) else None

    def fits(self, counting: Offsets) -> bool:
        """Whether they hold the target or, when there is none to compare, whole words."""
        span = self.span(counting)
        if span is None:
            return False
        piece = self.text[span.start : span.end]
        if self.target:
            return fold(piece) == fold(self.target).strip()
        return piece == piece.strip() and is_whole(self.text, span)

    def other_countings(self) -> Iterator[Offsets]:
        return (counting for counting in COUNTINGS if self.fits(counting))


def as_whole_number(cell: str) -> int | None:
    if cell.isdecimal() and len(cell) <= 9:
        return int(cell)
    if not _NUMBER.fullmatch(cell := cell.strip()):
        return None
    number = float(cell.replace(",", "."))
    return int(number) if number.is_integer() else None


def whole_number(column: str, cell: str) -> int:
    if (number := as_whole_number(cell)) is None:
        what = quoted(cell) if cell.strip() else "empty"
        raise RowError(f"{column} is {what}, but must be a whole number, 0 or more")
    return number


def as_span(cell: str) -> tuple[int, int] | None:
    found = _SPAN.fullmatch(cell.strip())
    return (int(found[1]), int(found[2])) if found else None


def span_numbers(column: str, cell: str) -> tuple[int, int]:
    if (numbers := as_span(cell)) is None:
        raise RowError(f"{column} is {quoted(cell)}, but must be a start and an end, such as 2:7")
    return numbers


def is_given(cell: str) -> bool:
    """Whether a column of numbers has a value here. R writes a missing one as NA."""
    return cell.strip() not in ("", "NA")


def suspected_counting(offsets: Sequence[Offset]) -> Offsets | None:
    """The counting that explains a file better than characters from 0 do, if one does.

    One row proves little, since a shifted span can land on other whole words by chance.
    """
    as_characters = sum(offset.fits("characters") for offset in offsets)
    if as_characters == len(offsets):
        return None
    fitting = {way: sum(offset.fits(way) for offset in offsets) for way in COUNTINGS}
    best = max(fitting, key=fitting.__getitem__)
    return best if as_characters < fitting[best] >= _EXPLAINED * len(offsets) else None


def diagnosis(counting: Offsets) -> str:
    return f"The offsets seem to {COUNTINGS[counting]}: if so, pass --offsets {counting}"
