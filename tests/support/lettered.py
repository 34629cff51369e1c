"""Tiny models of any family that read single letters, and texts for them. No download."""

import random
import string

import numpy as np

from polyseme.corpus import Example
from polyseme.readers.words import word_spans
from tests.support.models import plain_states

_draw = random.Random(0)
TEXTS = [" ".join(_draw.choices(string.ascii_lowercase, k=4 + n % 23)) for n in range(60)]
EXAMPLES = [Example(text, (span,)) for text in TEXTS for span in word_spans(text)[1::3]]
DEPTH = 4

_SHAPE = {"hidden_size": 32, "num_hidden_layers": DEPTH, "num_attention_heads": 2}
_GROUPED = {"intermediate_size": 48, "num_key_value_heads": 1, "head_dim": 16}
_OWN = {
    "gpt2": {},
    "gptj": {"rotary_dim": 8},
    "bert": {"intermediate_size": 48},
    "t5": {"d_kv": 16, "d_ff": 48},
    "mixtral": {**_GROUPED, "num_local_experts": 3},
}


def save_lettered(folder, family, auto="AutoModel", dtype="float32", shard="1GB", **changes):
    import torch
    import transformers

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.ascii_lowercase]
    transformers.BertTokenizer(vocab={p: n for n, p in enumerate(pieces)}).save_pretrained(folder)
    shape = {**_SHAPE, **_OWN.get(family, _GROUPED), "initializer_range": 0.2, **changes}
    ids = {"pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3}
    config = transformers.AutoConfig.for_model(family, vocab_size=len(pieces), **ids, **shape)
    torch.manual_seed(0)
    module = getattr(transformers, auto).from_config(config)
    for name, weight in module.named_parameters():
        # Or every layer's norms and biases would be alike.
        if weight.dim() == 1 and "embed" not in name:
            weight.data += 0.2 * torch.randn_like(weight)
    module.to(getattr(torch, dtype)).save_pretrained(folder, max_shard_size=shard)
    return str(folder)


def plain_vectors(model):
    """(layers, examples, width), by transformers alone and one text at a time."""
    return np.concatenate([plain_states(model, text)[1][:, 2:-1:3] for text in TEXTS], axis=1)


def stored_vectors(engine, settings):
    info = engine.extract(engine.upload(EXAMPLES), settings).info
    return np.stack([engine.read_layer(info.name, layer) for layer in info.settings.layers])
