"""What the analyzer is asked, to fit a sense tagger."""

from dataclasses import dataclass
from typing import Annotated

from polyseme.activations import Selection
from polyseme.errors import InputError
from polyseme.settings import Setting
from polyseme_analyzer.senses.requests import SPLITS


@dataclass(frozen=True)
class FitTagger:
    """The corpus has the labels that ``read_semcor`` gives with a WordNet."""

    selection: Annotated[Selection, Setting("the targets, at the layers to choose among")]
    glosses: Annotated[Selection, Setting("a row for each synset, from any model, at one layer")]
    split: Annotated[
        str, Setting("random, stratified or document; empty to learn from all, for other text")
    ] = "random"
    seed: Annotated[int, Setting("for all that is random")] = 0

    def __post_init__(self) -> None:
        if self.split and self.split not in SPLITS:
            raise InputError(f"there is no split {self.split!r}; there are {', '.join(SPLITS)}")
        if self.seed < 0:
            raise InputError("the seed must be at least 0")
