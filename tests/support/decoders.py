"""Tiny random decoders of each family, with a tokenizer of a few words."""

from tests.support.verbs import small_tokenizer

_SHAPE = {
    "hidden_size": 32,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
    "max_position_embeddings": 256,
    "pad_token_id": None,
    "bos_token_id": None,
    "eos_token_id": None,
}
_OWN = {"gpt2": {"n_inner": 48}, "gpt_neox": {"intermediate_size": 48}}
_LLAMA = {"intermediate_size": 48, "num_key_value_heads": 2, "head_dim": 8}


def save_decoder(folder, family, **changes):
    """Every parameter is drawn: a bias of 0 or a norm's weight of 1 would hide a mistake."""
    import torch
    from transformers import AutoConfig, AutoModel

    tokenizer = small_tokenizer("distilbert")
    shape = {**_SHAPE, **_OWN.get(family, _LLAMA), "vocab_size": len(tokenizer), **changes}
    torch.manual_seed(0)
    module = AutoModel.from_config(AutoConfig.for_model(family, **shape))
    for parameter in module.parameters():
        parameter.data += 0.2 * torch.randn_like(parameter)
    module.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def open_packed(name, device="cpu", precision="float32"):
    """The model's default back end, as the embedder would load it."""
    import torch

    from polyseme.activations import EmbedSettings
    from polyseme.models.catalog import Catalog
    from polyseme_embedder.backends.choosing import open_encoder
    from polyseme_embedder.models import open_model

    model, settings = open_model(Catalog().find(name)), EmbedSettings(name, precision=precision)
    return open_encoder(model, settings, "torch", torch.device(device), None)


def products(action):
    """The operations of the linear layers, where torch computes them and not oneDNN."""
    from torch.utils.flop_counter import FlopCounterMode

    with FlopCounterMode(display=False) as counter:
        action()
    counts = counter.get_flop_counts()["Global"]
    return sum(n for op, n in counts.items() if str(op) in ("aten.mm", "aten.addmm", "aten.linear"))
