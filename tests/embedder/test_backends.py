"""Every back end and precision gives plain transformers' vectors, and does no more than it must."""

import numpy as np
import pytest
import torch
from torch.utils.flop_counter import FlopCounterMode

from polyseme.activations import EmbedSettings
from polyseme.corpus import Example
from polyseme.errors import InputError, ModelError
from polyseme.readers.words import word_spans
from polyseme.store import Store
from polyseme_embedder import network
from polyseme_embedder.backends import attention, dense
from polyseme_embedder.backends.packed import PackedEncoder
from polyseme_embedder.engine import EmbedderEngine
from tests.support.models import plain_states, save_tiny_model
from tests.support.verbs import OTHERS, save_encoder, small_tokenizer

TEXTS = [" ".join((OTHERS * 5)[first:][:n]) for first, n in enumerate((1, 2, 9, 10, 10, 11, 30))]
WORDS = [Example(text, (span,)) for text in TEXTS for span in word_spans(text)]
LAST_WORDS = [Example(text, (word_spans(text)[-1],)) for text in TEXTS]


def on(backend, **options):
    return EmbedderEngine(Store(), "cpu", backend=backend, **options)


def operations(engine, examples, settings):
    """Those of the linear layers."""
    engine.embed(examples[:1], settings)
    with FlopCounterMode(display=False) as counter:
        engine.embed(examples, settings)
    return sum(
        n
        for op, n in counter.get_flop_counts().get("Global", {}).items()
        if "mm" in str(op) or "linear" in str(op)
    )


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("bert"), "bert", num_hidden_layers=3)


@pytest.mark.parametrize("as_on_a_gpu", [False, True])
@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta", "xlm-roberta", "camembert"])
def test_the_packed_path_is_the_default_and_is_exact_at_every_depth(
    family, as_on_a_gpu, tmp_path, monkeypatch
):
    if family in ("xlm-roberta", "camembert"):
        model = save_tiny_model(
            tmp_path, family, tokenizer=small_tokenizer("roberta"), num_hidden_layers=2
        )
    else:
        model = save_encoder(tmp_path, family)
    if as_on_a_gpu:
        monkeypatch.setattr(attention, "_UNPADDED", ())
        monkeypatch.setattr(dense, "_is_x86", lambda: False)
    calls, states = [], PackedEncoder.states
    monkeypatch.setattr(PackedEncoder, "states", lambda *given: calls.append(1) or states(*given))
    engine, expected = (
        EmbedderEngine(Store(), "cpu"),
        [plain_states(model, text)[1] for text in TEXTS],
    )
    for layers in [(0, 1, 2), (0,), (1,), (0, 2)]:
        every, last = (
            engine.embed(own, EmbedSettings(model, layers)).layers for own in (WORDS, LAST_WORDS)
        )
        for n in layers:
            np.testing.assert_allclose(
                every[n], np.concatenate([s[n, 1:-1] for s in expected]), atol=1e-4
            )
            np.testing.assert_allclose(last[n], [s[n, -2] for s in expected], atol=1e-4)
    assert len(calls) == 8


def test_the_packed_path_computes_no_padding_no_deeper_layer_and_only_targets_in_the_last(
    bert, monkeypatch
):
    monkeypatch.setattr(dense, "_is_x86", lambda: False)
    tokens, engine = sum(len(text.split()) + 2 for text in TEXTS), on("torch")
    keys_and_values, the_rest = 2 * (2 * 32 * 32), 2 * (2 * 32 * 32 + 2 * 32 * 48)
    for depth in (1, 2, 3):
        expected = tokens * depth * keys_and_values + (tokens * (depth - 1) + len(TEXTS)) * the_rest
        assert operations(engine, LAST_WORDS, EmbedSettings(bert, (0, depth))) == expected


@pytest.mark.parametrize("family", ["bert", "gpt2", "t5", "xlnet", "albert"])
def test_the_general_path_stops_early_where_it_safely_can(family, tmp_path):
    if family in ("gpt2", "t5"):
        model = save_tiny_model(tmp_path, family, tokenizer=small_tokenizer("distilbert"))
    else:
        model = save_encoder(tmp_path, family)
    engine, shallow = on("transformers"), EmbedSettings(model, (1,))
    found, whole = (
        engine.embed(WORDS, settings).layers[1] for settings in (shallow, EmbedSettings(model))
    )
    np.testing.assert_array_equal(found, whole)
    saved = operations(engine, WORDS, shallow) < 0.6 * operations(
        engine, WORDS, EmbedSettings(model)
    )
    assert saved == (family not in ("xlnet", "albert"))


def test_a_bert_with_another_activation_takes_the_general_path(tmp_path):
    model = save_encoder(tmp_path, "bert", hidden_act="relu")
    found = on("torch").embed(LAST_WORDS, EmbedSettings(model)).layers[2]
    np.testing.assert_allclose(
        found, [plain_states(model, text)[1][2, -2] for text in TEXTS], atol=1e-4
    )


@pytest.mark.parametrize("backend", ["torch", "transformers"])
def test_reduced_precision_is_another_set_and_is_in_the_signature(
    backend, bert, monkeypatch, tmp_path
):
    import polyseme

    (file := tmp_path / "texts.txt").write_text("\n".join(TEXTS))
    options = {"all_words": True, "backend": backend, "device": "cpu"}
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    with pytest.raises(InputError, match="this cpu device has no bfloat16"):
        polyseme.embed(file, bert, precision="bfloat16", **options)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    exact, reduced = (
        polyseme.embed(file, bert, precision=p, **options) for p in ("float32", "bfloat16")
    )
    assert exact.name != reduced.name
    assert "|precision:bfloat16|" in reduced.signature
    assert 1e-4 < np.abs(exact.layer(3) - reduced.layer(3)).mean() < 0.05


def test_a_gpus_batch_that_runs_out_of_memory_half_way_is_not_summed_twice(
    bert, tmp_path, monkeypatch
):
    def sums(store):
        engine = EmbedderEngine(store, "cpu", batch_tokens=60)
        made = engine.extract(engine.upload(WORDS), EmbedSettings(bert, token_sums=True))
        return [store.open_set(made.info.name).token_sums(layer).sums for layer in range(4)]

    expected, steps, batches = sums(Store(tmp_path / "roomy")), PackedEncoder.steps, []

    def cramped(self, inputs, *more):
        batches.append(len(inputs))
        for layer, states in enumerate(steps(self, inputs, *more)):
            if layer == 2 and len(inputs) > 1:
                raise torch.OutOfMemoryError
            yield states

    monkeypatch.setattr(network, "_AT_ONCE", ())
    monkeypatch.setattr(PackedEncoder, "steps", cramped)
    np.testing.assert_allclose(sums(Store(tmp_path / "cramped")), expected, atol=1e-4)
    assert max(batches) > 1


def test_a_batch_that_runs_out_of_memory_is_tried_again_smaller(bert, monkeypatch, caplog):
    expected, states, room = (
        on("torch").embed(WORDS, EmbedSettings(bert)),
        PackedEncoder.states,
        [40],
    )

    def cramped(self, inputs, *more):
        if sum(map(len, inputs)) > room[0]:
            raise torch.OutOfMemoryError
        return states(self, inputs, *more)

    monkeypatch.setattr(PackedEncoder, "states", cramped)
    found = on("torch").embed(WORDS, EmbedSettings(bert))
    np.testing.assert_allclose(found.layers[3], expected.layers[3], atol=1e-5)
    assert "ran out of memory, so its batches now hold" in caplog.text
    room[0] = 20
    with pytest.raises(ModelError, match="out of memory on a single text of 32 tokens"):
        on("torch").embed(WORDS, EmbedSettings(bert))
