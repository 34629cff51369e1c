"""The padding-free path of decoders: a batch is a tree of its texts, each up to its last target."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from polyseme_embedder.backends.causal import CausalAttention, places
from polyseme_embedder.backends.decoder_families import Block, activation_of, block_of, parts_of
from polyseme_embedder.backends.encoder import Input
from polyseme_embedder.backends.lanes import Dealt, deal_neighbours
from polyseme_embedder.backends.nonlinear import ACTIVATIONS
from polyseme_embedder.backends.prefixes import grow_tree, shared_prefixes
from polyseme_embedder.backends.staged import Batch, Rows, Staged, wanted_rows
from polyseme_embedder.models import Model
from polyseme_embedder.transfers import to_device

#: From the keys and values of a batch's rows, to those of all the rows on its paths.
Recall = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]


@dataclass(frozen=True)
class Tree(Batch):
    ids: Tensor
    positions: Tensor
    #: Each row's cosines and sines, (rows, 1, size). Empty if the model learned its positions.
    rotation: Sequence[Tensor]
    every: CausalAttention
    #: The wanted rows without repeats, their attention, and where among them each wanted one is.
    distinct: Tensor
    some: CausalAttention
    repeats: Tensor


class PackedDecoder(Staged[Block, Tree]):
    def __init__(self, model: Model, module: nn.Module, device: torch.device) -> None:
        self._model, self._parts = model, parts_of(model, module)
        self._activate = ACTIVATIONS[activation_of(model)]
        super().__init__(self._parts.layers, device)
        if device.type == "cpu":
            # It counts whole texts, of which often half is computed.
            self.batch_tokens *= 2

    def block(self, number: int) -> Block:
        return block_of(self._model, self.layers[number])

    def rank(self, tokens: Input) -> Any:
        return list(tokens)

    def lengths(self, inputs: Sequence[Input], wanted: Sequence[Sequence[int]]) -> list[int]:
        return [max(own, default=-1) + 1 for own in wanted]

    def deal(self, inputs: Sequence[Input], wanted: Sequence[Sequence[int]]) -> Dealt:
        lengths = self.lengths(inputs, wanted)
        return deal_neighbours(lengths, shared_prefixes(inputs, lengths), self.threads)

    def pack(self, inputs: Sequence[Input], wanted: Sequence[Sequence[int]]) -> Tree:
        return self.pack_paths(*grow_tree(inputs, self.lengths(inputs, wanted)), wanted)

    def pack_paths(
        self, ids: Sequence[int], paths: Sequence[Rows], wanted: Sequence[Sequence[int]]
    ) -> Tree:
        """The rows that have ``ids`` are computed. A ``Recall`` must supply any further ones."""
        size, device, weight = len(ids), self.device, self._parts.words.weight
        rows, positions = wanted_rows(paths, wanted), to_device(places(paths)[1][:size], device)
        distinct, repeats = np.unique(rows, return_inverse=True)
        rotary = self._parts.rotary
        angles = rotary(weight.new_empty(0, device=device), positions[None]) if rotary else ()
        return Tree(
            size=size,
            paths=paths,
            wanted=to_device(rows, device),
            ids=to_device(np.array(ids, np.int64), device),
            positions=positions,
            rotation=[part.transpose(0, 1) for part in angles],
            every=CausalAttention(paths, np.arange(size), device, weight.dtype),
            distinct=to_device(distinct, device),
            some=CausalAttention(paths, distinct, device, weight.dtype),
            repeats=to_device(repeats, device),
        )

    def embed(self, batch: Tree) -> Tensor:
        states: Tensor = self._parts.words(batch.ids)
        learned = self._parts.positions
        return states.add_(learned(batch.positions)) if learned else states

    def advance(
        self,
        block: Block,
        batch: Tree,
        states: Tensor,
        *,
        last: bool = False,
        recall: Recall = lambda keys, values: (keys, values),
    ) -> Tensor:
        mixed = _attend(block, batch, block.first_norm(states), last, recall)
        if last:
            states = states.index_select(0, batch.distinct)
        attended = block.merge(mixed).add_(states)
        inner = self._expand(block, block.second_norm(states if block.parallel else attended))
        states = attended.add_(block.contract(inner))
        return states.index_select(0, batch.repeats) if last else states

    def finish(self, states: Tensor) -> Tensor:
        normed: Tensor = self._parts.norm(states)
        return normed

    def _expand(self, block: Block, normed: Tensor) -> Tensor:
        inner = self._activate(block.expand(normed))
        return inner.mul_(block.gated(normed)) if block.gated else inner


def _attend(block: Block, batch: Tree, normed: Tensor, last: bool, recall: Recall) -> Tensor:
    rotation, size = batch.rotation, block.head_size
    keys, values = recall(
        _heads(block.key(normed), size, block.key_norm, rotation), _heads(block.value(normed), size)
    )
    if last:
        normed, *rotation = (rows.index_select(0, batch.distinct) for rows in (normed, *rotation))
    queries = _heads(block.query(normed), size, block.query_norm, rotation)
    return (batch.some if last else batch.every)(queries, keys, values, block.scale)


def _heads(
    rows: Tensor, size: int, norm: nn.Module | None = None, rotation: Sequence[Tensor] = ()
) -> Tensor:
    """(rows, heads, size). The rotation may reach only the start of each head."""
    heads: Tensor = rows.unflatten(1, (-1, size))
    if norm:
        heads = norm(heads)
    if rotation:
        half = rotation[0].shape[2] // 2
        cosine, sine = (part[..., :half] for part in rotation)
        first, second = heads[..., :half], heads[..., half : 2 * half]
        turned = first * sine
        first.mul_(cosine).addcmul_(second, sine, value=-1)
        torch.addcmul(turned, second, cosine, out=second)
    return heads
