"""Patching by plain transformers: one whole run, with a hook, for each token of each answer."""

import functools
import re

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForMaskedLM, AutoTokenizer

from tests.support.models import real_tokenizer

_SHAPE = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2}
_IDS = {"bos_token_id": 50256, "eos_token_id": 50256, "pad_token_id": None}
_BERT_IDS = dict.fromkeys(("bos_token_id", "eos_token_id", "cls_token_id", "sep_token_id"), 101)
#: Each with its tokenizer, its blocks, its final norm and what its configuration needs.
FAMILIES = {
    "gpt2": ("gpt2", "transformer.h", "transformer.ln_f", {}),
    "llama": ("gpt2", "model.layers", "model.norm", {"intermediate_size": 48, **_IDS}),
    "bloom": ("gpt2", "transformer.h", "transformer.ln_f", _IDS),
    "bert": ("bert", "bert.encoder.layer", None, {"intermediate_size": 48}),
    "roberta": ("roberta", "roberta.encoder.layer", None, {"intermediate_size": 48}),
    "modernbert": (
        "bert",
        "model.layers",
        "model.final_norm",
        {"intermediate_size": 48, "pad_token_id": 0, **_BERT_IDS},
    ),
    "albert": ("bert", None, None, {"intermediate_size": 48, "embedding_size": 8}),
}


def _auto(causal):
    return AutoModelForCausalLM if causal else AutoModelForMaskedLM


def save(folder, family):
    """Every parameter is drawn: a norm's weight of 1 would hide on which side of it a state is."""
    name, _, _, own = FAMILIES[family]
    tokenizer = real_tokenizer(name)
    torch.manual_seed(0)
    config = AutoConfig.for_model(family, **_SHAPE, **own, vocab_size=len(tokenizer))
    module = _auto(name == "gpt2").from_config(config)
    for parameter in module.parameters():
        parameter.data += 0.2 * torch.randn_like(parameter)
    module.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@functools.lru_cache(1)
class Naive:
    def __init__(self, name):
        own, blocks, self._norm, _ = FAMILIES[AutoConfig.from_pretrained(name).model_type]
        self._causal, self._tokenizer = own == "gpt2", AutoTokenizer.from_pretrained(name)
        self._model = _auto(self._causal).from_pretrained(name).eval()
        self._blocks = self._model.get_submodule(blocks)
        self._plain = functools.lru_cache(16)(functools.partial(self._run, change=lambda own: own))

    def log_odds(self, row, text, patch=None):
        """``patch`` is a site, a layer, and a function of that site's states in both texts."""
        sides = ((row["source_answer"], 1), (row["base_answer"], -1))
        return sum(
            sign * self._term(row, text, answer, at, patch)
            for word, sign in sides
            for answer in [self._ids(f" {word}")]
            for at in range(len(answer))
        )

    def effect(self, row, site, layer, change, normed=False):
        patched = self.log_odds(row, row["base"], (site, layer, change, normed))
        return patched - self.log_odds(row, row["base"])

    def states(self, text, answer, site, layer):
        """As a probe sees them, before the first token of this answer."""
        ids, sites, _ = self._input(text, self._ids(f" {answer}"), 0)
        return self._plain(tuple(ids), layer, True)[1][sites[site]]

    def _term(self, row, text, answer, at, patch):
        ids, sites, read = self._input(text, answer, at)
        if not patch:
            return self._plain(tuple(ids), 0, False)[0][read].log_softmax(0)[answer[at]].item()
        site, layer, change, normed = patch
        source_ids, source_sites, _ = self._input(row["source"], answer, at)
        source = self._plain(tuple(source_ids), layer, normed)[1][source_sites[site]]

        def replace(states):
            states = states.clone()
            states[sites[site]] = change(states[sites[site]], source)
            return states

        return self._run(ids, layer, normed, replace)[0][read].log_softmax(0)[answer[at]].item()

    def _ids(self, text):
        return self._tokenizer(text, add_special_tokens=False)["input_ids"]

    def _input(self, text, answer, at):
        """The tests' targets and blanks each follow a space, and so have tokens of their own."""
        tokenizer, sites = self._tokenizer, {"target": []}
        ids = [tokenizer.bos_token_id if self._causal else tokenizer.cls_token_id]
        text = text.partition(" ___")[0] + " ___" if self._causal else text
        for piece in re.split(r"( \[\[.*?\]\]| ___)", text):
            if piece == " ___":
                masks = [] if self._causal else [tokenizer.mask_token_id] * (len(answer) - at)
                first = len(ids) - self._causal
                ids += answer[:at] + masks
                sites["last"], read = list(range(first, len(ids))), first + at
            else:
                own = self._ids(piece.replace("[[", "").replace("]]", ""))
                sites["target"] += range(len(ids), len(ids) + len(own) * ("[[" in piece))
                ids += own
        return ids + [tokenizer.sep_token_id] * (not self._causal), sites, read

    @torch.no_grad()
    def _run(self, ids, layer, normed, change):
        seen = []

        def changed(states):
            seen.append(states[0])
            return change(states[0])[None]

        def before(_, arguments):
            return changed(arguments[0]), *arguments[1:]

        def after(_, __, output):
            return changed(output)

        norm = self._norm and self._model.get_submodule(self._norm)
        if layer < len(self._blocks):
            hook = self._blocks[layer].register_forward_pre_hook(before)
        elif norm and not normed:
            hook = norm.register_forward_pre_hook(before)
        else:
            hook = (norm or self._blocks[-1]).register_forward_hook(after)
        with hook:
            return self._model(torch.tensor([ids])).logits[0], seen[0]


def replaced(base, source):
    return source if len(base) == len(source) else torch.cat([base[:-1], source[-1:]])
