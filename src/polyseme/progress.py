"""How long work tells its caller where it stands."""

from collections.abc import Callable
from typing import NamedTuple


class Progress(NamedTuple):
    """``done`` of ``total`` units of a stage. A stage's first report may be part of the way in."""

    stage: str
    done: int
    total: int
    unit: str


#: An exception raised by the callback stops the work. That is how a call is cancelled.
OnProgress = Callable[[Progress], None]


def silent(progress: Progress) -> None:
    """The callback of a caller who is not watching."""


def in_words(seconds: float) -> str:
    if seconds < 90:
        return f"{max(2, round(seconds))} seconds"
    if seconds < 90 * 60:
        return f"{round(seconds / 60)} minutes"
    return f"{seconds / 3600:.1f} hours"


def in_bytes(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"
