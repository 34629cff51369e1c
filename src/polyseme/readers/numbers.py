"""A column of numbers as people and spreadsheets write them, with decimal points or commas."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

from polyseme.errors import InputError
from polyseme.readers.rows import first_and_count, quoted

_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?%?")
# Its mark could as well set off thousands.
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}%?")
# These cannot be read in two ways: 1,234.5, 1.234,5 and 1 234,5.
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,. ])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+")
_MISSING = frozenset(("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"))
IN_DOUBT = (
    "may have a decimal mark or a separator of thousands. Write decimals with a point "
    "throughout, and thousands with no separator"
)


def is_missing(cell: str) -> bool:
    """Whether it is empty, or what R, pandas or a database writes for no value."""
    return _tidy(cell) in _MISSING


def as_number(cell: str) -> float | None:
    """A cell by itself, with either mark as the decimal one. ``45%`` is 45."""
    if not _NUMBER.fullmatch(text := _tidy(cell)):
        return None
    value = float(text.replace(",", ".").removesuffix("%"))
    return value if math.isfinite(value) else None


def mostly_numbers(cells: Iterable[str]) -> bool:
    """Whether over half of those that are not missing are."""
    numbers = [as_number(cell) is not None for cell in cells if not is_missing(cell)]
    return 2 * sum(numbers) > len(numbers)


def in_doubt(cells: Iterable[str]) -> set[str]:
    """Those such as ``1,234``, where the others do not show the mark to be the decimal one."""
    texts = {cell: _tidy(cell) for cell in set(cells) if as_number(cell) is not None}
    decimal = {m for text in texts.values() if not _EITHER_WAY.fullmatch(text) for m in text}
    other = "," if "," not in decimal else "." if "." not in decimal else None
    return {cell for cell, text in texts.items() if other and other in text}


def read_numbers(column: str, cells: Sequence[str], where: Callable[[int], str]) -> list[float]:
    """NaN for a missing one. ``where`` gives the file and line of the cell with that position.

    A cell that is no number is refused, and so is one that its column leaves in doubt.
    """
    texts = {number: _tidy(cell) for number, cell in enumerate(cells) if not is_missing(cell)}

    def refuse(doubtful: Callable[[str], object], why: str) -> None:
        if found := [number for number, text in texts.items() if doubtful(text)]:
            place = first_and_count(where(found[0]), len(found))
            raise InputError(f"{place}: the {column} {quoted(cells[found[0]])} {why}")

    refuse(
        lambda text: as_number(text) is None,
        "is not a number such as 1234.5 or 1234,5. Correct it, or empty the cell",
    )
    refuse(in_doubt(texts.values()).__contains__, IN_DOUBT)
    percent = 2 * sum("%" in text for text in texts.values()) > len(texts)
    refuse(
        lambda text: ("%" in text) != percent,
        f"is {'no' if percent else 'a'} percentage, unlike most of its column. Write all alike",
    )
    return [math.nan if (value := as_number(cell)) is None else value for cell in cells]


def _tidy(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell).strip().lower()
    text = text.replace("\N{MINUS SIGN}", "-").replace(" %", "%")
    return text.replace(grouped[1], "") if (grouped := _GROUPED.fullmatch(text)) else text
