"""Divide a large batch among the cores by text, where torch would divide every product.

Cores that share a product wait for each other at its end, and do the small steps between products
badly. Here the batch is cut into pieces, and a lane takes one piece through one step at a time.
If they are large enough, there are more pieces than lanes, so a core that is slow or busy holds no
other up. The pieces do not depend on who computes them, and so neither do the results.
"""

import math
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import chain
from queue import Empty, PriorityQueue

import torch
from torch import Tensor

from polyseme_embedder.backends.dense import ENOUGH_ROWS, MANY_ROWS

#: The most that one piece may hold, as a share of a lane's work. The others wait for it.
_UNEVEN = 1.1
#: A piece with more tokens no longer fits the cache.
_MOST_TOKENS = 1400
#: Lanes wait for each other at the end of a batch, so it is a whole shard of BERT-base.
LANES_BATCH_TOKENS = 3 * _MOST_TOKENS

#: The number of lanes, and the numbers of the inputs in each piece.
Dealt = tuple[int, list[list[int]]]


def in_lanes(
    lengths: Sequence[int],
    rows: Sequence[int],
    steps: Callable[[list[int]], Iterator[Tensor | None]],
    count: int,
    take: Callable[[int, Tensor], None],
    threads: int,
    dealt: Dealt | None = None,
) -> None:
    """``steps`` takes the inputs with these numbers through ``count`` steps, whatever those do.

    A step gives nothing, or so many ``rows`` for each input. ``take`` gets the step's number and
    the whole batch's rows, in order.
    """
    lanes, pieces = dealt or deal(lengths, threads)
    if lanes == 1:
        for step, result in enumerate(steps(pieces[0])):
            if result is not None:
                take(step, result)
        return

    order = torch.tensor([n for n in chain(*pieces) for _ in range(rows[n])]).argsort(stable=True)
    found, arriving = {step: dict[int, Tensor]() for step in range(count)}, threading.Lock()

    def arrive(step: int, piece: int, result: Tensor) -> None:
        with arriving:
            found[step][piece] = result
            if len(found[step]) < len(pieces):
                return
        # The next step cannot be whole before this returns, since it needs this piece.
        take(step, torch.cat([own for _, own in sorted(found.pop(step).items())])[order])

    def run(piece: int) -> Iterator[None]:
        for step, result in enumerate(steps(pieces[piece])):
            if result is not None:
                arrive(step, piece, result)
            yield

    sizes = [max(1, sum(lengths[n] for n in own)) for own in pieces]
    _advance(list(map(run, range(len(pieces)))), sizes, count, runners(lanes, threads), lanes)


def deal(lengths: Sequence[int], threads: int) -> Dealt:
    """As many lanes as can be kept busy, and the pieces. The inputs come longest first."""
    total = sum(lengths)
    for lanes, count in _divisions(total, len(lengths), threads):
        pieces, loads = [list[int]() for _ in range(count)], [0] * count
        for number, length in enumerate(lengths):
            lightest = loads.index(min(loads))
            pieces[lightest].append(number)
            loads[lightest] += length
        if max(loads) <= _UNEVEN * total / lanes:
            return lanes, pieces
    return 1, [list(range(len(lengths)))]


def deal_neighbours(lengths: Sequence[int], shared: Mapping[int, int], threads: int) -> Dealt:
    """Inputs in the order of ``shared``, which has the tokens that each shares with the last.

    A piece computes its first input whole, so a long prefix that all share keeps them in one.
    """
    total = sum(lengths) - sum(shared.values())
    for lanes, count in _divisions(total, len(lengths), threads):
        pieces, loads, done = [list[int]() for _ in range(count)], [0] * count, 0
        for number, saved in shared.items():
            own = lengths[number] - saved
            piece = min(count - 1, (done + own // 2) * count // total)
            loads[piece] += own if pieces[piece] else lengths[number]
            pieces[piece].append(number)
            done += own
        if max(sum(loads), lanes * max(loads)) <= _UNEVEN * total:
            return lanes, list(filter(None, pieces))
    return 1, [list(range(len(lengths)))]


def _divisions(tokens: int, inputs: int, threads: int) -> Iterator[tuple[int, int]]:
    """Numbers of lanes and of pieces to try, the most lanes first."""
    most = min(tokens // MANY_ROWS, inputs)
    for lanes in range(min(threads, tokens // ENOUGH_ROWS, inputs), 1, -1):
        if not threads % lanes:
            wanted = max(lanes + 1, math.ceil(tokens / _MOST_TOKENS))
            yield lanes, max(lanes, min(most, wanted))


def _advance(
    steps: Sequence[Iterator[None]],
    sizes: Sequence[int],
    count: int,
    pool: ThreadPoolExecutor,
    lanes: int,
) -> None:
    """Take all pieces to their end, always the one with the most work left."""
    waiting, stop = PriorityQueue[tuple[int, int]](), threading.Event()
    for piece, size in enumerate(sizes):
        waiting.put((-size * count, piece))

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
