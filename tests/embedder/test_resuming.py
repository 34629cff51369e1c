"""A run that is resumed with states replaced equals a whole one with a hook."""

import random

import pytest
import torch
from transformers import AutoModel

from polyseme_embedder.backends import dense
from polyseme_embedder.backends.resuming import Patch, record, resume
from tests.support.decoders import open_packed, products, save_decoder
from tests.support.threads import torch_threads
from tests.support.verbs import save_encoder

_draw = random.Random(0)
IDS = [[1, 2, *_draw.choices(range(5, 50), k=length)] for length in (58, 8)]
INPUTS = [[(id_, 0) for id_ in own] for own in IDS]
#: The input, its patched positions and its wanted ones.
PLACES = [
    (1, [0], [9]),
    (0, [30, 2], [40, 59]),
    (1, [5], [5]),
    (1, [4, 8], [2, 6]),
    (1, [7], [3]),
    (0, [1], [59]),
]


def hooked(module, layer, patch):
    lists = (one for one in module.modules() if isinstance(one, torch.nn.ModuleList))
    blocks = next(lists)

    def replace(states):
        return states.index_copy(1, torch.tensor(patch.positions), patch.values[None])

    with (
        blocks[layer].register_forward_pre_hook(lambda _, given: (replace(given[0]), *given[1:]))
        if layer < len(blocks)
        else blocks[-1].register_forward_hook(lambda _, __, states: replace(states))
    ):
        return module(torch.tensor([IDS[patch.input]])).last_hidden_state[0, patch.wanted]


@pytest.mark.parametrize("family", ["gpt2", "gpt_neox", "qwen3", "bert"])
@torch.inference_mode()
def test_from_every_layer_and_in_lanes(family, tmp_path):
    model = (save_encoder if family == "bert" else save_decoder)(tmp_path, family)
    encoder, module = open_packed(model), AutoModel.from_pretrained(model)
    trace = record(encoder, INPUTS)
    patches = [Patch(n, at, torch.randn(len(at), 32), wanted) for n, at, wanted in PLACES]
    plain = module(torch.tensor(IDS[1:]), output_hidden_states=True).hidden_states
    torch.testing.assert_close(trace.states(1, 1), plain[1][0], atol=1e-4, rtol=1e-4)
    for layer in range(len(plain)):
        expected = torch.cat([hooked(module, layer, one) for one in patches])
        for copies in (1, 10):
            with torch_threads(min(2, copies)):
                found = resume(encoder, trace, layer, patches * copies)
            torch.testing.assert_close(found, expected.repeat(copies, 1), atol=1e-4, rtol=1e-4)


@torch.inference_mode()
def test_a_decoder_computes_only_from_the_patch_to_the_last_wanted_position(tmp_path, monkeypatch):
    monkeypatch.setattr(dense, "_is_x86", lambda: False)
    encoder = open_packed(save_decoder(tmp_path, "llama"))
    trace = record(encoder, INPUTS)
    counted = products(lambda: resume(encoder, trace, 1, [Patch(0, [40], torch.ones(1, 32), [44])]))
    keys_and_values, the_rest = 2 * (2 * 32 * 16), 2 * (2 * 32 * 32 + 3 * 32 * 48)
    assert counted == 2 * 5 * keys_and_values + (5 + 1) * the_rest
