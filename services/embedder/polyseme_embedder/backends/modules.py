"""Run a model of transformers, and stop it at the deepest layer that is wanted."""

import inspect
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any

import torch
from torch import Tensor, nn

from polyseme_embedder.backends.padded import pad, sample_inputs
from polyseme_embedder.models import Model
from polyseme_embedder.transfers import to_device


class _DeepEnoughError(Exception):
    pass


class AllLayers(nn.Module):
    """A model that gives its hidden states and nothing else."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = module
        self._accepted = set(inspect.signature(module.forward).parameters)

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        optional = {"token_type_ids": token_type_ids, "use_cache": False}
        output = self.module(
            input_ids=input_ids,
            attention_mask=attention_mask,
            **{name: value for name, value in optional.items() if name in self._accepted},
            output_hidden_states=True,
            return_dict=True,
        )
        return tuple(output.hidden_states)


class ModuleRuntime:
    """For one thread at a time."""

    def __init__(self, model: Model, module: nn.Module, device: torch.device) -> None:
        self.device, self._depth = device, model.info.depth
        self._all_layers = AllLayers(module).eval()
        self.blocks = self._find_blocks(pad(sample_inputs(model), model))

    def hidden_states(self, tensors: dict[str, Tensor], deepest: int) -> Sequence[Tensor]:
        return self._run(tensors, self.blocks[: deepest + 1] if deepest < self._depth else [])

    @torch.inference_mode()
    def _run(self, tensors: dict[str, Tensor], blocks: Sequence[nn.Module]) -> Sequence[Tensor]:
        """What goes into each of these blocks. With none, or if one never runs, every layer."""
        entering: list[Tensor] = []

        def note(_: nn.Module, arguments: tuple[Any, ...]) -> None:
            entering.extend(arguments[:1])
            if len(entering) == len(blocks):
                raise _DeepEnoughError

        with ExitStack() as hooks, suppress(_DeepEnoughError):
            for block in blocks:
                hooks.enter_context(block.register_forward_pre_hook(note))
            given = {name: to_device(tensor, self.device) for name, tensor in tensors.items()}
            every: tuple[Tensor, ...] = self._all_layers(**given)
            entering[:] = every
        # A model may be spread over several GPUs.
        return [own.to(self.device) if isinstance(own, Tensor) else own for own in entering]

    def _find_blocks(self, sample: dict[str, Tensor]) -> list[nn.Module]:
        """The modules whose inputs are the hidden states. Not every architecture has such."""
        expected = self._run(sample, [])
        for candidate in self._all_layers.modules():
            if isinstance(candidate, nn.ModuleList) and len(candidate) == self._depth:
                found = self._run(sample, list(candidate))
                if len(found) == self._depth and all(map(_same, found, expected)):
                    return list(candidate)
        return []


def _same(found: object, expected: Tensor) -> bool:
    return isinstance(found, Tensor) and torch.equal(found, expected)
