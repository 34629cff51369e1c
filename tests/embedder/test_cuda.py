"""The GPU gives the CPU's vectors. Nothing here needs a download."""

import string
from dataclasses import replace
from importlib import metadata

import numpy as np
import pytest
import torch

from benchmarks.extraction import workloads
from polyseme.activations import EmbedSettings
from polyseme.corpus import Example
from polyseme.models.devices import native_precisions
from polyseme.readers.words import word_spans
from polyseme.store import Store
from polyseme_embedder import sharding, weights
from polyseme_embedder.engine import EmbedderEngine
from tests.support.lettered import plain_vectors, save_lettered, stored_vectors
from tests.support.models import plain_states, save_tiny_model

no_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
no_mps = pytest.mark.skipif(not torch.backends.mps.is_available(), reason="needs an Apple GPU")


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=no_gpu)])
def test_a_device_gives_plain_vectors_and_shares_its_set_with_the_cpu(tmp_path, device):
    from transformers import BertTokenizer

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.ascii_lowercase]
    tokenizer = BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)})
    model = save_tiny_model(tmp_path / "model", tokenizer=tokenizer)
    texts = [" ".join(string.ascii_lowercase[n:]) for n in range(20)]
    examples = [Example(text, (span,)) for text in texts for span in word_spans(text)]

    engine, on_cpu = (EmbedderEngine(Store(tmp_path / "store"), d) for d in (device, "cpu"))
    made = engine.extract(engine.upload(examples), EmbedSettings(model))
    expected = np.concatenate([plain_states(model, text)[1][3, 1:-1] for text in texts])
    np.testing.assert_allclose(engine.read_layer(made.info.name, 3), expected, atol=1e-3)
    assert on_cpu.extract(made.selection.corpus, EmbedSettings(model)).computed_shards == 0


@pytest.fixture(scope="module")
def bert_base(tmp_path_factory):
    """Untrained, with some made-up texts and the CPU's vectors of them."""
    model = workloads.random_bert(tmp_path_factory.mktemp("bert-base"))
    texts = workloads.made_up(96)[0]
    examples = [Example(text, (span,)) for text, _ in texts for span in word_spans(text)[::7]]
    settings = EmbedSettings(model, token_sums=True, token_layers=(12,))
    return examples, settings, stored(tmp_path_factory.mktemp("cpu"), "cpu", examples, settings)


def stored(folder, device, examples, settings, **options):
    engine = EmbedderEngine(Store(folder), device, **options)
    found = Store(folder).open_set(engine.extract(engine.upload(examples), settings).info.name)
    tokens = np.concatenate([text.vectors for text in found.tokens(12)])
    counts, sums, _ = found.token_sums(12)
    return np.concatenate([found.layer(1), found.layer(12), tokens, sums / counts[:, None]])


@no_gpu
@pytest.mark.parametrize("backend", ["torch", "transformers", "onnx"])
def test_cuda_gives_the_cpus_vectors_of_bert_base_over_many_batches(bert_base, backend, tmp_path):
    if backend == "onnx" and not any(metadata.distributions(name="onnxruntime-gpu")):
        pytest.skip("needs polyseme's extra `onnx-gpu`")
    examples, settings, expected = bert_base
    found = stored(tmp_path, "cuda", examples, settings, backend=backend)
    np.testing.assert_allclose(found, expected, atol=1e-3)


@no_gpu
@pytest.mark.parametrize("precision", ["bfloat16", "float16"])
def test_cuda_in_reduced_precision_stays_close(bert_base, precision, tmp_path):
    if precision not in native_precisions(torch.device("cuda")):
        pytest.skip(f"needs a GPU with {precision}")
    examples, settings, expected = bert_base
    found = stored(tmp_path, "cuda", examples, replace(settings, precision=precision))
    assert 0 < np.abs(found - expected).mean() < 0.05


@no_gpu
def test_cuda_goes_on_after_running_out_of_memory(bert_base, tmp_path, caplog):
    examples, settings, _ = bert_base
    engine = EmbedderEngine(Store(tmp_path), "cuda", batch_tokens=16384)
    expected = engine.embed(examples, settings).layers[12]
    torch.cuda.empty_cache()
    room = torch.cuda.memory_reserved() + 60e6
    torch.cuda.set_per_process_memory_fraction(room / torch.cuda.mem_get_info()[1])
    try:
        found = engine.embed(examples, settings).layers[12]
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert "ran out of memory" in caplog.text
    np.testing.assert_allclose(found, expected, atol=1e-3)


@pytest.mark.parametrize(
    "device", [pytest.param("cuda", marks=no_gpu), pytest.param("mps", marks=no_mps)]
)
@pytest.mark.parametrize("family", ["llama", "gemma2", "bert"])
@pytest.mark.parametrize("memory", ["", "1KB"])
def test_cuda_or_mps_gives_plain_vectors_from_memory_and_from_disk(
    tmp_path, monkeypatch, device, family, memory
):
    monkeypatch.setenv("POLYSEME_MODEL_MEMORY", memory)
    monkeypatch.setattr(sharding, "_SHARD_TOKENS", (100, 100))
    model = save_lettered(tmp_path / "model", family)
    found = stored_vectors(EmbedderEngine(Store(tmp_path / "store"), device), EmbedSettings(model))
    np.testing.assert_allclose(found, plain_vectors(model), atol=1e-3)


@pytest.mark.skipif(torch.cuda.device_count() < 2, reason="needs two CUDA devices")
def test_cuda_spreads_a_model_over_two_gpus(tmp_path, monkeypatch):
    places = [torch.device("cuda")] * 2 + [torch.device("cuda:1")] * 2
    monkeypatch.setattr(weights, "place_layers", lambda *_: places)
    model, engine = save_lettered(tmp_path / "model", "llama"), EmbedderEngine(Store(), "cuda")
    before = torch.cuda.memory_allocated(1)
    found = stored_vectors(engine, EmbedSettings(model))
    np.testing.assert_allclose(found, plain_vectors(model), atol=1e-3)
    assert torch.cuda.memory_allocated(1) > before
