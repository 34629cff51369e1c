"""A model whose layers stay on disk gives what it gives in memory, and reads each layer seldom."""

import logging
import os
import weakref
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from polyseme.activations import EmbedSettings
from polyseme.cancellation import still_wanted
from polyseme.errors import CancelledError, ModelError
from polyseme.models.safetensor_files import StoredTensor
from polyseme.requests.prediction import Score
from polyseme.store import Store
from polyseme_embedder import on_disk, placing, sharding
from polyseme_embedder.backends import streaming
from polyseme_embedder.engine import EmbedderEngine
from polyseme_embedder.paging import Pager
from tests.support.lettered import DEPTH, EXAMPLES, plain_vectors, save_lettered, stored_vectors

CAUSAL = "AutoModelForCausalLM"


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    """As they are published: with a head, in bfloat16, and in several files."""
    return save_lettered(tmp_path_factory.mktemp("llama"), "llama", CAUSAL, "bfloat16", "20KB")


@pytest.fixture
def cramped(monkeypatch):
    """The weights do not fit, but a block has room. It goes through a layer in several pieces."""

    def cramp():
        monkeypatch.setattr(placing, "room", lambda _: 0)
        monkeypatch.setattr(streaming, "_PIECE_TOKENS", (1, 1))

    return cramp


@pytest.fixture
def reads(monkeypatch):
    """How often each layer was read, to be computed with."""
    counts, read = Counter(), Pager._read
    monkeypatch.setattr(Pager, "_read", lambda self, n: counts.update([n]) or read(self, n))
    return counts


def as_pickle(folder):
    torch.save(load_file(file := Path(folder, "model.safetensors")), f"{folder}/pytorch_model.bin")
    file.unlink()


@pytest.mark.parametrize(
    ("family", "auto", "in_place"),
    [
        ("gpt2", CAUSAL, True),
        ("gptj", CAUSAL, True),
        ("bert", "AutoModel", True),
        ("gemma2", CAUSAL, True),
        ("t5", "AutoModelForSeq2SeqLM", True),
        # transformers must first join its experts, unpickle it, or make up its pooler.
        ("mixtral", CAUSAL, False),
        ("qwen2", CAUSAL, False),
        ("bert", "AutoModelForMaskedLM", False),
    ],
)
def test_each_kind_of_model_gives_plain_vectors_from_disk(
    engine, tmp_path, monkeypatch, reads, family, auto, in_place
):
    model = save_lettered(tmp_path / "model", family, auto)
    if family == "qwen2":
        as_pickle(model)
    if in_place:
        monkeypatch.delattr(on_disk, "_read_converted")
    monkeypatch.setenv("POLYSEME_MODEL_MEMORY", "1KB")
    found = stored_vectors(engine, EmbedSettings(model))
    np.testing.assert_allclose(found, plain_vectors(model), atol=2e-4, rtol=1e-4)
    assert set(reads) == set(range(DEPTH))


def test_many_shards_take_one_reading_and_make_the_usual_set(
    llama, tmp_path, monkeypatch, cramped, reads, caplog
):
    def made(store):
        engine = EmbedderEngine(store, "cpu")
        settings = EmbedSettings(llama, token_sums=True)
        vectors, (info,) = stored_vectors(engine, settings), engine.list_sets()
        sums = store.open_set(info.name).token_sums(DEPTH).sums
        return vectors, sums, info, store.set_folder(info.name).plan

    monkeypatch.setattr(sharding, "_SHARD_TOKENS", (100, 100))
    usual = made(Store(tmp_path / "roomy"))
    assert not reads
    cramped()
    with caplog.at_level(logging.INFO):
        vectors, sums, info, plan = made(Store(tmp_path / "cramped"))
    assert (info, plan, info.shards > 8) == (*usual[2:], True)
    np.testing.assert_allclose(vectors, plain_vectors(llama), atol=1e-4)
    np.testing.assert_allclose(sums, usual[1], atol=1e-3)
    assert reads == dict.fromkeys(range(DEPTH), 1)
    assert "layers are read from disk" in caplog.text


def test_two_layers_are_in_memory_at_once_and_none_afterwards(engine, llama, monkeypatch, cramped):
    cramped()
    engine.embed(EXAMPLES[:1], EmbedSettings(llama, (0,)))
    alive, counts, read = [], [], Pager._read

    def watched(self, number):
        counts.append(1 + sum(not own.expired() for own in alive))
        tensors = read(self, number)
        storage = tensors["mlp.up_proj.weight"].untyped_storage()
        alive.append(torch.multiprocessing.reductions.StorageWeakRef(storage))
        return tensors

    monkeypatch.setattr(Pager, "_read", watched)
    stored_vectors(engine, EmbedSettings(llama))
    assert (counts, all(own.expired() for own in alive)) == ([1, 2, 2, 2], True)


def test_no_layer_beyond_the_deepest_is_read(engine, llama, cramped, reads):
    cramped()
    found = stored_vectors(engine, EmbedSettings(llama, (2,)))
    np.testing.assert_allclose(found[0], plain_vectors(llama)[2], atol=1e-4)
    assert reads == {0: 1, 1: 1}


def test_loading_reads_one_layer_and_no_head(engine, llama, monkeypatch, cramped):
    sizes, read = [], StoredTensor.read
    monkeypatch.setattr(StoredTensor, "read", lambda self: sizes.append(self.size) or read(self))
    cramped()
    engine.embed(EXAMPLES[:1], EmbedSettings(llama, (0,)))
    tensors = {k: t for f in Path(llama).glob("*.safetensors") for k, t in load_file(f).items()}
    needed = [
        t for k, t in tensors.items() if "layers.0." in k or not ("layers" in k or "lm_" in k)
    ]
    assert sum(sizes) == sum(tensor.nbytes for tensor in needed)


@pytest.mark.parametrize("tied", [False, True])
def test_the_output_head_gives_the_same_scores(tmp_path, cramped, reads, tied):
    model = save_lettered(tmp_path / "model", "llama", CAUSAL, tie_word_embeddings=tied)

    def scores(store):
        engine = EmbedderEngine(Store(tmp_path / store), "cpu")
        found = engine.predict(Score(model=model, corpus=engine.upload(EXAMPLES)))
        return found.tables["scores"].select_dtypes("number")

    usual = scores("roomy")
    cramped()
    np.testing.assert_allclose(scores("cramped"), usual, atol=1e-4)
    assert reads == dict.fromkeys(range(DEPTH), 1)


def test_a_caller_who_leaves_is_noticed_within_a_block_and_the_next_is_served(
    engine, llama, cramped, reads
):
    cramped()
    token = still_wanted.set(lambda: 2 not in reads)
    with pytest.raises(CancelledError):
        stored_vectors(engine, EmbedSettings(llama))
    still_wanted.reset(token)
    assert 3 not in reads
    found = stored_vectors(engine, EmbedSettings(llama))
    np.testing.assert_allclose(found, plain_vectors(llama), atol=1e-4)


def test_weights_that_are_saved_over_during_a_run_are_refused(engine, tmp_path, cramped):
    file = Path(model := save_lettered(tmp_path / "model", "llama"), "model.safetensors")
    cramped()
    with pytest.raises(ModelError, match="was changed while its model was in use"):
        engine.extract(
            engine.upload(EXAMPLES), EmbedSettings(model), lambda _: os.utime(file, (1, 1))
        )


@pytest.mark.parametrize("damage", ["a tensor is missing", "the file is cut"])
def test_damaged_weights_are_refused(engine, tmp_path, cramped, damage):
    file = Path(model := save_lettered(tmp_path / "model", "llama"), "model.safetensors")
    if damage == "the file is cut":
        file.write_bytes(file.read_bytes()[:-100])
    else:
        kept = {k: t.clone() for k, t in load_file(file).items() if "2.mlp.up" not in k}
        save_file(kept, file, {"format": "pt"})
    cramped()
    with pytest.raises(ModelError, match=r"cut short|lack 1 of the tensors.*2\.mlp\.up_proj"):
        stored_vectors(engine, EmbedSettings(model))


def test_drawn_weights_are_in_no_file_so_they_stay_in_memory_with_a_warning(
    llama, tmp_path, monkeypatch, reads, caplog
):
    settings = EmbedSettings(llama, random_weights=1)
    usual = stored_vectors(EmbedderEngine(Store(tmp_path / "roomy"), "cpu"), settings)
    monkeypatch.setenv("POLYSEME_MODEL_MEMORY", "1KB")
    found = stored_vectors(EmbedderEngine(Store(tmp_path / "cramped"), "cpu"), settings)
    np.testing.assert_array_equal(found, usual)
    assert (not reads, "It may be slow, or fail" in caplog.text) == (True, True)


def test_a_model_makes_way_for_one_that_does_not_fit_beside_it(
    engine, llama, tmp_path, monkeypatch, reads
):
    first = weakref.ref(engine._networks.body(*engine._resolve(EmbedSettings(llama), ())))
    monkeypatch.setattr(placing, "room", lambda _: 0 if first() else 10**9)
    assert first()
    engine.embed(EXAMPLES[:1], EmbedSettings(save_lettered(tmp_path / "other", "gpt2")))
    assert (first(), not reads) == (None, True)
