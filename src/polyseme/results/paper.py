"""What a report is asked for when it is drawn for a paper, and not for the screen."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from polyseme.errors import InputError

#: In inches, as ACL's style has them.
WIDTHS = {"column": 3.03, "page": 6.3}
_NARROWEST, _WIDEST = 2.5, 20

Width = Literal["column", "page"] | float


class Methods(NamedTuple):
    """A paragraph on how a result was made."""

    #: Cites by author and year.
    text: str
    #: Cites with natbib's ``\\citep``.
    latex: str
    #: The works that it cites.
    bibtex: str


@dataclass(frozen=True)
class Sheet:
    #: In inches.
    width: float = WIDTHS["column"]
    #: The figures to draw, in which None stands for the first. Without a list, all are drawn.
    figures: Collection[str | None] | None = ()
    #: What the user calls each model.
    names: Mapping[str, str] = field(default_factory=dict)


# A study's report and its drawing functions take no such argument, and a plug-in's never will.
_SHEET: ContextVar[Sheet | None] = ContextVar("sheet", default=None)


def current_sheet() -> Sheet | None:
    """None while a report is drawn for the screen."""
    return _SHEET.get()


@contextmanager
def on_sheet(sheet: Sheet) -> Iterator[None]:
    token = _SHEET.set(sheet)
    try:
        yield
    finally:
        _SHEET.reset(token)


def inches(width: str | float) -> float:
    try:
        found = float(WIDTHS.get(str(width), width))
    except (TypeError, ValueError):
        found = 0
    if not _NARROWEST <= found <= _WIDEST:
        raise InputError(
            f"a width is column, page, or {_NARROWEST} to {_WIDEST} inches, not {width!r}"
        )
    return found
