"""What the analyzer is asked, to hold the similarity of pairs of uses against their ratings."""

from dataclasses import dataclass
from typing import Annotated

from polyseme.activations import Selection
from polyseme.errors import InputError
from polyseme.settings import Setting

LEAST_PAIRS = 5


@dataclass(frozen=True)
class RelatednessRequest:
    """Examples 0 and 1 of a corpus are its first pair, and so on. The first has the rating."""

    pairs: Annotated[tuple[Selection, ...], Setting("one a model, numbered from 0")]
    rating: Annotated[
        str, Setting("a label with a number, or empty. If all are 0 or 1, 1 means the same sense")
    ]
    word: Annotated[str, Setting("a label. Pairs that share a word count as one for the intervals")]
    baselines: Annotated[
        tuple[str, ...], Setting("labels with a similarity that needs no model")
    ] = ()
    test: Annotated[
        tuple[Selection, ...], Setting("one a model: the pairs to score (default: cross-validate)")
    ] = ()
    seed: Annotated[int, Setting("for the folds")] = 0

    def __post_init__(self) -> None:
        if not self.pairs or self.seed < 0:
            raise InputError("at least one set is needed, and the seed must be at least 0")
        layers = [set(selection.layers) for selection in self.pairs]
        if self.test and [set(selection.layers) for selection in self.test] != layers:
            raise InputError("the test pairs need a set for each model, with the same layers")
