"""The parts of a model of the BERT family. The one module that knows their names."""

from typing import Any, NamedTuple

import torch
from torch import nn

from polyseme_embedder.backends.dense import Dense
from polyseme_embedder.backends.int8 import Int8Dense
from polyseme_embedder.models import Model

Linear = Dense | Int8Dense

_LIKE_ROBERTA = ("roberta", "xlm-roberta", "camembert")
_FAMILY = ("bert", "distilbert", *_LIKE_ROBERTA)


class Embeddings(NamedTuple):
    words: nn.Embedding
    positions: nn.Embedding
    first_position: int
    types: nn.Embedding | None
    norm: nn.LayerNorm


class Parts(NamedTuple):
    """A layer's own modules."""

    query: nn.Linear
    key: nn.Linear
    value: nn.Linear
    merge: nn.Linear
    first_norm: nn.LayerNorm
    expand: nn.Linear
    contract: nn.Linear
    second_norm: nn.LayerNorm


class Block(NamedTuple):
    #: The next two in one product, for when every token asks.
    query_key_and_value: Linear
    query: Linear
    key_and_value: Linear
    merge: Linear
    first_norm: nn.LayerNorm
    expand: Linear
    contract: Linear
    second_norm: nn.LayerNorm


def is_bert_family(model: Model) -> bool:
    config = model.config
    return (
        model.info.architecture in _FAMILY
        and model.info.kind == "encoder"
        and getattr(config, "hidden_act", getattr(config, "activation", "")) == "gelu"
    )


def embeddings_of(model: Model, module: Any) -> Embeddings:
    own = module.embeddings
    first = model.config.pad_token_id + 1 if model.info.architecture in _LIKE_ROBERTA else 0
    types = getattr(own, "token_type_embeddings", None)
    return Embeddings(own.word_embeddings, own.position_embeddings, first, types, own.LayerNorm)


def layers_of(model: Model, module: Any) -> nn.ModuleList:
    distilled = model.info.architecture == "distilbert"
    layers: nn.ModuleList = (module.transformer if distilled else module.encoder).layer
    return layers


def parts_of(model: Model, layer: Any) -> Parts:
    if model.info.architecture == "distilbert":
        own = layer.attention
        return Parts(
            *(own.q_lin, own.k_lin, own.v_lin, own.out_lin, layer.sa_layer_norm),
            *(layer.ffn.lin1, layer.ffn.lin2, layer.output_layer_norm),
        )
    own, output = layer.attention.self, layer.attention.output
    return Parts(
        *(own.query, own.key, own.value, output.dense, output.LayerNorm),
        *(layer.intermediate.dense, layer.output.dense, layer.output.LayerNorm),
    )


def block_of(model: Model, layer: Any, kind: type[Linear] = Dense) -> Block:
    own = parts_of(model, layer)
    return Block(
        *_projections(kind, own.query, own.key, own.value),
        _dense(kind, own.merge),
        own.first_norm,
        _dense(kind, own.expand),
        _dense(kind, own.contract),
        own.second_norm,
    )


def _dense(kind: type[Linear], layer: nn.Linear) -> Linear:
    return kind(layer.weight, layer.bias)


def _projections(
    kind: type[Linear], query: nn.Linear, key: nn.Linear, value: nn.Linear
) -> tuple[Linear, Linear, Linear]:
    weight = torch.cat([layer.weight for layer in (query, key, value)])
    bias = torch.cat([layer.bias for layer in (query, key, value)])
    own, rest = slice(query.out_features), slice(query.out_features, None)
    return kind(weight, bias), kind(weight[own], bias[own]), kind(weight[rest], bias[rest])
