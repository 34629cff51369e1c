"""What the analyzer is asked, to compare two periods' uses of each word."""

from dataclasses import dataclass
from typing import Annotated

from polyseme.activations import Selection
from polyseme.errors import InputError
from polyseme.settings import Setting

MOST_SHUFFLES = 1_000_000


def check_shuffles(shuffles: int, seed: int) -> None:
    if not 0 <= shuffles <= MOST_SHUFFLES or seed < 0:
        raise InputError(f"shuffles must be from 0 to {MOST_SHUFFLES:,}, and the seed at least 0")


@dataclass(frozen=True)
class ChangeRequest:
    selection: Annotated[Selection, Setting("the uses")]
    word: Annotated[str, Setting("the label that says which word each is a use of")]
    period: Annotated[str, Setting("the label that says when each is from")]
    first: Annotated[str, Setting("one value of that label")]
    second: Annotated[str, Setting("another; uses with any third are left out")]
    group: Annotated[str, Setting("a label whose uses are shuffled together")] = ""
    shuffles: Annotated[int, Setting("for each word; 0 is enough for the number of words")] = 0
    seed: Annotated[int, Setting("for all that is random")] = 0

    def __post_init__(self) -> None:
        if self.first == self.second:
            raise InputError(f"the two periods must differ, and both are {self.first!r}")
        check_shuffles(self.shuffles, self.seed)
