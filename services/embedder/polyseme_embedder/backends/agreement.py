"""Try the padding-free path of a decoder against the model's own code."""

from typing import Any

import torch
from torch import nn

from polyseme_embedder.backends.modules import AllLayers
from polyseme_embedder.backends.padded import pad, sample_inputs
from polyseme_embedder.backends.staged import Staged
from polyseme_embedder.models import Model
from polyseme_embedder.transfers import to_device

#: Relative to a vector's norm. Reduced precision is allowed so many of its own roundings.
_TOLERANCE, _ROUNDINGS = 1e-3, 16


@torch.inference_mode()
def agrees(encoder: Staged[Any, Any], model: Model, module: nn.Module) -> bool:
    """At every layer, on inputs with and without a shared prefix. One block is built at a time."""
    longer, shorter = sample_inputs(model)
    inputs = [longer, shorter, [*longer[:2], *shorter[:2]]]
    given = {name: to_device(own, encoder.device) for name, own in pad(inputs, model).items()}
    batch = encoder.pack(inputs, [range(len(one)) for one in inputs])
    states, depth = encoder.embed(batch), model.info.depth
    for layer, padded in enumerate(AllLayers(module).eval()(**given)):
        if layer:
            states = encoder.advance(encoder.block(layer - 1), batch, states)
        found = (encoder.finish(states) if layer == depth else states)[batch.wanted].float()
        expected = padded[given["attention_mask"].bool()].float()
        allowed = max(_TOLERANCE, _ROUNDINGS * torch.finfo(states.dtype).eps)
        if not ((found - expected).norm(dim=1) <= allowed * expected.norm(dim=1)).all():
            return False
    return True
