"""The parts of GPT-2, GPT-NeoX and the Llama family. The one module that knows their names."""

from typing import Any, NamedTuple

from torch import Tensor, nn

from polyseme_embedder.backends.dense import LeanDense
from polyseme_embedder.backends.nonlinear import ACTIVATIONS
from polyseme_embedder.models import Model

_FAMILIES = ("gpt2", "gpt_neox", "llama", "mistral", "qwen2", "qwen3")
# The others change their frequencies with the length of the batch.
_FIXED_ROTATIONS = ("default", "linear", "llama3", "yarn")


class Parts(NamedTuple):
    words: nn.Embedding
    #: A model has one of these two.
    positions: nn.Embedding | None
    rotary: nn.Module | None
    layers: nn.ModuleList
    norm: nn.Module


class Block(NamedTuple):
    first_norm: nn.Module
    query: LeanDense
    key: LeanDense
    value: LeanDense
    head_size: int
    scale: float
    merge: LeanDense
    second_norm: nn.Module
    #: Its result goes through the activation, and is then multiplied by that of ``gated``.
    expand: LeanDense
    contract: LeanDense
    gated: LeanDense | None = None
    #: Of each head.
    query_norm: nn.Module | None = None
    key_norm: nn.Module | None = None
    #: The second half reads the block's input, and not the first half's result.
    parallel: bool = False


def is_known_decoder(model: Model) -> bool:
    """What its configuration rules out, a trial on a few tokens might not show."""
    config, info = model.config, model.info
    rotation = getattr(config, "rope_parameters", None) or {}
    return (
        info.architecture in _FAMILIES
        and info.kind == "decoder"
        and activation_of(model) in ACTIVATIONS
        and rotation.get("rope_type", "default") in _FIXED_ROTATIONS
        and (getattr(config, "sliding_window", None) or info.max_tokens) >= info.max_tokens
        and not getattr(config, "quantization_config", None)
    )


def activation_of(model: Model) -> str:
    name = "activation_function" if model.info.architecture == "gpt2" else "hidden_act"
    return str(getattr(model.config, name))


def parts_of(model: Model, module: Any) -> Parts:
    if model.info.architecture == "gpt2":
        return Parts(module.wte, module.wpe, None, module.h, module.ln_f)
    norm = module.final_layer_norm if model.info.architecture == "gpt_neox" else module.norm
    return Parts(module.get_input_embeddings(), None, module.rotary_emb, module.layers, norm)


def block_of(model: Model, layer: nn.Module) -> Block:
    return {"gpt2": _gpt2, "gpt_neox": _neox}.get(model.info.architecture, _llama)(layer)


def _gpt2(layer: Any) -> Block:
    """Its weights are stored transposed."""
    own, mlp = layer.attn, layer.mlp
    query, key, value = map(LeanDense, own.c_attn.weight.T.chunk(3), own.c_attn.bias.chunk(3))
    merge, expand, contract = (
        LeanDense(one.weight.T, one.bias) for one in (own.c_proj, mlp.c_fc, mlp.c_proj)
    )
    attention = query, key, value, own.head_dim, own.scaling, merge
    return Block(layer.ln_1, *attention, layer.ln_2, expand, contract)


def _neox(layer: Any) -> Block:
    """It has one product, in which each head's query, key and value follow each other."""
    own, joint = layer.attention, layer.attention.query_key_value

    def thirds(rows: Tensor) -> list[Tensor]:
        return [one.flatten(0, 1) for one in rows.unflatten(0, (-1, 3, own.head_size)).unbind(1)]

    biases = [None] * 3 if joint.bias is None else thirds(joint.bias)
    query, key, value = map(LeanDense, thirds(joint.weight), biases)
    return Block(
        layer.input_layernorm,
        *(query, key, value, own.head_size, own.scaling, _dense(own.dense)),
        layer.post_attention_layernorm,
        *(_dense(layer.mlp.dense_h_to_4h), _dense(layer.mlp.dense_4h_to_h)),
        parallel=layer.use_parallel_residual,
    )


def _llama(layer: Any) -> Block:
    own, mlp = layer.self_attn, layer.mlp
    return Block(
        layer.input_layernorm,
        *(_dense(own.q_proj), _dense(own.k_proj), _dense(own.v_proj)),
        *(own.head_dim, own.scaling, _dense(own.o_proj)),
        layer.post_attention_layernorm,
        *(_dense(mlp.gate_proj), _dense(mlp.down_proj), _dense(mlp.up_proj)),
        *(getattr(own, "q_norm", None), getattr(own, "k_norm", None)),
    )


def _dense(layer: nn.Linear) -> LeanDense:
    return LeanDense(layer.weight, layer.bias)
