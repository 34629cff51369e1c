"""What the analyzer is asked, to find the senses of words."""

from dataclasses import dataclass, field
from typing import Annotated

from polyseme.activations import Selection
from polyseme.errors import InputError
from polyseme.settings import Setting


@dataclass(frozen=True)
class InductionOptions:
    separation: Annotated[
        float, Setting("without senses: how far apart clusters must lie; less finds finer ones")
    ] = 0.5

    def __post_init__(self) -> None:
        if not self.separation > 0:
            raise InputError(f"the separation must be above 0, not {self.separation}")


@dataclass(frozen=True)
class InductionRequest:
    selection: Annotated[Selection, Setting("the uses, and the layers to choose from")]
    word: Annotated[str, Setting("the label that names each use's word")]
    group: Annotated[str, Setting("the label of rows that count as one")] = ""
    seed: Annotated[int, Setting("for all that is random")] = 0
    options: Annotated[InductionOptions, Setting("how to cluster")] = field(
        default_factory=InductionOptions
    )
