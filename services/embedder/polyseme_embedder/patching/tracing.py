"""Inputs that have been run once, and can be run again with some of their states replaced."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

import torch
from torch import Tensor

from polyseme.errors import ModelError
from polyseme_embedder.backends.encoder import Encoder, Input
from polyseme_embedder.backends.modules import ModuleRuntime
from polyseme_embedder.backends.padded import PaddedEncoder, pad
from polyseme_embedder.backends.resuming import Patch, record, resume
from polyseme_embedder.backends.staged import Staged
from polyseme_embedder.models import Model


class Traced(Protocol):
    def states(self, layer: int, number: int) -> Tensor:
        """(positions, width) of one input. The last layer is before the final norm."""

    def final(self, number: int) -> Tensor:
        """The same, after the final norm."""

    def rerun(self, layer: int, patches: Sequence[Patch]) -> Tensor:
        """The final states at each patch's wanted positions."""


def trace(encoder: Encoder, model: Model, inputs: Sequence[Input]) -> Traced:
    if isinstance(encoder, Staged):
        return _Resumed(encoder, inputs)
    assert isinstance(encoder, PaddedEncoder)
    assert isinstance(encoder.runtime, ModuleRuntime), "a model with its head runs on torch"
    if not encoder.runtime.blocks:
        raise ModelError(
            f"{model.info.name} ({model.info.architecture}) has no row of separate blocks whose "
            "inputs are its layers, so its states cannot be replaced"
        )
    return _Hooked(encoder, encoder.runtime, model, inputs)


class _Resumed:
    """The padding-free paths begin at the patched layer and, in a decoder, at its position."""

    def __init__(self, encoder: Staged[Any, Any], inputs: Sequence[Input]) -> None:
        self._encoder, self._trace = encoder, record(encoder, inputs)

    def states(self, layer: int, number: int) -> Tensor:
        return self._trace.states(layer, number)

    def final(self, number: int) -> Tensor:
        return self._encoder.finish(self.states(-1, number))

    def rerun(self, layer: int, patches: Sequence[Patch]) -> Tensor:
        return resume(self._encoder, self._trace, layer, patches)


class _Hooked:
    """Any other architecture runs whole, since its blocks may hand on more than their states."""

    def __init__(
        self, encoder: PaddedEncoder, runtime: ModuleRuntime, model: Model, inputs: Sequence[Input]
    ) -> None:
        self._encoder, self._runtime, self._model, self._inputs = encoder, runtime, model, inputs
        self._depth, self._layers = model.info.depth, dict[int, list[Tensor]]()
        for batch in self._batches(range(len(inputs))):
            self._record(batch)

    def states(self, layer: int, number: int) -> Tensor:
        return self._layers[number][layer]

    def final(self, number: int) -> Tensor:
        return self._layers[number][-1]

    def rerun(self, layer: int, patches: Sequence[Patch]) -> Tensor:
        found = dict[int, Tensor]()
        for batch in self._batches([one.input for one in patches]):
            found.update(zip(batch, self._patched(layer, [patches[n] for n in batch]), strict=True))
        return torch.cat([found[number] for number in range(len(patches))])

    def _record(self, numbers: list[int]) -> None:
        unnormed = list[Tensor]()

        def note(states: Tensor) -> Tensor:
            unnormed.append(states)
            return states

        *earlier, final = self._run(numbers, self._depth, note)
        for row, number in enumerate(numbers):
            own = (row, slice(len(self._inputs[number])))
            self._layers[number] = [s[own].to(final.device) for s in (*earlier, *unnormed, final)]

    def _patched(self, layer: int, patches: list[Patch]) -> list[Tensor]:
        def replace(states: Tensor) -> Tensor:
            states = states.clone()
            for row, one in enumerate(patches):
                states[row, list(one.positions)] = one.values.to(states)
            return states

        final = self._run([one.input for one in patches], layer, replace)[-1]
        return [final[row, list(one.wanted)] for row, one in enumerate(patches)]

    def _run(
        self, numbers: list[int], layer: int, change: Callable[[Tensor], Tensor]
    ) -> Sequence[Tensor]:
        def changed(*arguments: Any) -> Any:
            """A block's inputs or its output, whose first is the states."""
            given = arguments[-1]
            if isinstance(given, Tensor):
                return change(given)
            return type(given)([change(given[0]), *given[1:]])

        blocks = self._runtime.blocks
        with (
            blocks[layer].register_forward_pre_hook(changed)
            if layer < self._depth
            else blocks[-1].register_forward_hook(changed)
        ):
            tensors = pad([self._inputs[number] for number in numbers], self._model)
            return self._runtime.hidden_states(tensors, self._depth)

    def _batches(self, numbers: Sequence[int]) -> Iterator[list[int]]:
        """Of places in this list of inputs."""
        lengths = [len(self._inputs[number]) for number in numbers]
        left = sorted(range(len(numbers)), key=lambda place: -lengths[place])
        while left:
            count = self._encoder.batch([lengths[n] for n in left], self._encoder.batch_tokens)
            yield left[:count]
            del left[:count]
