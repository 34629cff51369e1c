"""How large a model's parts are, from its configuration alone."""

from copy import deepcopy
from typing import Any, NamedTuple

import torch
import transformers
from torch import nn

from polyseme.models.randomness import seeded
from polyseme_embedder.models import Model, loading


class Footprint(NamedTuple):
    """In parameters."""

    #: Of each layer. Empty if the model has no list of layers, as where they share their weights.
    layers: tuple[int, ...]
    #: Embeddings, a head, and all else that is not a layer.
    rest: int
    #: The layers' name in the module.
    path: str


_KNOWN: dict[tuple[str, Any], Footprint] = {}


def bare_class(model: Model) -> Any:
    """The automatic class for hidden states alone."""
    has_encoder_class = type(model.config) in transformers.MODEL_FOR_TEXT_ENCODING_MAPPING
    split = model.info.kind == "encoder-decoder" and has_encoder_class
    return transformers.AutoModelForTextEncoding if split else transformers.AutoModel


def skeleton(model: Model, auto: Any, dtype: torch.dtype = torch.float32) -> Any:
    """On the meta device."""
    with loading(model.source), seeded(0), torch.device("meta"):
        return auto.from_config(deepcopy(model.config), dtype=dtype, trust_remote_code=False).eval()


def footprint(model: Model, auto: Any) -> Footprint:
    if (key := (model.info.weights_digest, auto)) not in _KNOWN:
        _KNOWN[key] = _measure(model, auto)
    return _KNOWN[key]


def _measure(model: Model, auto: Any) -> Footprint:
    module = skeleton(model, auto)
    # A vision tower or a decoder may be as deep, so the text's encoder is looked in first.
    body = module.get_encoder() if model.info.kind == "encoder-decoder" else module
    lists = [
        part
        for part in body.modules()
        if isinstance(part, nn.ModuleList) and len(part) == model.info.depth
    ]
    layers = max(lists, key=_count, default=nn.ModuleList())
    path = next((name for name, part in module.named_modules() if part is layers), "")
    return Footprint(tuple(map(_count, layers)), _count(module) - _count(layers), path)


def device_map(model: Model, auto: Any, layers: list[Any], rest: Any) -> dict[str, Any]:
    """A device map for accelerate, whose parts may not lie within each other."""
    path = footprint(model, auto).path
    places = {f"{path}.{number}": place for number, place in enumerate(layers)}
    module, prefix = skeleton(model, auto), ""
    for step in path.split("."):
        own = [
            *module.named_children(),
            *module.named_parameters(recurse=False),
            *module.named_buffers(recurse=False),
        ]
        places |= {prefix + name: rest for name, _ in own if name != step}
        module, prefix = module.get_submodule(step), f"{prefix}{step}."
    return places


def _count(module: nn.Module) -> int:
    return sum(parameter.numel() for parameter in module.parameters())
