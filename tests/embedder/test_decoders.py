"""The padding-free path of decoders gives transformers' vectors, and computes only what it must."""

import random
import threading
from functools import partial

import numpy as np
import pytest
import torch
from transformers import AutoModel
from transformers.models.llama import modeling_llama

from benchmarks.extraction import workloads
from benchmarks.extraction.contenders import Setup
from benchmarks.extraction.limit import Limit
from polyseme.activations import EmbedSettings
from polyseme.corpus import Example, Span
from polyseme.models import onednn
from polyseme.readers.words import word_spans
from polyseme.store import Store
from polyseme_embedder.backends import causal, dense
from polyseme_embedder.backends.decoder import PackedDecoder
from polyseme_embedder.backends.lanes import deal_neighbours
from polyseme_embedder.backends.padded import PaddedEncoder
from polyseme_embedder.engine import EmbedderEngine
from tests.support.decoders import open_packed, products, save_decoder
from tests.support.models import plain_states
from tests.support.threads import torch_threads
from tests.support.verbs import OTHERS

_draw = random.Random(0)
_LONG = _draw.choices(range(5, 50), k=200)
#: Alike, the start of another, branching early and late, and sharing nothing.
IDS = [
    _LONG[:9],
    _LONG,
    [7],
    [*_LONG[:170], 3, 4],
    _LONG[:9],
    [*_LONG[:4], 2, 9],
    [4, *_LONG[1:40]],
]
WANTED = [[8], range(200), [0], [3, 171], [2, 5], [4], []]

_ROPE = {"rope_theta": 100.0, "factor": 4.0}
_STRETCHED = {**_ROPE, "original_max_position_embeddings": 64}
_LLAMA3 = {**_STRETCHED, "rope_type": "llama3", "low_freq_factor": 1.0, "high_freq_factor": 4.0}
KNOWN = [
    ("gpt2", {}),
    ("gpt2", {"scale_attn_by_inverse_layer_idx": True, "activation_function": "relu"}),
    ("gpt_neox", {"rotary_pct": 0.5}),
    ("gpt_neox", {"use_parallel_residual": False, "attention_bias": False}),
    ("llama", {}),
    ("llama", {"attention_bias": True, "mlp_bias": True, "num_key_value_heads": 1}),
    ("llama", {"rope_parameters": _LLAMA3}),
    ("llama", {"rope_parameters": {**_ROPE, "rope_type": "linear"}}),
    ("mistral", {"sliding_window": 256}),
    ("qwen2", {}),
    ("qwen2", {"rope_parameters": {**_STRETCHED, "rope_type": "yarn"}}),
    ("qwen3", {"head_dim": 16}),
]


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    return save_decoder(tmp_path_factory.mktemp("llama"), "llama")


@torch.inference_mode()
def found(encoder, ids, wanted, layers):
    taken = {}
    encoder.states([[(n, 0) for n in own] for own in ids], wanted, layers, taken.__setitem__)
    assert list(taken) == list(layers)
    return torch.stack(list(taken.values())).float().cpu()


@torch.inference_mode()
def plain(name, ids, wanted):
    module = AutoModel.from_pretrained(name, dtype=torch.float32)
    each = (module(torch.tensor([own]), output_hidden_states=True).hidden_states for own in ids)
    return torch.cat([torch.cat(s)[:, list(w)] for s, w in zip(each, wanted, strict=True)], 1)


def error(vectors, expected):
    """The largest, relative to the vector's norm."""
    assert vectors.shape == expected.shape
    return (np.linalg.norm(vectors - expected, axis=-1) / np.linalg.norm(expected, axis=-1)).max()


@pytest.mark.parametrize(("family", "changes"), KNOWN)
def test_each_family_is_exact_at_every_depth(family, changes, tmp_path):
    model = save_decoder(tmp_path, family, **changes)
    encoder, expected = open_packed(model), plain(model, IDS, WANTED)
    assert isinstance(encoder, PackedDecoder)
    for layers in [[0, 1, 2, 3], [0], [1], [0, 2], [3]]:
        assert error(found(encoder, IDS, WANTED, layers), expected[layers]) < 1e-4


@pytest.mark.skipif(not onednn.is_available(), reason="this torch has no oneDNN")
@pytest.mark.parametrize("family", ["gpt2", "gpt_neox", "qwen3"])
def test_with_avx512_onednn_takes_every_product(family, tmp_path, monkeypatch):
    monkeypatch.setattr(dense, "_is_x86", lambda: True)
    monkeypatch.setattr(dense, "_has_avx512", lambda: True)
    monkeypatch.delattr(dense, "linear")
    encoder = open_packed(model := save_decoder(tmp_path, family))
    assert isinstance(encoder, PackedDecoder)
    assert error(found(encoder, IDS, WANTED, range(4)), plain(model, IDS, WANTED)) < 1e-4


@pytest.mark.parametrize("queries", [1, 7, 512])
def test_attention_may_be_cut_anywhere(queries, llama, monkeypatch):
    monkeypatch.setattr(causal, "_QUERIES_ON_CPU", queries)
    assert error(found(open_packed(llama), IDS, WANTED, range(4)), plain(llama, IDS, WANTED)) < 1e-4


@pytest.mark.parametrize("family", ["gpt2", "qwen3"])
def test_reduced_precision_takes_the_same_path(family, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    encoder = open_packed(model := save_decoder(tmp_path, family), precision="bfloat16")
    assert isinstance(encoder, PackedDecoder)
    assert 1e-4 < error(found(encoder, IDS, WANTED, range(4)), plain(model, IDS, WANTED)) < 0.15


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
@pytest.mark.parametrize("family", ["gpt2", "gpt_neox", "qwen3"])
def test_on_cuda(family, tmp_path):
    encoder = open_packed(model := save_decoder(tmp_path, family), "cuda")
    assert isinstance(encoder, PackedDecoder)
    assert error(found(encoder, IDS, WANTED, range(4)), plain(model, IDS, WANTED)) < 1e-3


def test_no_token_after_the_last_target_no_prefix_twice_and_no_deeper_layer(llama, monkeypatch):
    monkeypatch.setattr(dense, "_is_x86", lambda: False)
    ids, wanted = [[1, 2, 3, 4, 5, 6], [9, 2], [1, 2, 3, 7, 8], [1, 2, 3, 4]], [[3], [1], [4], [3]]
    rows, targets, encoder = 4 + 2 + 2, 3, open_packed(llama)
    keys_and_values, the_rest = 2 * (2 * 32 * 16), 2 * (2 * 32 * 32 + 3 * 32 * 48)
    for depth in (1, 2, 3):
        needed = rows * depth * keys_and_values + (rows * (depth - 1) + targets) * the_rest
        assert products(partial(found, encoder, ids, wanted, [0, depth])) == needed


@pytest.mark.parametrize("family", ["gpt2", "gpt_neox", "qwen3"])
def test_the_benchmarks_limit_counts_the_products_that_are_computed(family, tmp_path, monkeypatch):
    monkeypatch.setattr(dense, "_is_x86", lambda: False)
    model, engine = save_decoder(tmp_path, family), EmbedderEngine(Store(), "cpu")
    texts = [("she and he then", [(0, 3), (8, 10)]), ("she and it there today", [(11, 16)])]
    examples = [Example(text, (Span(*span),)) for text, spans in texts for span in spans]
    engine.embed(examples, EmbedSettings(model))
    counted = products(lambda: engine.embed(examples, EmbedSettings(model)))
    file = workloads.write(tmp_path / "texts.jsonl", texts)
    assert Limit(Setup(model, "cpu", "", causal=True)).needed(file) == counted


def test_texts_that_begin_alike_meet_in_one_batch_whatever_their_lengths(llama, monkeypatch):
    texts = [
        f"{a} {b} " + "then " * n + "it" for n in (0, 9) for a in OTHERS[:4] for b in OTHERS[:1]
    ]
    sizes, embed = [], PackedDecoder.embed
    engine = EmbedderEngine(Store(), "cpu", batch_tokens=19)
    examples = [Example(text, (word_spans(text)[1],)) for text in texts]
    engine.embed(examples[:1], EmbedSettings(llama))
    monkeypatch.setattr(
        PackedDecoder, "embed", lambda self, batch: sizes.append(batch.size) or embed(self, batch)
    )
    vectors = engine.embed(examples, EmbedSettings(llama)).layers[3]
    assert sizes == [3] * 4
    np.testing.assert_array_equal(vectors[:4], vectors[4:])


def test_a_large_batch_runs_in_lanes_and_keeps_its_order(llama, monkeypatch):
    draw, threads, embed = random.Random(1), set(), PackedDecoder.embed
    ids = [[1, *draw.choices(range(5, 8), k=draw.randint(20, 70))] for _ in range(40)]
    wanted = [sorted(draw.sample(range(len(own)), 3)) for own in ids]
    encoder = open_packed(llama)
    monkeypatch.setattr(
        PackedDecoder,
        "embed",
        lambda *given: threads.add(threading.current_thread().name[:13]) or embed(*given),
    )
    with torch_threads(2):
        vectors = found(encoder, ids, wanted, range(4))
    assert error(vectors, plain(llama, ids, wanted)) < 1e-4
    assert threads == {"polyseme-lane"}


@pytest.mark.parametrize(("prefix", "lanes", "sizes"), [(1, 2, [7, 6, 7]), (900, 1, [20])])
def test_lanes_take_neighbours_and_do_not_repeat_a_long_prefix(prefix, lanes, sizes):
    shared = {19: 0} | dict.fromkeys(range(19), prefix)
    dealt, pieces = deal_neighbours([prefix + 100] * 20, shared, 2)
    assert (dealt, list(map(len, pieces))) == (lanes, sizes)
    assert lanes == 1 or [n for piece in pieces for n in piece] == list(shared)


@pytest.mark.parametrize(
    ("family", "changes"),
    [
        ("mistral", {"sliding_window": 16}),
        ("qwen2", {"use_sliding_window": True, "sliding_window": 16, "max_window_layers": 1}),
        ("llama", {"rope_parameters": {**_ROPE, "rope_type": "dynamic"}}),
        ("llama", {"hidden_act": "mish"}),
        ("llama", {"is_causal": False}),
        ("gemma", {}),
    ],
)
def test_what_the_path_does_not_know_goes_through_transformers(family, changes, tmp_path, caplog):
    encoder = open_packed(model := save_decoder(tmp_path, family, **changes))
    assert isinstance(encoder, PaddedEncoder)
    ids, wanted = [_LONG[:40]], [range(40)]
    assert error(found(encoder, ids, wanted, range(4)), plain(model, ids, wanted)) < 1e-4
    assert "slower" not in caplog.text


def test_a_model_that_fails_the_trial_goes_through_transformers(llama, monkeypatch, caplog):
    """As if a release of transformers had changed the family's arithmetic."""
    monkeypatch.setattr(modeling_llama, "rotate_half", lambda x: x.flip(-1))
    encoder, ids, wanted = open_packed(llama), [_LONG[:40]], [range(40)]
    assert isinstance(encoder, PaddedEncoder)
    assert error(found(encoder, ids, wanted, range(4)), plain(llama, ids, wanted)) < 1e-4
    assert "so it runs through transformers, which is slower" in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize("name", ["distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"])
def test_trained_models_keep_their_vectors(name, monkeypatch):
    texts = ["The bank of the river was steep", "The bank of England was not", "Bees hum"]
    examples = [Example(text, (span,)) for text in texts for span in word_spans(text)]
    monkeypatch.delattr(PaddedEncoder, "states")
    engine = EmbedderEngine(Store(), "cpu")
    vectors, start = (
        engine.embed(examples, EmbedSettings(name, pooling="last")),
        engine.describe(name),
    )
    expected = []
    for text in texts:
        tokens, states = plain_states(name, start.start_token + text)
        ends = [n for n, after in enumerate([*tokens[2:], "Ġ"], 1) if after.startswith("Ġ")]
        expected.append(states[:, ends])
    assert error(np.stack(list(vectors.layers.values())), np.concatenate(expected, 1)) < 1e-4
