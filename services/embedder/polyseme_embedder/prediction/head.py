"""A language model's output head, apart from its body, so that it runs only where it is needed."""

import math
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from functools import partial
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from torch.nn.functional import linear

from polyseme.activations import EmbedSettings
from polyseme.errors import ModelError
from polyseme.models import onednn
from polyseme.models.kernel_caches import bound_kernel_caches
from polyseme_embedder.backends.dense import has_onednn
from polyseme_embedder.backends.padded import pad, sample_inputs
from polyseme_embedder.models import Model, loading, refuse_gaps
from polyseme_embedder.prediction.refusing import ADVICE
from polyseme_embedder.transfers import to_device
from polyseme_embedder.weights import load_module

#: Logits at a time: 32 MiB, or 167 positions of GPT-2. glibc would put any less on its heap, where
#: the small results that are kept between chunks stop it from using the same room again.
CHUNK_VALUES = 2**23
_TILE, _FEWEST_FOR_TILES = 1024, 16

# While it is set, the output layer gives each row's logit for its one token.
_chosen = ContextVar[Tensor | None]("chosen", default=None)


class _Final:
    """A body's output that holds only its last states."""

    def __init__(self, states: Tensor) -> None:
        self.last_hidden_state = states

    def __getitem__(self, index: int) -> Tensor:
        return (self.last_hidden_state,)[index]

    def __getattr__(self, name: str) -> None:
        return None


class _Hollow(nn.Module):
    """Stands in for a body and returns what it is given. A head may use the parts that it keeps."""

    def __init__(self, body: nn.Module) -> None:
        super().__init__()
        for name, part in body.named_children():
            stacked = any(isinstance(own, nn.ModuleList) for own in part.modules())
            if not isinstance(part, nn.ModuleList):
                self.add_module(name, _Hollow(part) if stacked else part)

    def forward(self, *_: Any, inputs_embeds: Tensor, **__: Any) -> _Final:
        return _Final(inputs_embeds)


class Head:
    """The model's own ``forward`` around a hollow body, so every transform, scale and cap applies.

    It takes (rows, width) states of the last layer, after the final norm.
    """

    def __init__(self, module: Any, states: Tensor, expected: Tensor) -> None:
        """``expected`` are the whole model's logits at these states. Takes its body from it."""
        self._module, self._dtype, self.size = module, states.dtype, int(expected.shape[1])
        if isinstance(output := module.get_output_embeddings(), nn.Linear):
            output.forward = partial(_project, output)  # type: ignore[method-assign]
        # Only now: transformers finds no output layer in a model without input embeddings.
        setattr(module, module.base_model_prefix, _Hollow(module.base_model))
        rounding = max(1e-4, 4 * torch.finfo(states.dtype).eps)
        close = partial(torch.allclose, rtol=rounding, atol=1e-3, equal_nan=True)
        if not close(self.logits(states), expected):
            raise ValueError("its head reads something else than its last layer")
        best, ids = expected.max(1)
        found = self._only(states, ids)
        # Some heads add their bias outside the output layer.
        self._gathers = found.shape == best.shape and close(found, best)

    @torch.inference_mode()
    def logits(self, states: Tensor) -> Tensor:
        """(rows, vocabulary) in float32, all at once."""
        found: Tensor = self._module(inputs_embeds=states.to(self._dtype)[None]).logits[0]
        return found.float()

    def log_probabilities(self, states: Tensor) -> Iterator[tuple[slice, Tensor]]:
        """The distributions of some rows at a time."""
        for rows in self._chunks(states):
            yield rows, self._normalised(states[rows])

    def pick(self, states: Tensor, rows: Sequence[int], ids: Sequence[int]) -> Tensor:
        """The log-probability of each of ``ids`` at the state that ``rows`` gives for it."""
        at, tokens = to_device([rows, ids], states.device).long()
        picked = torch.empty(len(at), device=states.device)
        for chunk, found in self.log_probabilities(states):
            own = (at >= chunk.start) & (at < chunk.stop)
            picked[own] = found[at[own] - chunk.start, tokens[own]]
        return picked

    def logits_of(self, states: Tensor, ids: Tensor) -> Tensor:
        """Each row's logit for one token. Log odds need no more, and so spare the vocabulary."""
        if self._gathers:
            return self._only(states, ids)
        parts = (self.logits(states[n]).gather(1, ids[n, None]) for n in self._chunks(states))
        return torch.cat(list(parts))[:, 0]

    @torch.inference_mode()
    def _normalised(self, states: Tensor) -> Tensor:
        logits = self.logits(states)
        return torch.log_softmax(logits, 1, out=logits)

    def _only(self, states: Tensor, ids: Tensor) -> Tensor:
        token = _chosen.set(ids)
        try:
            return self.logits(states).squeeze(1)
        finally:
            _chosen.reset(token)

    def _chunks(self, states: Tensor) -> Iterator[slice]:
        step = math.ceil(CHUNK_VALUES / self.size)
        return (slice(start, start + step) for start in range(0, len(states), step))


def _project(output: nn.Linear, states: Tensor) -> Tensor:
    if (ids := _chosen.get()) is None:
        return _all_logits(states, output.weight, output.bias)
    products = (states.float() * output.weight[ids]).sum(-1, keepdim=True)
    return products if output.bias is None else products + output.bias[ids, None]


def _all_logits(states: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """On x86 a tile of the vocabulary at a time, whose weights are laid out within the cache."""
    if not has_onednn(weight) or states.shape[-2] < _FEWEST_FOR_TILES:
        return linear(states, weight, bias)
    bound_kernel_caches()
    # NumPy asks Linux for huge pages. Finding torch's small ones would add a tenth to the time.
    logits = torch.from_numpy(np.empty((*states.shape[:-1], len(weight)), np.float32))
    for start in range(0, len(weight), _TILE):
        own = slice(start, start + _TILE)
        logits[..., own] = onednn.linear(states, weight[own], bias if bias is None else bias[own])
    return logits


def head_class(model: Model) -> Any:
    causal = model.info.kind == "decoder"
    auto, known = (
        (transformers.AutoModelForCausalLM, transformers.MODEL_FOR_CAUSAL_LM_MAPPING)
        if causal
        else (transformers.AutoModelForMaskedLM, transformers.MODEL_FOR_MASKED_LM_MAPPING)
    )
    name, kind = model.info.name, "causal" if causal else "masked"
    if type(model.config) not in known:
        raise ModelError(f"{name} ({model.info.architecture}) is no {kind} language model")
    return auto


def load_head(
    model: Model, settings: EmbedSettings, device: torch.device
) -> tuple[nn.Module, Head]:
    """The body and the head, from one reading of the weights."""
    module, missing = load_module(model, settings, device, head_class(model))
    with loading(model.source):
        name, inside = model.info.name, f"{module.base_model_prefix}."
        refuse_gaps(model.source, [k.removeprefix(inside) for k in missing if k.startswith(inside)])
        if lacking := [key for key in missing if not key.startswith(inside)]:
            raise ModelError(
                f"{name} has no head that predicts words: its weights lack {min(lacking)}, and "
                f"transformers would fill that with random numbers. {ADVICE}"
            )
        body = module.eval().base_model
        sample = pad(sample_inputs(model)[1:], model)
        with torch.inference_mode():
            whole = module(
                **{n: own.to(device) for n, own in sample.items()}, output_hidden_states=True
            )
        return body, Head(module, whole.hidden_states[-1][0], whole.logits[0].float())
