"""What the analyzer is asked, to tell each word's senses apart."""

from dataclasses import dataclass
from typing import Annotated, Literal

from polyseme.activations import Selection
from polyseme.errors import InputError
from polyseme.settings import Setting

Overlap = Annotated[
    Literal["drop", "keep"], Setting("the training rows whose text or group a test row has too")
]


@dataclass(frozen=True)
class MeaningsOptions:
    word: Annotated[str, Setting("the label that says what each row is a use of")]
    sense: Annotated[str, Setting("the label that holds the senses")]
    group: Annotated[str, Setting("a label whose rows are held out together")] = ""
    split: Annotated[str, Setting("a label that says test in the rows to score")] = ""
    overlap: Overlap = "drop"
    shuffles: Annotated[int, Setting("the most for a word; 0 is 50 for each word, or 2,000")] = 0
    seed: Annotated[int, Setting("for all that is random")] = 0

    def __post_init__(self) -> None:
        if self.shuffles < 0 or self.seed < 0:
            raise InputError("the shuffles and the seed must be at least 0")


@dataclass(frozen=True)
class MeaningsRequest:
    selection: Annotated[Selection, Setting("the uses, and the layers to score")]
    options: Annotated[MeaningsOptions, Setting("the labels, and how to test")]
    test: Annotated[Selection | None, Setting("further uses, which alone are scored")] = None

    def __post_init__(self) -> None:
        if self.test and self.options.split:
            raise InputError("a test set and a split both name the rows to score: give one")
