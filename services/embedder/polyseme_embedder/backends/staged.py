"""What the padding-free paths share: a forward pass in stages, on one row for each token."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from polyseme_embedder.backends.encoder import BATCH_TOKENS, Input, Take
from polyseme_embedder.backends.lanes import LANES_BATCH_TOKENS, Dealt, deal, in_lanes

Rows = NDArray[np.int64]


@dataclass(frozen=True)
class Batch:
    """Which row holds which token. It needs no weights, and serves every layer."""

    size: int
    #: For each input, the row of each position that is computed.
    paths: Sequence[Rows]
    #: The rows of the wanted positions, those of each input in turn.
    wanted: Tensor


Block = TypeVar("Block")
Own = TypeVar("Own", bound=Batch)


class Staged(ABC, Generic[Block, Own]):
    """An ``Encoder``. It moves no weights, and reads a layer's only when its block is built."""

    def __init__(self, layers: nn.ModuleList, device: torch.device) -> None:
        self.device, self.layers = device, layers
        self.batch_tokens = LANES_BATCH_TOKENS if device.type == "cpu" else BATCH_TOKENS
        #: Whatever gives block n when it is reached. See ``hold``.
        self.blocks: Sequence[Block] = ()

    @abstractmethod
    def block(self, number: int) -> Block:
        """From the weights that ``layers[number]`` has now."""

    @abstractmethod
    def pack(self, inputs: Sequence[Input], wanted: Sequence[Sequence[int]]) -> Own: ...

    @abstractmethod
    def embed(self, batch: Own) -> Tensor:
        """Layer 0."""

    @abstractmethod
    def advance(self, block: Block, batch: Own, states: Tensor, *, last: bool = False) -> Tensor:
        """The next layer's states. If it is the ``last``, only the wanted rows get there."""

    def finish(self, states: Tensor) -> Tensor:
        """From what leaves the model's last block to its last layer."""
        return states

    def hold(self) -> None:
        """Build every block, and let go of the weights that it has copied."""
        blocks = []
        for number in range(len(self.layers)):
            blocks.append(self.block(number))
            self.layers[number] = nn.Identity()
        self.blocks = blocks

    @property
    def threads(self) -> int:
        return torch.get_num_threads() if self.device.type == "cpu" else 1

    def rank(self, tokens: Input) -> Any:
        return -len(tokens)

    def batch(self, lengths: Sequence[int], tokens: int) -> int:
        """Batches come out about equal, since a small last one would be slow for its size."""
        ends = list(accumulate(lengths))
        count = bisect_left(ends, ends[-1] / math.ceil(ends[-1] / tokens)) + 1
        return max(1, count - (ends[count - 1] > tokens))

    def deal(self, inputs: Sequence[Input], wanted: Sequence[Sequence[int]]) -> Dealt:
        return deal(list(map(len, inputs)), self.threads)

    def states(
        self,
        inputs: Sequence[Input],
        wanted: Sequence[Sequence[int]],
        layers: Sequence[int],
        take: Take,
    ) -> None:
        def steps(own: list[int]) -> Iterator[Tensor | None]:
            return self.steps([inputs[n] for n in own], [wanted[n] for n in own], layers)

        lengths, rows = self.lengths(inputs, wanted), list(map(len, wanted))
        in_lanes(
            lengths, rows, steps, layers[-1] + 1, take, self.threads, self.deal(inputs, wanted)
        )

    def lengths(self, inputs: Sequence[Input], wanted: Sequence[Sequence[int]]) -> list[int]:
        """How many of each input's tokens are needed."""
        return list(map(len, inputs))

    def steps(
        self, inputs: Sequence[Input], wanted: Sequence[Sequence[int]], layers: Sequence[int]
    ) -> Iterator[Tensor | None]:
        """Each layer's states down to the deepest, or None where they are not wanted."""
        batch, deepest = self.pack(inputs, wanted), layers[-1]
        states = self.embed(batch)
        for layer in range(deepest):
            yield states.index_select(0, batch.wanted) if layer in layers else None
            states = self.advance(self.blocks[layer], batch, states, last=layer + 1 == deepest)
        if not deepest:
            states = states.index_select(0, batch.wanted)
        yield self.finish(states) if deepest == len(self.layers) else states


def wanted_rows(paths: Sequence[Rows], wanted: Sequence[Sequence[int]]) -> Rows:
    return np.concatenate([path[list(own)] for path, own in zip(paths, wanted, strict=True)])
