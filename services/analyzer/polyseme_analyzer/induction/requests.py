"""What the analyzer is asked, to find the senses of words."""

import math
from dataclasses import dataclass, field
from typing import Annotated

from polyseme.activations import Selection
from polyseme.errors import InputError
from polyseme.settings import Setting

#: A cluster holds uses from this many independent sentences, and this share of a word's.
LEAST_USES, LEAST_SHARE = 3, 0.03
#: Cohen's d of two clusters. A long cloud has distant halves and no gap: a normal one gives 2.7.
LEAST_CONTRAST = 4.3
#: For stability, a word is clustered again this often, on this share of its sentences.
RESAMPLES, RESAMPLED_SHARE = 20, 0.8
#: Clusters are found on a sample of at most this many uses of a word. The rest join the nearest.
MOST_USES = 1000


@dataclass(frozen=True)
class InductionOptions:
    separation: Annotated[
        float, Setting("without senses: how far apart clusters must lie; less finds finer ones")
    ] = 0.28

    def __post_init__(self) -> None:
        if not 0 < self.separation < math.inf:
            raise InputError(f"the separation must be a number above 0, not {self.separation}")


@dataclass(frozen=True)
class InductionRequest:
    selection: Annotated[Selection, Setting("the uses; the deepest of its layers is clustered")]
    word: Annotated[str, Setting("the label that names each use's word")]
    group: Annotated[str, Setting("the label of rows that count as one")] = ""
    seed: Annotated[int, Setting("for all that is random")] = 0
    options: Annotated[InductionOptions, Setting("how to cluster")] = field(
        default_factory=InductionOptions
    )
