"""Divide a large batch among the cores by text, where torch would divide every product.

Cores that share a product wait for each other at its end, and do the small steps between products
badly. Here the batch is cut into pieces, and a lane takes one piece through one layer at a time.
There are more pieces than lanes, so a core that is slow or busy holds no other up. The pieces do
not depend on who computes them, and so neither do the vectors.
"""

import math
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import chain
from queue import Empty, PriorityQueue

import torch
from torch import Tensor

from polyseme_embedder.backends.dense import MANY_ROWS
from polyseme_embedder.backends.encoder import Input, Take
from polyseme_embedder.backends.packed import PackedEncoder

#: The most that one piece may hold, as a share of a lane's work. The others wait for it.
_UNEVEN = 1.1
#: A piece with more tokens no longer fits the cache.
_MOST_TOKENS = 1400


class Lanes:
    """The padding-free encoder on a CPU."""

    #: Lanes wait for each other at the end of a batch, so it is a whole shard of BERT-base.
    batch_tokens = 3 * _MOST_TOKENS

    def __init__(self, encoder: PackedEncoder) -> None:
        self._encoder, self.device = encoder, encoder.device

    def batch(self, lengths: Sequence[int], tokens: int) -> int:
        return self._encoder.batch(lengths, tokens)

    def states(
        self,
        inputs: Sequence[Input],
        wanted: Sequence[Sequence[int]],
        layers: Sequence[int],
        take: Take,
    ) -> None:
        threads = torch.get_num_threads()
        lanes, pieces = deal(list(map(len, inputs)), threads)
        if lanes == 1:
            self._encoder.states(inputs, wanted, layers, take)
            return

        order = torch.tensor([n for n in chain(*pieces) for _ in wanted[n]]).argsort(stable=True)
        found, arriving = {layer: dict[int, Tensor]() for layer in layers}, threading.Lock()

        def arrive(layer: int, piece: int, states: Tensor) -> None:
            with arriving:
                found[layer][piece] = states
                if len(found[layer]) < len(pieces):
                    return
            # The next layer cannot be whole before this returns, since it needs this piece.
            take(layer, torch.cat([own for _, own in sorted(found.pop(layer).items())])[order])

        def steps(piece: int) -> Iterator[None]:
            own = [inputs[n] for n in pieces[piece]], [wanted[n] for n in pieces[piece]]
            for layer, states in enumerate(self._encoder.steps(*own, layers)):
                if states is not None:
                    arrive(layer, piece, states)
                yield

        sizes = [sum(len(inputs[n]) for n in own) for own in pieces]
        started = [steps(piece) for piece in range(len(pieces))]
        _advance(started, sizes, layers[-1], runners(lanes, threads), lanes)


def deal(lengths: Sequence[int], threads: int) -> tuple[int, list[list[int]]]:
    """As many lanes as can be kept busy, and the pieces. The inputs come longest first."""
    total = sum(lengths)
    most = min(total // MANY_ROWS, len(lengths))
    for lanes in range(min(threads, most), 1, -1):
        if threads % lanes:
            continue
        count = min(most, max(lanes + 1, math.ceil(total / _MOST_TOKENS)))
        pieces, loads = [list[int]() for _ in range(count)], [0] * count
        for number, length in enumerate(lengths):
            lightest = loads.index(min(loads))
            pieces[lightest].append(number)
            loads[lightest] += length
        if max(loads) <= _UNEVEN * total / lanes:
            return lanes, pieces
    return 1, [list(range(len(lengths)))]


def _advance(
    steps: Sequence[Iterator[None]],
    sizes: Sequence[int],
    depth: int,
    pool: ThreadPoolExecutor,
    lanes: int,
) -> None:
    """Take all pieces to their end, always the one with the most work left."""
    waiting, stop = PriorityQueue[tuple[int, int]](), threading.Event()
    for piece, size in enumerate(sizes):
        waiting.put((-size * (depth + 1), piece))

    @torch.inference_mode()
    def run(_: int) -> None:
        # Once none is waiting, each piece that is left has a lane.
        with suppress(Empty):
            while not stop.is_set():
                left, piece = waiting.get_nowait()
                next(steps[piece])
                if left := left + sizes[piece]:
                    waiting.put((left, piece))

    try:
        list(pool.map(run, range(lanes)))
    finally:
        stop.set()


@cache
def runners(lanes: int, threads: int) -> ThreadPoolExecutor:
    """A thread for each lane, with its share of torch's threads."""
    pool, started = ThreadPoolExecutor(lanes, "polyseme-lane"), threading.Barrier(lanes)

    def start(share: int) -> None:
        # A thread's first question to torch sets its number, so that must come before ours.
        torch.get_num_threads()
        torch.set_num_threads(share)
        started.wait()

    list(pool.map(start, [threads // lanes] * lanes))
    # The number is each thread's own, but the latest is also the default for new threads.
    torch.set_num_threads(threads)
    return pool
