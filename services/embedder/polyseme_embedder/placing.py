"""Where a model's layers go, and how large its batches may be, for the memory that there is."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import torch

from polyseme.activations import EmbedSettings
from polyseme.models.devices import gpus_beside
from polyseme.models.memory import room
from polyseme_embedder.backends.bert_family import is_bert_family
from polyseme_embedder.backends.encoder import BATCH_TOKENS
from polyseme_embedder.footprint import Footprint, bare_class, footprint
from polyseme_embedder.models import Model

# What a token takes inside one layer, in multiples of its hidden state.
_INSIDE_LAYER = 20
# One is computed, the next is read, and the first may be laid out anew for its products.
_LAYERS_AT_ONCE = 3
_FEWEST_TOKENS = 256
# Enough rows for the products of a large GPU, even at the width of BERT-base.
_GPU_BATCH_TOKENS = 16384


class Sizes(NamedTuple):
    """In bytes."""

    layers: tuple[int, ...]
    rest: int
    #: One token's hidden state.
    state: int

    @property
    def total(self) -> int:
        return sum(self.layers) + self.rest

    @property
    def inside_layer(self) -> int:
        return _INSIDE_LAYER * self.state

    @property
    def per_token(self) -> int:
        """transformers' own code keeps every layer's state until the batch ends."""
        return self.inside_layer + len(self.layers) * self.state

    @property
    def passing(self) -> int:
        """The layers that are in memory at once while they are read from disk."""
        return _LAYERS_AT_ONCE * max(self.layers, default=0)


def dtype_of(settings: EmbedSettings) -> torch.dtype:
    """In int8, all but the products stays in float32."""
    return torch.float32 if settings.precision == "int8" else getattr(torch, settings.precision)


def sizes_of(model: Model, parts: Footprint, dtype: torch.dtype) -> Sizes:
    each = dtype.itemsize
    return Sizes(tuple(n * each for n in parts.layers), parts.rest * each, model.info.width * each)


def place_layers(
    model: Model, settings: EmbedSettings, device: torch.device, auto: Any = None
) -> list[torch.device] | None:
    """Each layer's device, or None if they do not fit. All else goes to ``device``."""
    dtype = dtype_of(settings)
    sizes = sizes_of(model, footprint(model, auto or bare_class(model)), dtype)
    # See ``Dense``.
    copies = 1 + (device.type == "cpu" and dtype == torch.float32 and is_bert_family(model))
    layers, work = [copies * size for size in sizes.layers], BATCH_TOKENS * sizes.per_token
    free = room(device) - sizes.rest - work
    if sum(layers) <= free:
        return [device] * len(layers)
    others = {gpu: room(gpu) - work for gpu in gpus_beside(device)}
    return share_out(layers, {device: free, **others})


def share_out(layers: list[int], rooms: dict[torch.device, int]) -> list[torch.device] | None:
    """Neighbours stay together, and each device is filled before the next."""
    placed = list[torch.device]()
    for device, free in rooms.items():
        for size in layers[len(placed) :]:
            if (free := free - size) < 0:
                break
            placed.append(device)
    return placed if layers and len(placed) == len(layers) else None


def fits(model: Model, settings: EmbedSettings, device: torch.device, auto: Any = None) -> bool:
    """Whether all of it goes on this one device now."""
    placed = place_layers(model, settings, device, auto)
    return placed is not None and set(placed) <= {device}


def gpu_batch_tokens(sizes: Sizes, gpus: Iterable[torch.device]) -> int:
    """For half of what the weights have left on the fullest."""
    return tokens_in(min(map(room, gpus)) // 2, sizes.per_token, _GPU_BATCH_TOKENS)


def tokens_in(free: int, per_token: int, most: int) -> int:
    return max(_FEWEST_TOKENS, min(most, free // per_token))
