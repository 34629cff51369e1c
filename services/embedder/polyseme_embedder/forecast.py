"""Say how much disk and time an extraction will need, before any weight is loaded."""

import logging
import shutil
import time
from collections.abc import Collection
from functools import cache
from pathlib import Path

import torch

from polyseme.activations import EmbedSettings
from polyseme.models.devices import native_precisions, turn_on
from polyseme.progress import in_bytes, in_words
from polyseme_embedder.backends.dense import LeanDense
from polyseme_embedder.footprint import bare_class, footprint
from polyseme_embedder.models import Model
from polyseme_embedder.placing import dtype_of
from polyseme_embedder.sharding import Load

log = logging.getLogger(__name__)

# The share of a run that goes to the layers' products.
_PRODUCTS = 0.8
# Of the square weights that are timed: some hundredths of a second on either.
_TRIAL_SIZE = {"cpu": 768, "cuda": 4096, "mps": 2048}


def forecast(
    model: Model,
    settings: EmbedSettings,
    loads: Collection[Load],
    folder: Path,
    device: torch.device,
) -> None:
    size, free = sum(load.bytes for load in loads), shutil.disk_usage(folder).free
    dtype = dtype_of(settings) if settings.precision in native_precisions(device) else torch.float32
    seconds = operations(model, settings, loads) / (_PRODUCTS * _speed(device, dtype))
    log.info(
        "Embedding about %s tokens with %s will take about %s on the %s, and %s of disk",
        *(f"{sum(load.tokens for load in loads):,}", model.info.name),
        *(in_words(seconds), "CPU" if device.type == "cpu" else "GPU", in_bytes(size)),
    )
    if size > free:
        log.warning(
            "the store's disk has only %s free. Ask for fewer --layers, or give another --store",
            in_bytes(free),
        )


def operations(model: Model, settings: EmbedSettings, loads: Collection[Load]) -> int:
    """Two for each weight and token, down to the deepest layer."""
    info = model.info
    layers = footprint(model, bare_class(model)).layers or (12 * info.width**2,) * info.depth
    return 2 * sum(layers[: settings.kept_layers[-1]]) * sum(load.computed for load in loads)


@cache
@torch.inference_mode()
def _speed(device: torch.device, dtype: torch.dtype) -> float:
    """Operations a second, in the best of a few products."""
    size, seconds = _TRIAL_SIZE[device.type], []
    with turn_on(device):
        rows = torch.full((size, size), 1 / size, dtype=dtype, device=device)
        product = LeanDense(rows, None)
        for _ in range(3):
            begun = time.perf_counter()
            product(rows)[0, 0].item()
            seconds.append(time.perf_counter() - begun)
    return 2 * size**3 / min(seconds)
