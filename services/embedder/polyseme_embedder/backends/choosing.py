"""Load a model into the back end and the precision that were asked for."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import transformers

from polyseme.activations import EmbedSettings
from polyseme.errors import InputError
from polyseme.models.devices import Backend, native_precisions
from polyseme.models.loading import load_weights
from polyseme.models.randomness import seeded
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
from polyseme_embedder.models import Model, loading, refuse_gaps

log = logging.getLogger(__name__)


def open_encoder(
    model: Model,
    settings: EmbedSettings,
    backend: Backend,
    device: torch.device,
    exports: Exports,
    load: Callable[[torch.dtype], Any] | None = None,
) -> Encoder:
    """``load`` gives transformers' module, without a head, if it is not to be read as usual."""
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
    # In int8, all but the products stays in float32.
    dtype = torch.float32 if int8 else getattr(torch, precision)
    read = partial(load or partial(_load, model, settings.random_weights), dtype)
    if backend == "onnx":
        if precision != "float32":
            raise InputError(f"the ONNX back end has no {precision}: use --backend torch")
        if device.type == "mps":
            raise InputError("the ONNX back end does not run on mps: use --backend torch")
        require_onnx()
        graph = exports.graph(model, settings.random_weights, read)
        with loading(model.source):
            return PaddedEncoder(model, OnnxRuntime(graph, device))
    module = read()
    with loading(model.source):
        if staged:
            module.to(device)
            encoder = staged(model, module, device, *[Int8Dense] * int8)
            if staged is PackedEncoder or agrees(encoder, model, module):
                encoder.hold()
                return encoder
            log.warning(
                "%s does not compute what others of its family (%s) do, so it runs through "
                "transformers, which is slower",
                model.info.name,
                model.info.architecture,
            )
        return PaddedEncoder(model, ModuleRuntime(model, module, device))


def staged_class(model: Model) -> Callable[..., Staged[Any, Any]] | None:
    """Its padding-free path, if its configuration allows one."""
    if is_bert_family(model):
        return PackedEncoder
    return PackedDecoder if is_known_decoder(model) else None


def _load(model: Model, random_weights: int | None, dtype: torch.dtype) -> Any:
    source = model.source
    has_encoder_class = type(model.config) in transformers.MODEL_FOR_TEXT_ENCODING_MAPPING
    split = model.info.kind == "encoder-decoder"
    auto: Any = (
        transformers.AutoModelForTextEncoding
        if split and has_encoder_class
        else transformers.AutoModel
    )
    with loading(source), seeded(random_weights or 0):
        if random_weights is None:
            module, report = load_weights(source, auto, transformers, dtype)
            refuse_gaps(source, report["missing_keys"])
        else:
            # Drawn in float32, so that a seed gives the same model in every precision.
            module = auto.from_config(model.config, dtype=torch.float32, trust_remote_code=False)
            for parameter in module.parameters():
                parameter.data = parameter.data.to(dtype)
        return module.get_encoder() if split else module
