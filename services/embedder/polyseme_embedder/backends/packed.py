"""The padding-free path of the BERT family: a batch is its texts' tokens, end to end."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
import torch
from torch import Tensor, nn

from polyseme_embedder.backends.attention import Attention, plan_attention
from polyseme_embedder.backends.bert_family import Block, Linear, block_of, embeddings_of, layers_of
from polyseme_embedder.backends.dense import Dense
from polyseme_embedder.backends.encoder import Input
from polyseme_embedder.backends.staged import Batch, Staged, wanted_rows
from polyseme_embedder.models import Model
from polyseme_embedder.transfers import to_device


@dataclass(frozen=True)
class EndToEnd(Batch):
    inputs: Sequence[Input]
    #: For when every row asks, and when only the wanted ones do.
    every: Attention
    some: Attention


class PackedEncoder(Staged[Block, EndToEnd]):
    def __init__(
        self, model: Model, module: nn.Module, device: torch.device, linear: type[Linear] = Dense
    ) -> None:
        super().__init__(layers_of(model, module), device)
        self._model, self._linear = model, linear
        self._heads = int(model.config.num_attention_heads)
        self._typed = model.tokenizer.uses_token_types
        self._embeddings = embeddings_of(model, module)

    def block(self, number: int) -> Block:
        return block_of(self._model, self.layers[number], self._linear)

    def pack(self, inputs: Sequence[Input], wanted: Sequence[Sequence[int]]) -> EndToEnd:
        lengths = list(map(len, inputs))
        paths = [np.arange(*ends) for ends in pairwise(accumulate(lengths, initial=0))]
        every, some = (
            plan_attention(queries, lengths, self._heads, self.device)
            for queries in (lengths, list(map(len, wanted)))
        )
        rows = to_device(wanted_rows(paths, wanted), self.device)
        return EndToEnd(sum(lengths), paths, rows, inputs, every, some)

    def embed(self, batch: EndToEnd) -> Tensor:
        return self._embed(batch.inputs)

    def advance(
        self, block: Block, batch: EndToEnd, states: Tensor, *, last: bool = False
    ) -> Tensor:
        if last:
            asking = states.index_select(0, batch.wanted)
            mixed = batch.some(block.query(asking), block.key_and_value(states))
            return _transform(block, asking, mixed)
        return _transform(block, states, _attend(block, states, batch.every))

    def _embed(self, inputs: Sequence[Input]) -> Tensor:
        own = self._embeddings
        tokens = [
            (*token, at) for one in inputs for at, token in enumerate(one, own.first_position)
        ]
        ids, types, positions = to_device(tokens, self.device).unbind(1)
        summed = own.words(ids)
        if own.types is not None:
            summed += own.types(types * self._typed)
        normed: Tensor = own.norm(summed.add_(own.positions(positions)))
        return normed


def _attend(block: Block, states: Tensor, attention: Attention) -> Tensor:
    return attention(*block.query_key_and_value(states).tensor_split([states.shape[1]], 1))


def _transform(block: Block, states: Tensor, mixed: Tensor) -> Tensor:
    states = block.first_norm(block.merge(mixed).add_(states))
    result: Tensor = block.second_norm(block.contract(block.expand.then_gelu(states)).add_(states))
    return result
