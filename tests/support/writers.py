"""Tiny random models that generate or classify, with a tokenizer of a few hundred tokens."""

import functools

CHAT_TEMPLATE = (
    "{% for m in messages %}<turn>{{ m.role }}\n{{ m.content }}<end>{% endfor %}"
    "{% if add_generation_prompt %}<turn>assistant\n{% endif %}"
)
PAD, END, TURN = range(3)
#: So many that random models end their texts at various lengths.
STOPS = [END, *range(40, 58)]

_LLAMA = {
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "initializer_range": 0.3,
}
_BART = {
    **{"d_model": 32, "encoder_ffn_dim": 48, "decoder_ffn_dim": 48, "init_std": 0.3},
    **{"encoder_layers": 1, "decoder_layers": 2, "decoder_start_token_id": END},
    **{"encoder_attention_heads": 2, "decoder_attention_heads": 2, "forced_eos_token_id": None},
}
_SHAPES = {
    "llama": _LLAMA,
    "qwen2": _LLAMA,
    "mistral": {**_LLAMA, "sliding_window": 6},
    "gpt2": {"n_embd": 32, "n_layer": 2, "n_head": 2, "initializer_range": 0.3},
    "bloom": {"hidden_size": 32, "n_layer": 2, "n_head": 2, "initializer_range": 0.3},
    "mamba": {"hidden_size": 32, "num_hidden_layers": 2, "state_size": 4, "initializer_range": 0.3},
    "t5": {
        **{"d_model": 32, "num_layers": 2, "num_heads": 2, "d_kv": 16, "d_ff": 48},
        "decoder_start_token_id": PAD,
    },
    "bart": _BART,
    "bert": {**_LLAMA, "num_hidden_layers": 1},
}
_SHAPES["deberta-v2"] = _SHAPES["bert"] | {
    **{"relative_attention": True, "position_buckets": 8, "pos_att_type": ["p2c", "c2p"]},
    "pooler_hidden_size": 32,
}
_SHAPES["falcon_mamba"] = _SHAPES["mamba"]


def small_tokenizer(chat=True):
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers
    from transformers import PreTrainedTokenizerFast

    pieces = ["<pad>", "<end>", "<turn>", *sorted(pre_tokenizers.ByteLevel.alphabet())]
    core = Tokenizer(models.BPE({piece: number for number, piece in enumerate(pieces)}, []))
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    core.add_special_tokens(pieces[:3])
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, pad_token="<pad>", eos_token="<end>")
    tokenizer.chat_template = CHAT_TEMPLATE if chat else None
    return tokenizer


def _auto_class(family, classifier):
    import transformers

    if classifier:
        return transformers.AutoModelForSequenceClassification
    if family in ("t5", "bart"):
        return transformers.AutoModelForSeq2SeqLM
    return transformers.AutoModelForCausalLM


def save_writer(folder, family, labels=(), chat=True, **changes):
    """With `labels`, a classifier."""
    import torch
    from transformers import AutoConfig

    tokenizer = small_tokenizer(chat)
    shape = {**_SHAPES[family], "vocab_size": len(tokenizer), "pad_token_id": PAD, **changes}
    if labels:
        shape["id2label"] = dict(enumerate(labels))
    config = AutoConfig.for_model(family, eos_token_id=END, bos_token_id=TURN, **shape)
    torch.manual_seed(0)
    model = _auto_class(family, labels).from_config(config)
    if not labels:
        model.generation_config.eos_token_id = STOPS
        model.generation_config.forced_bos_token_id = TURN if family == "bart" else None
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@functools.cache
def plain(folder):
    """The tokenizer and the model, as transformers alone loads them."""
    from transformers import AutoConfig, AutoTokenizer

    config = AutoConfig.from_pretrained(folder)
    auto = _auto_class(config.model_type, "Classification" in config.architectures[0])
    return AutoTokenizer.from_pretrained(folder), auto.from_pretrained(folder).eval()


def writers(tmp_path_factory):
    """For a fixture: the folder of a family's model, saved once."""
    return functools.cache(
        lambda family, **options: save_writer(tmp_path_factory.mktemp(family), family, **options)
    )


NLI = ("contradiction", "ENTAILMENT", "neutral")
