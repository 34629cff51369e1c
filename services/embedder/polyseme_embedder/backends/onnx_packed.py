"""The padding-free path of the BERT family through ONNX Runtime, with a session for each block.

Its graphs are built from the weights when they are loaded, so nothing is exported or stored.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import torch
from torch import Tensor, nn

from polyseme_embedder.backends.bert_family import Parts, parts_of
from polyseme_embedder.backends.dense import ENOUGH_ROWS
from polyseme_embedder.backends.encoder import Input
from polyseme_embedder.backends.lanes import Dealt
from polyseme_embedder.backends.onnx_graphs import block_graph, plan_runs
from polyseme_embedder.backends.packed import EndToEnd, PackedEncoder
from polyseme_embedder.backends.sessions import Arrays, Session
from polyseme_embedder.backends.staged import Batch, Staged
from polyseme_embedder.models import Model

#: Gives a block's session with so many threads. Each has a copy of the weights, laid out for it.
Sessions = Callable[[int], Session]


@dataclass(frozen=True)
class Runs(Batch):
    tokens: EndToEnd
    #: For when every row asks, and when only the wanted ones do.
    every: Arrays
    some: Arrays


class OnnxEncoder(Staged[Sessions, Runs]):
    """For a CPU. The embeddings are only looked up, which is left to torch."""

    def __init__(self, model: Model, module: nn.Module, device: torch.device) -> None:
        self._model, self._torch = model, PackedEncoder(model, module, device)
        super().__init__(self._torch.layers, device)
        self._cores = self.threads

    def block(self, number: int) -> Sessions:
        heads = self._model.config.num_attention_heads
        sessions = cache(partial(_open, parts_of(self._model, self.layers[number]), heads))
        # The one for full batches. The other waits until it is needed.
        sessions(1 if self._cores * ENOUGH_ROWS <= self.batch_tokens else self._cores)
        return sessions

    def deal(self, inputs: Sequence[Input], wanted: Sequence[Sequence[int]]) -> Dealt:
        """A lane has one core or all, since any other share would take another session."""
        lanes, pieces = super().deal(inputs, wanted)
        return (lanes, pieces) if lanes == self.threads else (1, [list(range(len(inputs)))])

    def pack(self, inputs: Sequence[Input], wanted: Sequence[Sequence[int]]) -> Runs:
        own, lengths = self._torch.pack(inputs, wanted), list(map(len, inputs))
        every = plan_runs(list(map(range, lengths)), lengths)
        return Runs(own.size, own.paths, own.wanted, own, every, plan_runs(wanted, lengths))

    def embed(self, batch: Runs) -> Tensor:
        return self._torch.embed(batch.tokens)

    def advance(
        self, block: Sessions, batch: Runs, states: Tensor, *, last: bool = False
    ) -> Tensor:
        session = block(1 if torch.get_num_threads() == 1 else self._cores)
        return session.run({"states": states.numpy(), **(batch.some if last else batch.every)})[0]


def _open(parts: Parts, heads: int, threads: int) -> Session:
    weights = {
        f"{name}.{kind}": values.numpy(force=True)
        for name, part in parts._asdict().items()
        for kind, values in part.named_parameters()
    }
    graph = block_graph(weights, heads, parts.first_norm.eps)
    return Session(graph.SerializeToString(), torch.device("cpu"), threads, weights)
