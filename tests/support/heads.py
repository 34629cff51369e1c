"""Tiny language models with their heads, and what plain transformers makes them predict."""

import functools
from pathlib import Path

from polyseme.corpus import Example, Span

_CORPUS = Path(__file__).parents[2] / "docs" / "examples" / "senses.csv"
_SHAPE = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "intermediate_size": 48,
    "max_position_embeddings": 64,
    **dict.fromkeys(["bos_token_id", "eos_token_id"], 0),
    "pad_token_id": 1,
}
MASKED = ("bert", "roberta", "distilbert", "albert", "modernbert", "electra", "esm", "deberta-v2")


def marked(text):
    """An example with a span for each ``[[ ]]``."""
    plain, spans = "", []
    for number, piece in enumerate(text.replace("]]", "[[").split("[[")):
        spans += [Span(len(plain), len(plain + piece))] * (number % 2)
        plain += piece
    return Example(plain, tuple(spans))


@functools.cache
def trained_tokenizer(style, masked):
    """700 tokens, as GPT-2 (``bytes``), Llama (``pieces``) or BERT (``wordpiece``) writes them."""
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
    from transformers import PreTrainedTokenizerFast

    names = {"eos_token": "</s>", "pad_token": "<pad>", "unk_token": "<unk>", "mask_token": "<m>"}
    options = {"vocab_size": 700, "special_tokens": [*names.values()], "show_progress": False}
    lines = _CORPUS.read_text("utf-8").splitlines()
    own = Tokenizer(models.BPE(unk_token="<unk>"))
    if style == "bytes":
        own.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        own.decoder, options["initial_alphabet"] = (
            decoders.ByteLevel(),
            own.pre_tokenizer.alphabet(),
        )
    elif style == "pieces":
        own.pre_tokenizer, own.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    else:
        own.pre_tokenizer, own.decoder = pre_tokenizers.BertPreTokenizer(), decoders.WordPiece()
    own.train_from_iterator(lines, trainers.BpeTrainer(**options))
    if style == "wordpiece":
        # WordPiece's own trainer gives another vocabulary each time.
        pieces = sorted(own.get_vocab(), key=own.token_to_id)
        pieces += [f"##{piece}" for piece in pieces if piece.isalnum() and len(piece) < 3]
        own.model = models.WordPiece({p: n for n, p in enumerate(pieces)}, unk_token="<unk>")
    if masked:
        own.post_processor = processors.TemplateProcessing("</s> $A </s>", None, [("</s>", 0)])
    inputs = ["input_ids", "attention_mask"]
    return PreTrainedTokenizerFast(tokenizer_object=own, model_input_names=inputs, **names)


def save_language_model(folder, family="gpt2", style="bytes", auto=None, **changes):
    """Every parameter is drawn: a bias of 0 or a norm's weight of 1 would hide a mistake."""
    import torch
    import transformers

    tokenizer = trained_tokenizer(style, family in MASKED)
    config = transformers.AutoConfig.for_model(
        family, **_SHAPE | {"vocab_size": len(tokenizer)} | changes
    )
    auto = auto or ("AutoModelForMaskedLM" if family in MASKED else "AutoModelForCausalLM")
    torch.manual_seed(0)
    module = getattr(transformers, auto).from_config(config)
    for parameter in module.parameters():
        parameter.data += 0.3 * torch.randn_like(parameter)
    module.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


class Plain:
    """The independent answer: one text at a time, through the whole model."""

    def __init__(self, folder):
        import transformers

        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        config = transformers.AutoConfig.from_pretrained(folder)
        self.masked = config.model_type in MASKED
        self.module = getattr(transformers, config.architectures[0]).from_pretrained(folder).eval()

    def encode(self, example):
        """The text's ids, and the positions of those that overlap a span or its space."""
        found = self.tokenizer(example.text, add_special_tokens=False, return_offsets_mapping=True)
        spans = [(a - (example.text[a - 1 : a] == " "), b) for a, b in example.spans]
        return found["input_ids"], [
            at
            for at, (first, last) in enumerate(found["offset_mapping"])
            if any(first < end and start < last for start, end in spans)
        ]

    def predict(self, ids, at, hidden=()):
        """The log-probabilities of position ``at``. A masked model sees all but the ``hidden``."""
        import torch

        seen = ids[:at]
        if self.masked:
            seen = [*(3 if n in {at, *hidden} else id_ for n, id_ in enumerate(ids)), 0]
        with torch.no_grad():
            logits = self.module(torch.tensor([[0, *seen]])).logits
        return logits[0, at + self.masked].double().log_softmax(0).numpy()

    def score(self, example):
        ids, own = self.encode(example)
        return sum(self.predict(ids, at, own[n:])[ids[at]] for n, at in enumerate(own))
