"""A model in memory, from which batches come back already pooled."""

import logging
import threading
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import embedding_bag

from polyseme.activations import EmbedSettings
from polyseme.errors import ModelError
from polyseme_embedder.backends.encoder import Encoder
from polyseme_embedder.models import Model, text_config
from polyseme_embedder.transfers import start_return, to_device
from polyseme_embedder.windows import Pass

log = logging.getLogger(__name__)

# The devices whose results need no copy to the host.
_AT_ONCE = ("cpu",)


class Pooled(NamedTuple):
    """One layer of one batch. An array that is not wanted of this layer has no rows."""

    #: The passes' numbers, in the order that the arrays follow.
    numbers: Sequence[int]
    #: Whether no other batch follows.
    last: bool
    layer: int
    #: (targets, width)
    targets: NDArray[np.floating]
    #: (passes, 2, width)
    sums: NDArray[np.floating]
    #: (covered positions, width)
    tokens: NDArray[np.floating]


class Network:
    """Safe to call from several threads, whose batches take turns."""

    def __init__(self, model: Model, encoder: Encoder, batch_tokens: int) -> None:
        self._model, self._encoder, self._batch_tokens = model, encoder, batch_tokens
        self._lock = threading.Lock()

    def run(
        self,
        passes: Sequence[Pass],
        settings: EmbedSettings,
        on_batch: Callable[[], None],
        keep: Callable[[Pooled], None],
    ) -> None:
        """Longest first. ``keep`` is given one layer at a time, perhaps on another thread.

        A CPU hands each over at once. A GPU's batch is handed over when the next has been
        started, which also keeps back the layers of one that runs out of memory half way.
        """
        self._check_vocabulary(passes)
        left = sorted(range(len(passes)), key=lambda number: -len(passes[number].tokens))
        returning = list[Callable[[], None]]()

        def take(batch: list[int], layer: int, tensors: list[Tensor]) -> None:
            last, finish = batch[-1] == left[-1], start_return(tensors)
            returning.append(lambda: keep(Pooled(batch, last, layer, *finish())))
            if self._encoder.device.type in _AT_ONCE:
                returning.pop()()

        while left:
            on_batch()
            lengths = [len(passes[number].tokens) for number in left]
            batch = left[: self._encoder.batch(lengths, self._batch_tokens)]
            earlier = len(returning)
            try:
                with self._lock, torch.inference_mode():
                    self._pool([passes[n] for n in batch], settings, partial(take, batch))
            except torch.OutOfMemoryError:
                del returning[earlier:]
                self._shrink(lengths[: len(batch)])
                continue
            del left[: len(batch)]
            for _ in range(earlier if left else len(returning)):
                returning.pop(0)()

    def _pool(
        self,
        passes: Sequence[Pass],
        settings: EmbedSettings,
        take: Callable[[int, list[Tensor]], None],
    ) -> None:
        wanted = [sorted({*chain(*one.targets), *one.covered}) for one in passes]
        targets, covered, count = list[list[int]](), list[list[int]](), 0
        for one, own in zip(passes, wanted, strict=True):
            row = {position: number for number, position in enumerate(own, count)}
            targets += [[row[position] for position in target] for target in one.targets]
            covered.append([row[position] for position in one.covered])
            count += len(own)
        by_target, by_pass = (_bags(bags, self._encoder.device) for bags in (targets, covered))

        def pool(layer: int, states: Tensor) -> None:
            means = sums = tokens = torch.empty(0, device=states.device)
            if layer in settings.layers:
                means = _reduce(states.float(), by_target, "mean")
            if layer in settings.layers and settings.token_sums:
                # In float64: a variance is the small difference of two such sums.
                powers = [_reduce(states.double() ** power, by_pass, "sum") for power in (1, 2)]
                sums = torch.stack(powers, 1)
            if layer in settings.token_layers:
                tokens = states[by_pass[0]].float()
            take(layer, [means, sums, tokens])

        self._encoder.states([one.tokens for one in passes], wanted, settings.kept_layers, pool)

    def _shrink(self, lengths: Sequence[int]) -> None:
        """After a batch of these lengths has run out of memory."""
        name = self._model.info.name
        if len(lengths) == 1:
            raise ModelError(
                f"{name} runs out of memory on a single text of {lengths[0]} tokens. Use a "
                "smaller --window, a reduced --precision, or --device cpu"
            ) from None
        self._batch_tokens = sum(lengths) // 2
        log.warning(
            "%s ran out of memory, so its batches now hold %d tokens", name, self._batch_tokens
        )

    def _check_vocabulary(self, passes: Sequence[Pass]) -> None:
        highest = max((max(one.tokens)[0] for one in passes), default=0)
        if highest >= (known := text_config(self._model.config).vocab_size):
            raise ModelError(
                f"the tokenizer of {self._model.info.name} gave token {highest}, and its weights "
                f"know only {known}: they do not belong together"
            )


def _bags(bags: Sequence[Sequence[int]], device: torch.device) -> tuple[Tensor, Tensor]:
    """The rows of all bags, and where each bag starts and the last one ends."""
    rows = np.fromiter(chain(*bags), dtype=np.int64)
    return to_device(rows, device), to_device([*accumulate(map(len, bags), initial=0)], device)


def _reduce(states: Tensor, bags: tuple[Tensor, Tensor], mode: str) -> Tensor:
    return embedding_bag(bags[0], states, bags[1], mode=mode, include_last_offset=True)
