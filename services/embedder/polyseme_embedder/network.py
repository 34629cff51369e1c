"""A model in memory, from which batches come back already pooled."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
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


class Pooled(NamedTuple):
    #: The passes' numbers, in the order that the arrays follow.
    numbers: Sequence[int]
    #: (layers, targets, width)
    targets: NDArray[np.floating]
    #: (layers, passes, 2, width), if token sums are wanted.
    sums: NDArray[np.floating]
    #: (token layers, covered positions, width)
    tokens: NDArray[np.floating]


class Network:
    """Safe to call from several threads, whose batches take turns."""

    def __init__(self, model: Model, encoder: Encoder, batch_tokens: int) -> None:
        self._model, self._encoder, self._batch_tokens = model, encoder, batch_tokens
        self._lock = threading.Lock()

    def run(
        self, passes: Sequence[Pass], settings: EmbedSettings, on_batch: Callable[[], None]
    ) -> Iterator[Pooled]:
        """Longest first. Each batch is handed over once the next has been started."""
        self._check_vocabulary(passes)
        left = sorted(range(len(passes)), key=lambda number: -len(passes[number].tokens))
        started: list[tuple[list[int], Callable[[], list[NDArray[np.floating]]]]] = []
        while left:
            on_batch()
            lengths = [len(passes[number].tokens) for number in left]
            batch = left[: self._encoder.batch(lengths, self._batch_tokens)]
            try:
                with self._lock, torch.inference_mode():
                    pooled = self._pool([passes[number] for number in batch], settings)
                    started.append((batch, start_return(pooled)))
            except torch.OutOfMemoryError:
                self._shrink(lengths[: len(batch)])
                continue
            del left[: len(batch)]
            while len(started) > bool(left):
                numbers, finish = started.pop(0)
                yield Pooled(numbers, *finish())

    def _pool(self, passes: Sequence[Pass], settings: EmbedSettings) -> list[Tensor]:
        wanted = [sorted({*chain(*one.targets), *one.covered}) for one in passes]
        targets, covered, count = list[list[int]](), list[list[int]](), 0
        for one, own in zip(passes, wanted, strict=True):
            row = {position: number for number, position in enumerate(own, count)}
            targets += [[row[position] for position in target] for target in one.targets]
            covered.append([row[position] for position in one.covered])
            count += len(own)
        device, width = self._encoder.device, self._model.info.width
        by_target, by_pass = _bags(targets, device), _bags(covered, device)

        depth, summed = len(settings.layers), len(passes) * settings.token_sums
        means = _empty((depth, len(targets), width), device)
        # In float64: a variance is the small difference of two such sums.
        sums = torch.empty(depth, summed, 2, width, device=device, dtype=torch.float64)
        tokens = _empty((len(settings.token_layers), len(by_pass[0]), width), device)
        layers = sorted({*settings.layers, *settings.token_layers})
        found = self._encoder.states([one.tokens for one in passes], wanted, layers)
        for layer, states in zip(layers, found, strict=True):
            if layer in settings.token_layers:
                tokens[settings.token_layers.index(layer)] = states[by_pass[0]]
            if layer in settings.layers:
                place = settings.layers.index(layer)
                means[place] = _reduce(states.float(), by_target, "mean")
                for power in (1, 2) if summed else ():
                    sums[place, :, power - 1] = _reduce(states.double() ** power, by_pass, "sum")
        return [means, sums, tokens]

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


def _empty(shape: tuple[int, ...], device: torch.device) -> Tensor:
    """NumPy asks the system for large pages, which are several times as quick to fill."""
    if device.type == "cpu":
        return torch.from_numpy(np.empty(shape, np.float32))
    return torch.empty(shape, device=device)


def _bags(bags: Sequence[Sequence[int]], device: torch.device) -> tuple[Tensor, Tensor]:
    """The rows of all bags, and where each bag starts and the last one ends."""
    rows = np.fromiter(chain(*bags), dtype=np.int64)
    return to_device(rows, device), to_device([*accumulate(map(len, bags), initial=0)], device)


def _reduce(states: Tensor, bags: tuple[Tensor, Tensor], mode: str) -> Tensor:
    return embedding_bag(bags[0], states, bags[1], mode=mode, include_last_offset=True)
