"""What every back end does."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import torch
from torch import Tensor

#: A sequence as the model takes it: (id, token type) at each position.
Input = Sequence[tuple[int, int]]

#: Is given a layer and its (positions, width) states, those of each input in turn.
Take = Callable[[int, Tensor], None]

#: A CPU gains nothing from more, and loses its cache. On a GPU it is half a shard of BERT-base,
#: so that one half is copied while the other is computed.
BATCH_TOKENS = 2048

# The shortest of the inputs that are padded together, as a share of the longest.
_SIMILAR = 0.8


class Encoder(Protocol):
    #: Where its states lie.
    device: torch.device
    #: The size of batch that suits it.
    batch_tokens: int

    def rank(self, tokens: Input) -> Any:
        """The key by which inputs are sorted, so that those that suit one batch are neighbours."""

    def batch(self, lengths: Sequence[int], tokens: int) -> int:
        """How many of these inputs, which come in that order, go into the next batch."""

    def states(
        self,
        inputs: Sequence[Input],
        wanted: Sequence[Sequence[int]],
        layers: Sequence[int],
        take: Take,
    ) -> None:
        """Hand over the layers one at a time, ascending, though perhaps on other threads."""


def similar_lengths(lengths: Sequence[int], tokens: int, share: float = _SIMILAR) -> int:
    """How many of these, longest first, fit ``tokens`` when padded, and need little padding."""
    most = max(1, tokens // lengths[0])
    return sum(length >= share * lengths[0] for length in lengths[:most])
