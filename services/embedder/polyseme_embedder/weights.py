"""Load a model in its precision and straight to its place: a device, several GPUs, or the disk."""

import logging
from typing import Any, NamedTuple

import torch
import transformers

from polyseme.activations import EmbedSettings
from polyseme.models.lent import LentSource
from polyseme.models.loading import load_weights
from polyseme.models.memory import room
from polyseme.models.randomness import seeded
from polyseme_embedder.footprint import bare_class, device_map, footprint
from polyseme_embedder.models import Model, loading
from polyseme_embedder.on_disk import load_paged
from polyseme_embedder.placing import dtype_of, place_layers, sizes_of

log = logging.getLogger(__name__)


class Weights(NamedTuple):
    #: All but its layers is on the device. See ``paging.pager_of`` for those.
    module: Any
    #: The tensors that the files lack.
    missing: list[str]


def load_module(
    model: Model, settings: EmbedSettings, device: torch.device, auto: Any = None
) -> Weights:
    """``auto`` is one of transformers' automatic classes, if a head is wanted."""
    auto = auto or bare_class(model)
    parts, placed = footprint(model, auto), place_layers(model, settings, device, auto)
    if placed and set(placed) != {device}:
        log.info("Spreading %s over %d GPUs", model.info.name, len({device, *placed}))
        places = device_map(model, auto, [own.index or 0 for own in placed], device.index or 0)
        return load_whole(model, settings, auto, places)
    if placed is None:
        sizes, free = sizes_of(model, parts, dtype_of(settings)), room(device)
        paged = can_page(model, settings, auto)
        if (least := sizes.rest + sizes.passing if paged else sizes.total) > free:
            log.warning(
                "%s needs at least %.3g GB, and the %s has %.3g GB free. It may be slow, or fail",
                *(model.info.name, least / 1e9, device.type.upper(), free / 1e9),
            )
        if paged:
            log.info(
                "%s takes %.3g GB and needs room to work, and the %s has %.3g GB free, so its "
                "layers are read from disk for each block of texts",
                *(model.info.name, sizes.total / 1e9, device.type.upper(), free / 1e9),
            )
            return Weights(*load_paged(model, auto, dtype_of(settings), device))
    return load_whole(model, settings, auto, None if device.type == "cpu" else {"": device})


def can_page(model: Model, settings: EmbedSettings, auto: Any) -> bool:
    """Weights that are drawn, merged with an adapter's or lent are in no file."""
    source = model.source
    in_files = settings.random_weights is None and not (
        source.base or isinstance(source, LentSource)
    )
    plain = not getattr(model.config, "quantization_config", None)
    return in_files and plain and len(footprint(model, auto).layers) > 1


def load_whole(
    model: Model, settings: EmbedSettings, auto: Any, places: dict[str, Any] | None = None
) -> Weights:
    """Into the host's memory, unless ``places`` maps its parts to devices."""
    source, dtype, seed = model.source, dtype_of(settings), settings.random_weights
    with loading(source), seeded(seed or 0):
        if seed is None:
            module, report = load_weights(source, auto, transformers, dtype, places)
            return Weights(module, sorted(report["missing_keys"]))
        # Drawn in float32 on the host, so that a seed gives the same model everywhere.
        module = auto.from_config(model.config, dtype=torch.float32, trust_remote_code=False)
        for parameter in module.parameters():
            parameter.data = parameter.data.to(dtype)
        if places:
            from accelerate import dispatch_model

            module = dispatch_model(module, places)
        return Weights(module.eval(), [])
