"""A model's weights in memory, and the fastest way of decoding that gives its true logits."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import transformers

from polyseme.models.loading import load_weights, loading, refuse_missing
from polyseme.models.randomness import seeded
from polyseme.requests.generator import Precision
from polyseme_generator.decoding.lockstep import CausalLockstep, EncoderDecoderLockstep
from polyseme_generator.decoding.search import Tokens
from polyseme_generator.decoding.stepping import Stepper, Uncached
from polyseme_generator.decoding.tree import ATTENTION, TreeStepper
from polyseme_generator.models import Model
from polyseme_generator.packing import pack_linear_layers

log = logging.getLogger(__name__)

_CLASSES = {
    "causal": "AutoModelForCausalLM",
    "encoder-decoder": "AutoModelForSeq2SeqLM",
    "classifier": "AutoModelForSequenceClassification",
}
#: Of the largest logit. Rounding stays far below it, and a wrong position or mask far above.
_TOLERANCE = {torch.float32: 1e-3, torch.bfloat16: 5e-2}


class Network:
    """Threads may share it: all that decoding remembers is in a stepper."""

    def __init__(self, model: Model, device: torch.device, precision: Precision) -> None:
        log.info("Loading the weights of %s", model.info.name)
        with loading(model.source, transformers.logging), seeded(0), torch.no_grad():
            self.module = _load(model, precision, device).eval()
            self.stepper: Callable[[], Stepper] = (
                _causal_stepper(model, self.module)
                if model.info.kind == "causal"
                else lambda: EncoderDecoderLockstep(self.module, model.start[0])
            )


def _load(model: Model, precision: Precision, device: torch.device) -> Any:
    auto = getattr(transformers, _CLASSES[model.info.kind])
    dtype, places = getattr(torch, precision), None if device.type == "cpu" else {"": device}
    module, report = load_weights(model.source, auto, transformers, dtype, places)
    refuse_missing(model.source, report["missing_keys"])
    return module


def _causal_stepper(model: Model, module: Any) -> Callable[[], Stepper]:
    """Architectures are too many to list, so each way is tried against the plain one."""
    middle = model.config.get_text_config().vocab_size // 2
    expected = _trial(Uncached(module), middle)

    def agrees(stepper: Stepper) -> bool:
        try:
            error = (_trial(stepper, middle) - expected).abs().max()
        except Exception:
            log.debug("%s cannot use %s", model.info.name, type(stepper).__name__, exc_info=True)
            return False
        return bool(error <= _TOLERANCE[module.dtype] * expected.abs().max())

    if _attends_to_everything(module):
        usual = module.config._attn_implementation
        module.set_attn_implementation(ATTENTION)
        if agrees(TreeStepper(module)):
            pack_linear_layers(module)
            return partial(TreeStepper, module)
        module.set_attn_implementation(usual)
    for singly in (False, True):
        if agrees(CausalLockstep(module, singly)):
            return partial(CausalLockstep, module, singly)
    log.warning("the cache of %s cannot be used, so decoding will be slow", model.info.name)
    return partial(Uncached, module)


def _attends_to_everything(module: Any) -> bool:
    """A window, or a cap on attention scores, would not show in a short trial."""
    if not module.is_backend_compatible() or getattr(module.config, "attn_logit_softcapping", None):
        return False
    layers = transformers.DynamicCache(config=module.config).layers
    return all(type(layer) is transformers.DynamicLayer for layer in layers)


def _trial(stepper: Stepper, token: int) -> torch.Tensor:
    """Two prompts that begin alike, each continued in two ways."""
    prompts = [(token, token + 1, token + step, token - step) for step in (2, 3)]
    steps: list[list[Tokens]] = [[()], [(token,), (token - 1,)]]
    answers = [stepper.step(dict.fromkeys(prompts, paths)) for paths in steps]
    return torch.cat([answer[prompt] for answer in answers for prompt in prompts]).float()
