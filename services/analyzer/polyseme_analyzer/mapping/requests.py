"""What the analyzer is asked, to map a set's uses. Vectors need no labels, so these name a set."""

from dataclasses import dataclass
from typing import Annotated, Literal

from polyseme.errors import InputError
from polyseme.settings import Setting

Method = Literal["pca", "tsne"]
SetName = Annotated[str, Setting("the set's name in the store")]


@dataclass(frozen=True)
class UsesRequest:
    activation_set: SetName
    corpus: Annotated[str, Setting("the one that holds its labels (default: the latest)")] = ""


@dataclass(frozen=True)
class ProjectionRequest:
    activation_set: SetName
    layers: Annotated[tuple[int, ...], Setting("counted from 0, in ascending order")]
    method: Method = "pca"
    examples: Annotated[tuple[int, ...], Setting("those to map (default: all)")] = ()

    def __post_init__(self) -> None:
        if not self.layers or list(self.layers) != sorted(set(self.layers)):
            raise InputError("a projection needs one layer or more, in ascending order")


@dataclass(frozen=True)
class PlacingRequest:
    activation_set: SetName
    projection: Annotated[str, Setting("as the table `layers` of a projection names it")]
    layers: tuple[int, ...]
    vectors: Annotated[tuple[tuple[float, ...], ...], Setting("one for each layer")]

    def __post_init__(self) -> None:
        if len(self.layers) != len(self.vectors):
            raise InputError("a use is placed by one vector for each layer")


@dataclass(frozen=True)
class NeighboursRequest:
    activation_set: SetName
    layer: int
    example: Annotated[int | None, Setting("a use, by its position in the corpus")] = None
    vector: Annotated[tuple[float, ...], Setting("in place of an example")] = ()
    count: int = 10

    def __post_init__(self) -> None:
        if (self.example is None) != bool(self.vector):
            raise InputError("neighbours are those of an example or of a vector: give one")
        if self.count < 1:
            raise InputError(f"the count of neighbours must be at least 1, not {self.count}")
