"""Where weights go and how much work a device takes at once, as far as a CPU can show."""

import logging
import re
import shutil
from contextlib import ExitStack

import numpy as np
import pytest
import torch

from polyseme.activations import EmbedSettings
from polyseme.models.catalog import Catalog
from polyseme.store import Store
from polyseme_embedder import forecast, network, placing, sharding, weights
from polyseme_embedder.backends import choosing
from polyseme_embedder.backends.packed import PackedEncoder
from polyseme_embedder.engine import EmbedderEngine
from polyseme_embedder.footprint import bare_class, device_map
from polyseme_embedder.models import open_model
from tests.support.lettered import (
    DEPTH,
    EXAMPLES,
    TEXTS,
    plain_vectors,
    save_lettered,
    stored_vectors,
)

CPU, CUDA, SECOND, THIRD = map(torch.device, ["cpu", "cuda", "cuda:1", "cuda:2"])
# Four products of attention, of which two are half as wide, three of the MLP, and two norms.
LAYER = 3 * 32 * 32 + 3 * 32 * 48 + 2 * 32


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    return save_lettered(tmp_path_factory.mktemp("llama"), "llama", "AutoModelForCausalLM")


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return save_lettered(tmp_path_factory.mktemp("bert"), "bert")


def opened(folder):
    return open_model(Catalog().find(folder))


def test_weights_go_to_their_device_in_their_precision_as_they_are_read(llama, monkeypatch):
    moved, to = [], torch.nn.Module.to
    monkeypatch.setattr(torch.nn.Module, "to", lambda *given: moved.append(1) or to(*given))
    settings = EmbedSettings(llama, precision="bfloat16")
    module, missing = weights.load_module(opened(llama), settings, torch.device("meta"))
    found = {(own.device.type, own.dtype) for own in module.parameters()}
    assert (found, missing, moved) == ({("meta", torch.bfloat16)}, [], [])
    assert not module.use_kernels


@pytest.mark.parametrize(
    ("layers_in", "precision", "expected"),
    [
        ((4, 9, 9), "float32", [CUDA] * 4),
        ((3, 9, 9), "float32", [CUDA] * 3 + [SECOND]),
        ((1, 0, 3), "float32", [CUDA] + [THIRD] * 3),
        ((1, 1, 1), "float32", None),
        ((1, 1, 1), "bfloat16", [CUDA] * 4),
    ],
)
def test_layers_take_as_few_gpus_as_they_fit_and_else_the_disk(
    llama, monkeypatch, layers_in, precision, expected
):
    work = 2048 * (20 + DEPTH) * 32 * 4
    rooms = {
        gpu: work + int((n + 0.5) * 4 * LAYER)
        for gpu, n in zip([CUDA, SECOND, THIRD], layers_in, strict=True)
    }
    monkeypatch.setattr(placing, "room", rooms.get)
    monkeypatch.setattr(placing, "gpus_beside", lambda _: [SECOND, THIRD])
    assert placing.place_layers(opened(llama), EmbedSettings(precision=precision), CUDA) == expected


def test_a_model_that_accelerate_has_spread_gives_plain_vectors(engine, llama, monkeypatch):
    """Its second device is the disk here, which takes the same hooks."""
    maps = []

    def on_disk(model, auto, layers, rest):
        maps.append(device_map(model, auto, layers, rest))
        return {name: "disk" if place else "cpu" for name, place in maps[0].items()}

    monkeypatch.setattr(weights, "place_layers", lambda *_: [CPU, CPU, SECOND, SECOND])
    monkeypatch.setattr(weights, "device_map", on_disk)
    found = stored_vectors(engine, EmbedSettings(llama))
    np.testing.assert_allclose(found, plain_vectors(llama), atol=1e-4)
    layers = {f"layers.{number}": number // 2 for number in range(DEPTH)}
    assert maps == [{**layers, "embed_tokens": 0, "norm": 0, "rotary_emb": 0}]


def test_a_map_has_a_place_for_every_tensor_of_a_model_with_a_head(bert):
    from accelerate.utils import check_device_map
    from transformers import AutoModelForMaskedLM

    model = opened(bert)
    for auto in (AutoModelForMaskedLM, bare_class(model)):
        check_device_map(auto.from_config(model.config), device_map(model, auto, [0, 0, 1, 1], 0))


def test_a_gpus_batch_fits_what_the_weights_have_left(monkeypatch):
    monkeypatch.setattr(placing, "room", {CUDA: 60 * 10**9, SECOND: 2 * 10**9}.get)
    seven_billion = placing.Sizes((4 * 10**8,) * 32, 10**9, 2 * 4096)
    roomy, full = (placing.gpu_batch_tokens(seven_billion, g) for g in ([CUDA], [CUDA, SECOND]))
    assert (roomy, 2000 < full < 2500) == (16384, True)


def test_a_gpu_takes_many_shards_in_a_batch_and_finishes_the_set_that_a_cpu_began(
    bert, tmp_path, monkeypatch
):
    def stop(progress):
        if progress.done == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(sharding, "_SHARD_TOKENS", (50, 50))
    batches, states = [], PackedEncoder.states
    monkeypatch.setattr(
        PackedEncoder,
        "states",
        lambda e, i, *r: batches.append(sum(map(len, i))) or states(e, i, *r),
    )
    on_cpu, on_gpu = (EmbedderEngine(Store(tmp_path), "cpu", batch_tokens=200) for _ in range(2))
    with pytest.raises(KeyboardInterrupt):
        on_cpu.extract(on_cpu.upload(EXAMPLES), EmbedSettings(bert), stop)
    assert (len(batches), max(batches) <= 50) == (2, True)
    with ExitStack() as claims:
        begun = Store(tmp_path).set_folder(on_cpu.list_sets()[0].name)
        assert next(begun.claim_shards(range(9), claims)) == 2

    class AsOnAGpu(network.Network):
        def __init__(self, model, encoder, batch_tokens):
            with monkeypatch.context() as patch:
                patch.setattr(encoder, "device", CUDA)
                super().__init__(model, encoder, batch_tokens)

    monkeypatch.setattr(network, "Network", AsOnAGpu)
    monkeypatch.setattr(network, "_AT_ONCE", ())
    found, (info,) = stored_vectors(on_gpu, EmbedSettings(bert)), on_gpu.list_sets()
    np.testing.assert_allclose(found, plain_vectors(bert), atol=1e-4)
    assert (info.shards > 20, len(batches) < 9, max(batches) > 150) == (True, True, True)
    assert sum(batches) == sum(len(text.split()) + 2 for text in TEXTS)


def test_a_block_holds_no_more_vectors_than_it_has_room_for(engine, llama, monkeypatch):
    monkeypatch.setattr(sharding, "_SHARD_TOKENS", (50, 50))
    monkeypatch.setattr(network, "_BLOCK_BYTES", (50_000, 0))
    sizes, run = [], network.Network.run

    def watched(self, kind, *more):
        sizes.append(sum(own.nbytes for shard in kind.shards for own in shard.layers.values()))
        run(self, kind, *more)

    monkeypatch.setattr(network.Network, "run", watched)
    stored_vectors(engine, EmbedSettings(llama))
    assert 35_000 < max(sizes) <= 50_000


def test_time_and_disk_are_said_before_the_weights_are_loaded(engine, llama, monkeypatch, caplog):
    # Up to its last target, a text has one token for [CLS] and one for every two characters.
    tokens = sum(1.5 + end / 2 for end in {e.text: e.extent.end for e in EXAMPLES}.values())
    operations, said, load = 2 * 3 * LAYER * tokens, [], choosing._load
    monkeypatch.setattr(forecast, "_speed", lambda *_: operations / 0.8 / 3000)
    monkeypatch.setattr(forecast, "in_bytes", lambda size: f"{size} bytes")
    monkeypatch.setattr(choosing, "_load", lambda *given: said.append(caplog.text) or load(*given))
    with caplog.at_level(logging.INFO):
        vectors = stored_vectors(engine, EmbedSettings(llama, (1, 3)))
        minutes, size = re.search(r"about (\d+) minutes on the CPU, and (\d+) b", said[0]).groups()
        assert (int(minutes), int(size)) == (pytest.approx(50, rel=0.1), vectors.nbytes)
        caplog.clear()
        stored_vectors(engine, EmbedSettings(llama, (1, 3)))
    assert "will take" not in caplog.text


def test_a_disk_that_will_not_do_is_warned_of(engine, llama, monkeypatch, caplog):
    usage = shutil.disk_usage(llama)._replace(free=100_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    stored_vectors(engine, EmbedSettings(llama, (1,)))
    assert "disk has only" not in caplog.text
    stored_vectors(engine, EmbedSettings(llama))
    assert "the store's disk has only 0.1 MB free" in caplog.text
