"""The kind of pass that reads the head: a distribution over tokens at each of some places."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from polyseme.errors import ModelError
from polyseme_embedder.passes import Arrays, Deliver
from polyseme_embedder.prediction.job import Job

if TYPE_CHECKING:
    from torch import Tensor

    from polyseme_embedder.backends.encoder import Encoder, Input
    from polyseme_embedder.prediction.head import Head

#: From some places' numbers and their (places, vocabulary) log-probabilities, the little to keep.
Reduce = Callable[[list[int], "Tensor"], Sequence["Tensor"]]


class _Pass(NamedTuple):
    tokens: Input
    wanted: list[int]
    places: list[int]


class Places:
    """Numbers the places that are asked for. Those that must agree get one number, and one pass."""

    def __init__(self, job: Job) -> None:
        self._job, self._passes = job, list[_Pass]()
        self._numbers, self._prefixes = dict[Hashable, int](), dict[Hashable, int]()

    def __len__(self) -> int:
        return len(self._numbers)

    def ask(self, ids: list[int], positions: Sequence[int]) -> list[int]:
        """The places that predict the tokens at these ascending positions of one window.

        For a causal model a position may lie just past the last token.
        """
        frame, causal = self._job.frame, self._job.causal
        wanted = [position + len(frame.before) - causal for position in positions]
        tokens = frame.around(ids[: positions[-1]] if causal else ids)
        if causal:
            prefixes = list(accumulate(tokens, self._extend, initial=-1))
            keys: list[Hashable] = [prefixes[at + 1] for at in wanted]
        else:
            keys = [(at, *ids) for at in wanted]
        first = len(self)
        places = [self._numbers.setdefault(key, len(self)) for key in keys]
        if new := {at: place for at, place in zip(wanted, places, strict=True) if place >= first}:
            needed = tokens[: max(new) + 1] if causal else tokens
            self._passes.append(_Pass(needed, list(new), list(new.values())))
        return places

    def read(self, reduce: Reduce) -> list[tuple[list[int], Arrays]]:
        """Run the model. Each part of the answer is some places, and what was kept of them."""
        if not self._passes:
            return []
        depth = self._job.model.info.depth
        parts = self._job.run(partial(_ReadHead, self._passes, depth, reduce)).parts
        if any(np.isnan(array).any() for _, arrays in parts for array in arrays):
            raise ModelError(
                f"{self._job.model.info.name} gives probabilities that are not numbers, in "
                f"{self._job.settings.precision}. Its weights are damaged, or need float32"
            )
        return parts

    def _extend(self, prefix: int, token: tuple[int, int]) -> int:
        return self._prefixes.setdefault((prefix, token), len(self._prefixes))


class _ReadHead:
    def __init__(self, passes: list[_Pass], depth: int, reduce: Reduce, head: Head) -> None:
        self.passes, self._depth, self._reduce, self._head = passes, depth, reduce, head
        self.parts: list[tuple[list[int], Arrays]] = []

    def compute(self, batch: Sequence[_Pass], encoder: Encoder, deliver: Deliver) -> None:
        final: dict[int, Tensor] = {}
        inputs, wanted = [one.tokens for one in batch], [one.wanted for one in batch]
        encoder.states(inputs, wanted, [self._depth], final.__setitem__)
        places = [place for one in batch for place in one.places]
        for rows, found in self._head.log_probabilities(final[self._depth]):
            deliver(self._reduce(places[rows], found), partial(self._keep, places[rows]))

    def _keep(self, places: list[int], arrays: Arrays) -> None:
        self.parts.append((places, arrays))
