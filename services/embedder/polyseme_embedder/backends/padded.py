"""The general path: any model, on padded batches of inputs of similar length."""

from collections.abc import Sequence
from typing import Protocol

import torch
from torch import Tensor

from polyseme.errors import ModelError
from polyseme_embedder.backends.encoder import BATCH_TOKENS, Input, Take, similar_lengths
from polyseme_embedder.models import Model, text_config
from polyseme_embedder.transfers import to_device


class Runtime(Protocol):
    device: torch.device

    def hidden_states(self, tensors: dict[str, Tensor], deepest: int) -> Sequence[Tensor]:
        """(inputs, positions, width) for layer 0 to at least ``deepest``."""


def pad(inputs: Sequence[Input], model: Model) -> dict[str, Tensor]:
    """On the right for every model: on the left it would shift the positions."""
    padding = (getattr(text_config(model.config), "pad_token_id", None) or 0, 0)
    longest = max(map(len, inputs))
    rows = torch.tensor([[*row, *[padding] * (longest - len(row))] for row in inputs])
    ids, types = (part.contiguous() for part in rows.unbind(-1))
    mask = torch.arange(longest) < torch.tensor([len(row) for row in inputs])[:, None]
    typed = {"token_type_ids": types} if model.tokenizer.uses_token_types else {}
    return {"input_ids": ids, "attention_mask": mask.long(), **typed}


def sample_inputs(model: Model) -> list[Input]:
    """Two made-up texts of different lengths, which agree at positions 1 to 3."""
    middle = text_config(model.config).vocab_size // 2
    text = [(middle + step, 0) for step in range(4)]
    return [[(middle - 1, 0), *text[1:], *text[:2]], text]


class PaddedEncoder:
    batch_tokens = BATCH_TOKENS

    def __init__(self, model: Model, runtime: Runtime) -> None:
        self.device, self._model, self.runtime = runtime.device, model, runtime
        self._ignores_padding = self._examine()

    def rank(self, tokens: Input) -> int:
        return -len(tokens)

    def batch(self, lengths: Sequence[int], tokens: int) -> int:
        if self._ignores_padding:
            return similar_lengths(lengths, tokens)
        return similar_lengths(lengths, tokens, share=1)

    def states(
        self,
        inputs: Sequence[Input],
        wanted: Sequence[Sequence[int]],
        layers: Sequence[int],
        take: Take,
    ) -> None:
        hidden = self.runtime.hidden_states(pad(inputs, self._model), layers[-1])
        rows = to_device([row for row, own in enumerate(wanted) for _ in own], self.device)
        columns = to_device([position for own in wanted for position in own], self.device)
        for layer in layers:
            take(layer, hidden[layer][rows, columns])

    def _examine(self) -> bool:
        """Refuse layers that are not what they are taken for, and tell whether padding is safe.

        Convolutional and Fourier encoders read their padding, whatever the mask says.
        """
        info, inputs = self._model.info, sample_inputs(self._model)
        alone = self.runtime.hidden_states(pad(inputs[1:], self._model), info.depth)
        if [tuple(state.shape) for state in alone] != [(1, 4, info.width)] * (info.depth + 1):
            raise ModelError(
                f"{info.name} ({info.architecture}) does not give one vector of one size for each "
                "token at each layer, so it is not supported"
            )
        beside = self.runtime.hidden_states(pad(inputs, self._model), info.depth)
        if not torch.allclose(alone[0][0, 2], beside[0][0, 2], atol=1e-4, equal_nan=True):
            raise ModelError(
                f"the first hidden state of {info.name} ({info.architecture}) is not its "
                "embedding output, so its layers cannot be numbered and it is not supported"
            )
        # Reduced precision rounds too much for the drift alone to tell, so the padding is changed.
        changed = pad(inputs, self._model)
        changed["input_ids"][1, 4:] = inputs[0][0][0]
        unmoved = torch.equal(
            self.runtime.hidden_states(changed, info.depth)[-1][1, :4], beside[-1][1, :4]
        )
        drift, eps = (
            (alone[-1][0] - beside[-1][1, :4]).abs().max(),
            torch.finfo(alone[-1].dtype).eps,
        )
        return bool(drift <= max(1e-5, 4 * eps) * alone[-1].abs().max()) and (eps < 1e-5 or unmoved)
