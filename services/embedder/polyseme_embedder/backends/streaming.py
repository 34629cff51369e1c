"""Encoders whose layers are on disk. A batch is a large block, so each layer is read seldom."""

import math
from collections.abc import Callable, Sequence
from functools import wraps
from itertools import pairwise
from typing import Any

import numpy as np
import torch

from polyseme.cancellation import stop_if_cancelled
from polyseme.models.memory import host_room, room
from polyseme_embedder.backends.decoder import PackedDecoder
from polyseme_embedder.backends.encoder import Input, Take, similar_lengths
from polyseme_embedder.backends.packed import PackedEncoder
from polyseme_embedder.backends.padded import PaddedEncoder
from polyseme_embedder.backends.staged import Staged
from polyseme_embedder.paging import Pager
from polyseme_embedder.placing import Sizes, tokens_in

# On a CPU and on a GPU. With more tokens, to read the weights is no longer much of the time, and
# an interruption loses more.
_BLOCK_TOKENS = 16384, 262144
# What goes through a layer at once.
_PIECE_TOKENS = 1400, 16384
# A token's state between layers, a copy for pooling, and its share of the batch's indices.
_STATES_KEPT = 4


class Streaming:
    """Of the memory that the weights leave, a quarter each goes to the work inside a layer, the
    block's states, its vectors, and those of the block before, which are being written."""

    device: torch.device
    batch_tokens: int

    def stream(self, pager: Pager, sizes: Sizes) -> None:
        """From here on each layer has its own weights, while it is needed."""
        pager.release()
        self._pager, self._gpu = pager, self.device.type != "cpu"
        self._quarter = (room(self.device) - sizes.passing) // 4
        #: The most that a block's vectors may take on the host.
        self.block_bytes = (host_room() - sizes.passing) // 8 if self._gpu else self._quarter


class _StreamingStaged(Streaming, Staged[Any, Any]):
    """The block is cut into pieces, and all pass one layer before any enters the next."""

    def stream(self, pager: Pager, sizes: Sizes) -> None:
        super().stream(pager, sizes)
        quarter, gpu = self._quarter, self._gpu
        self.blocks = _Blocks(pager, self.block)
        self.batch_tokens = tokens_in(quarter, _STATES_KEPT * sizes.state, _BLOCK_TOKENS[gpu])
        self._piece_tokens = tokens_in(quarter, sizes.inside_layer, _PIECE_TOKENS[gpu])

    @property
    def threads(self) -> int:
        """Lanes would be in different layers. torch still divides each product among the cores."""
        return 1

    def states(
        self,
        inputs: Sequence[Input],
        wanted: Sequence[Sequence[int]],
        layers: Sequence[int],
        take: Take,
    ) -> None:
        pieces = _cut(self.lengths(inputs, wanted), min(self._piece_tokens, self.batch_tokens))
        walks = [self.steps(inputs[piece], wanted[piece], layers) for piece in pieces]
        try:
            # Step n gives layer n, by way of block n - 1.
            for step in range(layers[-1] + 1):
                if step:
                    self.blocks[step - 1]
                if step < layers[-1]:
                    self._pager.expect(step)
                found = []
                for walk in walks:
                    stop_if_cancelled()
                    found.append(next(walk))
                if step in layers:
                    take(step, torch.cat([own for own in found if own is not None]))
        finally:
            self.blocks = _Blocks(self._pager, self.block)
            self._pager.release()


class StreamingDecoder(_StreamingStaged, PackedDecoder):
    pass


class StreamingEncoder(_StreamingStaged, PackedEncoder):
    pass


STREAMING: dict[object, Callable[..., Staged[Any, Any]]] = {
    PackedDecoder: StreamingDecoder,
    PackedEncoder: StreamingEncoder,
}


class StreamingPadded(Streaming, PaddedEncoder):
    """Any other model. Its own code takes the whole block through each layer at once."""

    def stream(self, pager: Pager, sizes: Sizes) -> None:
        super().stream(pager, sizes)
        self.batch_tokens = tokens_in(2 * self._quarter, sizes.per_token, _BLOCK_TOKENS[self._gpu])
        for number, layer in enumerate(pager.layers):
            # Not a hook, which would read the layer that the pass is about to stop at.
            layer.forward = _bringing(pager, number, layer.forward)

    def batch(self, lengths: Sequence[int], tokens: int) -> int:
        """Some more padding costs less than to read the weights again."""
        return similar_lengths(lengths, tokens, share=0.5 if self._ignores_padding else 1)


class _Blocks(Sequence[Any]):
    """Asking for one drops the one before."""

    def __init__(self, pager: Pager, build: Callable[[int], Any]) -> None:
        self._pager, self._build, self._built = pager, build, dict[int, Any]()

    def __len__(self) -> int:
        return len(self._pager.layers)

    def __getitem__(self, number: Any) -> Any:
        number = range(len(self))[number]
        if number not in self._built:
            self._built.clear()
            self._pager.bring(number)
            self._built[number] = self._build(number)
        return self._built[number]


def _bringing(pager: Pager, number: int, forward: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(forward)
    def run(*arguments: Any, **keywords: Any) -> Any:
        pager.bring(number)
        pager.expect(number + 1)
        return forward(*arguments, **keywords)

    return run


def _cut(lengths: Sequence[int], most: int) -> list[slice]:
    """Runs of neighbours, with about equally many tokens."""
    ends = np.cumsum(lengths)
    count = max(1, math.ceil(ends[-1] / most))
    cuts = ends.searchsorted(np.arange(1, count) * ends[-1] / count, "right").tolist()
    return [slice(*own) for own in pairwise(sorted({0, *cuts, len(lengths)}))]
