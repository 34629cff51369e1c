"""Load a model into the back end and the precision that were asked for."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

import torch

from polyseme.activations import EmbedSettings
from polyseme.errors import InputError
from polyseme.models.devices import Backend, native_precisions
from polyseme.progress import in_words
from polyseme_embedder.backends.agreement import agrees
from polyseme_embedder.backends.bert_family import is_bert_family
from polyseme_embedder.backends.decoder import PackedDecoder
from polyseme_embedder.backends.decoder_families import is_known_decoder
from polyseme_embedder.backends.encoder import Encoder
from polyseme_embedder.backends.exporting import Exports
from polyseme_embedder.backends.int8 import Int8Dense
from polyseme_embedder.backends.modules import ModuleRuntime
from polyseme_embedder.backends.packed import PackedEncoder
from polyseme_embedder.backends.padded import PaddedEncoder
from polyseme_embedder.backends.sessions import OnnxRuntime, require_onnx
from polyseme_embedder.backends.staged import Staged
from polyseme_embedder.backends.streaming import STREAMING, Streaming, StreamingPadded
from polyseme_embedder.footprint import bare_class, footprint
from polyseme_embedder.models import Model, loading, refuse_gaps
from polyseme_embedder.paging import pager_of
from polyseme_embedder.placing import dtype_of, gpu_batch_tokens, sizes_of
from polyseme_embedder.weights import load_module, load_whole

log = logging.getLogger(__name__)


def open_encoder(
    model: Model,
    settings: EmbedSettings,
    backend: Backend,
    device: torch.device,
    exports: Exports,
    load: Callable[[], Any] | None = None,
) -> Encoder:
    """``load`` gives the body of a module from ``weights.load_module``, if that has a head."""
    precision = settings.precision
    if precision not in (possible := native_precisions(device)):
        raise InputError(
            f"this {device.type} device has no {precision}, and to emulate it would be slower than "
            f"float32. It has {', '.join(possible)}"
        )
    staged, int8 = staged_class(model) if backend == "torch" else None, precision == "int8"
    if int8 and staged is not PackedEncoder:
        raise InputError(
            "int8 needs a model of the BERT family and --backend torch, not "
            f"{model.info.name} ({model.info.architecture}) through {backend}"
        )
    log.info("Loading the weights of %s", model.info.name)
    if backend == "onnx":
        read = partial(_load, model, settings, None)
        if precision != "float32":
            raise InputError(f"the ONNX back end has no {precision}: use --backend torch")
        if device.type == "mps":
            raise InputError("the ONNX back end does not run on mps: use --backend torch")
        require_onnx()
        if device.type == "cpu" and is_bert_family(model):
            from polyseme_embedder.backends.onnx_packed import OnnxEncoder

            packed = OnnxEncoder(model, read(), device)
            packed.hold()
            return packed
        export = partial(exports.graph, model, settings.random_weights, read)
        # On its own first, so that a failure to export is not taken for one to load.
        export()
        with loading(model.source):
            return PaddedEncoder(model, OnnxRuntime(export, model.info.depth, device))
    module = load() if load else _load(model, settings, device)
    with loading(model.source):
        encoder, pager = _fastest(model, module, device, staged, int8), pager_of(module)
    if pager or device.type != "cpu":
        sizes = sizes_of(model, footprint(model, bare_class(model)), dtype_of(settings))
        if pager and isinstance(encoder, Streaming):
            encoder.stream(pager, sizes)
            log.info(
                "A block holds up to %s tokens. To read all layers for it takes about %s",
                *(f"{encoder.batch_tokens:,}", in_words(sum(sizes.layers) / pager.speed)),
            )
        else:
            encoder.batch_tokens = gpu_batch_tokens(
                sizes, {own.device for own in module.parameters()}
            )
    return encoder


def _fastest(
    model: Model,
    module: Any,
    device: torch.device,
    staged: Callable[..., Staged[Any, Any]] | None,
    int8: bool,
) -> Encoder:
    paged = pager_of(module) is not None
    # Between GPUs, accelerate's hooks on the model's own code carry the states.
    if staged and len({own.device for own in module.parameters()}) == 1:
        kind = STREAMING[staged] if paged else staged
        encoder = kind(model, module, device, *[Int8Dense] * int8)
        if staged is PackedEncoder or agrees(encoder, model, module):
            if not paged:
                encoder.hold()
            return encoder
        log.warning(
            "%s does not compute what others of its family (%s) do, so it runs through "
            "transformers, which is slower",
            model.info.name,
            model.info.architecture,
        )
    general = StreamingPadded if paged else PaddedEncoder
    return general(model, ModuleRuntime(model, module, device))


def staged_class(model: Model) -> Callable[..., Staged[Any, Any]] | None:
    """Its padding-free path, if its configuration allows one."""
    if is_bert_family(model):
        return PackedEncoder
    return PackedDecoder if is_known_decoder(model) else None


def _load(model: Model, settings: EmbedSettings, device: torch.device | None) -> Any:
    """Without a device, whole and on the host."""
    module, missing = (
        load_module(model, settings, device)
        if device
        else load_whole(model, settings, bare_class(model))
    )
    refuse_gaps(model.source, missing)
    return module.get_encoder() if model.info.kind == "encoder-decoder" else module
