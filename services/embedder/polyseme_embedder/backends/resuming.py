"""Run inputs once, and then again from some layer on with some of its states replaced."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from polyseme_embedder.backends.decoder import PackedDecoder, Tree
from polyseme_embedder.backends.encoder import Input
from polyseme_embedder.backends.lanes import in_lanes
from polyseme_embedder.backends.staged import Rows, Staged
from polyseme_embedder.transfers import to_device


class Patch(NamedTuple):
    """One run of a traced input, in which these positions have these (positions, width) values."""

    input: int
    positions: Sequence[int]
    values: Tensor
    wanted: Sequence[int]


@dataclass
class Trace:
    inputs: Sequence[Input]
    paths: Sequence[Rows]
    #: All rows of each layer. The last is before the final norm.
    layers: list[Tensor]
    #: A decoder's keys and values in each block.
    memory: list[tuple[Tensor, Tensor]] = field(default_factory=list)

    def states(self, layer: int, number: int) -> Tensor:
        """(positions, width) of one input."""
        rows = self.layers[layer]
        return rows.index_select(0, to_device(self.paths[number], rows.device))

    def note(self, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        self.memory.append((keys, values))
        return keys, values

    def recall(self, block: int, rows: Tensor, *own: Tensor) -> tuple[Tensor, Tensor]:
        """These keys and values, and after them those of the traced ``rows``."""
        keys, values = (
            torch.cat([new, traced.index_select(0, rows)])
            for new, traced in zip(own, self.memory[block], strict=True)
        )
        return keys, values


def record(encoder: Staged[Any, Any], inputs: Sequence[Input]) -> Trace:
    batch = encoder.pack(inputs, [range(len(one)) for one in inputs])
    trace = Trace(inputs, batch.paths, [encoder.embed(batch)])
    noting: dict[str, Any] = {"recall": trace.note} if isinstance(encoder, PackedDecoder) else {}
    for block in encoder.blocks:
        trace.layers.append(encoder.advance(block, batch, trace.layers[-1], **noting))
    return trace


def resume(encoder: Staged[Any, Any], trace: Trace, layer: int, patches: Sequence[Patch]) -> Tensor:
    """The last layer's states at each patch's wanted positions, after the final norm."""
    depth, found = len(encoder.layers), list[Tensor]()
    causal = isinstance(encoder, PackedDecoder)
    # In a decoder, a patch changes nothing before it.
    spans = [
        range(min([*one.positions, *one.wanted]), max(one.wanted) + 1)
        if causal
        else range(len(trace.inputs[one.input]))
        for one in patches
    ]

    def steps(own: list[int]) -> Iterator[Tensor | None]:
        return _steps(encoder, trace, layer, [patches[n] for n in own], [spans[n] for n in own])

    lengths, rows = list(map(len, spans)), [len(one.wanted) for one in patches]
    in_lanes(
        lengths, rows, steps, depth - layer + 1, lambda _, own: found.append(own), encoder.threads
    )
    return found[0]


def _steps(
    encoder: Staged[Any, Any], trace: Trace, layer: int, patches: list[Patch], spans: list[range]
) -> Iterator[Tensor | None]:
    """Only the positions in ``spans`` are computed."""
    device, depth, recalling = encoder.device, len(encoder.layers), None
    if isinstance(encoder, PackedDecoder):
        batch, earlier = _branch(encoder, trace, patches, spans)
        recalling = to_device(earlier, device)
    else:
        inputs = [trace.inputs[one.input] for one in patches]
        batch = encoder.pack(inputs, [one.wanted for one in patches])
    traced, replaced, reached = list[Rows](), list[Rows](), list[bool]()
    for one, span, path in zip(patches, spans, batch.paths, strict=True):
        traced.append(trace.paths[one.input][span.start : span.stop])
        replaced.append(path[[at for at in one.positions if at in span]])
        reached += [at in span for at in one.positions]
    states = trace.layers[layer].index_select(0, to_device(np.concatenate(traced), device))
    values = torch.cat([one.values for one in patches]).to(states)
    used = to_device(np.flatnonzero(reached), device)
    states[to_device(np.concatenate(replaced), device)] = values[used]
    for number in range(layer, depth):
        yield None
        more = {} if recalling is None else {"recall": partial(trace.recall, number, recalling)}
        last = number + 1 == depth
        states = encoder.advance(encoder.blocks[number], batch, states, last=last, **more)
    yield encoder.finish(states[batch.wanted] if layer == depth else states)


def _branch(
    decoder: PackedDecoder, trace: Trace, patches: list[Patch], spans: list[range]
) -> tuple[Tree, Rows]:
    """A branch of the traced tree for each patch, and the traced rows that lead to them."""
    pairs = list(zip(patches, spans, strict=True))
    ids = [trace.inputs[one.input][at][0] for one, span in pairs for at in span]
    stems = [trace.paths[one.input][: span.start] for one, span in pairs]
    earlier = np.unique(np.concatenate(stems))
    paths = [
        np.append(len(ids) + earlier.searchsorted(stem), np.arange(*ends))
        for stem, ends in zip(stems, pairwise(accumulate(map(len, spans), initial=0)), strict=True)
    ]
    return decoder.pack_paths(ids, paths, [one.wanted for one in patches]), earlier
