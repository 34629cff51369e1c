"""The BERT family through ONNX Runtime: transformers' vectors, from no more work than they take."""

from collections import Counter
from importlib import util

import numpy as np
import pytest

from polyseme.activations import EmbedSettings
from polyseme.store import Store
from polyseme_embedder.backends.sessions import Session
from polyseme_embedder.engine import EmbedderEngine
from tests.embedder.test_backends import LAST_WORDS, TEXTS, WORDS, on
from tests.embedder.test_lanes import EXAMPLES, plain
from tests.support.models import plain_states, save_tiny_model
from tests.support.needs import need
from tests.support.threads import torch_threads
from tests.support.verbs import save_encoder, small_tokenizer


@pytest.fixture(autouse=True)
def runtime():
    need(util.find_spec("onnxruntime"), "polyseme's extra `onnx`")


@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta", "xlm-roberta", "camembert"])
def test_it_is_exact_at_every_depth_and_exports_nothing(family, tmp_path):
    if family in ("xlm-roberta", "camembert"):
        tokenizer = small_tokenizer("roberta")
        model = save_tiny_model(tmp_path, family, tokenizer=tokenizer, num_hidden_layers=2)
    else:
        model = save_encoder(tmp_path, family)
    with_biases_and_scales(model)
    engine, expected = on("onnx"), [plain_states(model, text)[1] for text in TEXTS]
    for layers in [(0, 1, 2), (0,), (1,), (0, 2)]:
        every, last = (
            engine.embed(own, EmbedSettings(model, layers)).layers for own in (WORDS, LAST_WORDS)
        )
        for n in layers:
            words = np.concatenate([states[n, 1:-1] for states in expected])
            np.testing.assert_allclose(every[n], words, atol=1e-4)
            np.testing.assert_allclose(last[n], [states[n, -2] for states in expected], atol=1e-4)
    assert not (Store().root / "onnx").exists()


def with_biases_and_scales(folder):
    """An untrained model's are all 0 and 1, so one that was left out would go unnoticed."""
    from transformers import AutoModel

    module = AutoModel.from_pretrained(folder)
    for parameter in module.parameters():
        if parameter.ndim == 1:
            parameter.data = parameter.data.clone().uniform_(0.5, 1.5)
    module.save_pretrained(folder)


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_it_computes_no_padding_no_deeper_layer_and_only_targets_in_the_last(
    depth, tiny_bert, profiled
):
    with torch_threads(1):
        on("onnx").embed(LAST_WORDS, EmbedSettings(tiny_bert, (0, depth)))
    ran, lengths = profiled(), [len(text.split()) + 2 for text in TEXTS]
    products = Counter(shape[0] for operator, shape in ran if operator == "Gemm")
    assert products == {sum(lengths): 6 * (depth - 1) + 2, len(TEXTS): 4}

    attended = [tuple(shape[:2]) for operator, shape in ran if operator == "MultiHeadAttention"]
    runs = [(texts, length) for length, texts in sorted(Counter(lengths).items(), reverse=True)]
    assert attended == runs * (depth - 1) + [(texts, 1) for texts, _ in runs]
    counts = Counter(operator for operator, _ in ran)
    assert (counts["LayerNormalization"], counts["BiasGelu"]) == (2 * depth, depth)


@pytest.mark.parametrize(("cores", "threads"), [(2, [1, 2]), (64, [64])])
def test_a_large_batch_gives_each_core_its_own_texts_and_a_small_one_all_cores(
    cores, threads, tiny_bert, monkeypatch
):
    made, make = [], Session.__init__

    def note(self, graph, device, threads, weights):
        made.append(threads)
        make(self, graph, device, min(threads, 2), weights)

    monkeypatch.setattr(Session, "__init__", note)
    monkeypatch.setattr("polyseme_embedder.backends.staged.Staged.threads", cores)
    engine = EmbedderEngine(Store(), "cpu", backend="onnx")
    with torch_threads(2):
        name = engine.extract(engine.upload(EXAMPLES), EmbedSettings(tiny_bert)).info.name
        assert made == threads[:1] * 3
        engine.embed(EXAMPLES[:1], EmbedSettings(tiny_bert))
    assert made == [own for own in threads for _ in range(3)]
    found = [engine.read_layer(name, layer) for layer in range(4)]
    np.testing.assert_allclose(found, plain(tiny_bert), atol=1e-4)
