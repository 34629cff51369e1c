"""Exports for ONNX Runtime, against torch. Each model is exported once, which takes a while."""

from importlib import metadata, util

import numpy as np
import pandas as pd
import pytest
import torch
from transformers import PreTrainedModel

import polyseme
from polyseme.activations import EmbedSettings
from polyseme.cli.main import main
from polyseme.errors import InputError
from polyseme.store import Store
from polyseme_embedder.backends import exporting
from polyseme_embedder.backends.sessions import OnnxRuntime
from polyseme_embedder.engine import EmbedderEngine
from tests.embedder.test_backends import LAST_WORDS, TEXTS, WORDS
from tests.support.models import plain_states
from tests.support.needs import need
from tests.support.verbs import save_encoder, two_verbs


@pytest.fixture(scope="module", params=["albert", "bert"])
def exported(request, tmp_path_factory):
    """A model that has no padding-free path, and a store that has its export."""
    need(util.find_spec("onnxruntime"), "polyseme's extra `onnx`")
    model = save_encoder(tmp_path_factory.mktemp("model"), request.param, hidden_act="relu")
    store = Store(tmp_path_factory.mktemp("store"))
    EmbedderEngine(store, "cpu", backend="onnx").embed(WORDS[:1], EmbedSettings(model))
    return model, store


def test_a_cached_export_gives_torchs_vectors_without_its_weights(exported, monkeypatch):
    model, store = exported
    expected = EmbedderEngine(store, "cpu").embed(WORDS, EmbedSettings(model)).layers
    monkeypatch.delattr(PreTrainedModel, "from_pretrained")
    found = EmbedderEngine(store, "cpu", backend="onnx").embed(WORDS, EmbedSettings(model)).layers
    np.testing.assert_allclose(list(found.values()), list(expected.values()), atol=1e-4)


def test_an_export_stops_at_the_layer_asked_for_and_grows_when_it_must(exported, profiled):
    model, store = exported
    engine, norms = EmbedderEngine(store, "cpu", backend="onnx"), []
    engine.embed(LAST_WORDS[-1:], EmbedSettings(model))
    profiled()
    for layer in (0, 1, 2):
        found = engine.embed(LAST_WORDS[-1:], EmbedSettings(model, (layer,))).layers[layer]
        np.testing.assert_allclose(
            found[0], plain_states(model, TEXTS[-1])[1][layer, -2], atol=1e-4
        )
        norms.append(sum(operator == "LayerNormalization" for operator, _ in profiled()))
    # Each is on its own, since the operator that fuses it with a sum is slower.
    assert norms == [1, 3, 5]
    assert list(engine.embed(LAST_WORDS, EmbedSettings(model, (1,))).layers) == [1]
    assert not profiled(), "a session was made for it"


@pytest.mark.parametrize("exported", ["bert"], indirect=True)
def test_an_export_that_is_removed_while_it_is_loaded_is_made_again(exported):
    model, store = exported
    engine = EmbedderEngine(store, "cpu", backend="onnx")
    expected = engine.embed(WORDS, EmbedSettings(model)).layers[1]
    assert main(["store", "remove", "onnx", "--store", str(store.root)]) == 0
    found = engine.embed(WORDS, EmbedSettings(model, (1,))).layers[1]
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_the_idiom_study_gives_torchs_similarities(exported, tmp_path, monkeypatch):
    model, store = exported
    rows = two_verbs(12, 0).assign(usage=["literal", "idiomatic"] * 12, expression="today")
    rows = rows.assign(
        sentence=rows["verb"] + " today " + rows["sentence"].str.replace("today", "it")
    )
    rows = rows.drop(columns="verb")
    expected = polyseme.idioms(rows, model, resamples=20).tables["similarity"]
    monkeypatch.delattr(PreTrainedModel, "from_pretrained")
    found = polyseme.idioms(
        rows, model, resamples=20, backend="onnx", device="cpu", store=store.root
    )
    pd.testing.assert_series_equal(
        found.tables["similarity"]["cosine"], expected["cosine"], atol=1e-4
    )


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_cuda_that_is_not_obtained_is_an_error(exported, monkeypatch):
    import onnxruntime

    if torch.cuda.is_available():
        pytest.skip("needs a machine without CUDA")
    # As the GPU build says, with or without a GPU.
    listed = ["CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: listed)
    with pytest.raises(InputError, match=r"cuda was asked for, but ONNX Runtime .* did not get it"):
        OnnxRuntime(exported[1].root.glob("onnx/*/model.onnx").__next__, 2, torch.device("cuda"))


def test_a_damaged_export_is_made_again(tmp_path):
    exports, made = exporting.Exports(tmp_path), []

    def make(path):
        made.append(path.write_text("graph"))

    exports._cached(tmp_path / "name", make).write_text("grape")
    assert [exports._cached(tmp_path / "name", make).read_text() for _ in range(2)] == ["graph"] * 2
    assert len(made) == 2


def test_a_missing_or_doubled_runtime_is_named(tmp_path, monkeypatch, capsys):
    (file := tmp_path / "texts.txt").write_text("he [[won]]")
    command = [
        "embed",
        str(file),
        "--model",
        save_encoder(tmp_path / "m", "bert"),
        "--backend=onnx",
    ]
    with monkeypatch.context() as patch:
        patch.setattr(
            "polyseme_embedder.backends.sessions.util", type("", (), {"find_spec": lambda _: None})
        )
        assert main(command) == 2
    assert "install polyseme with its extra `onnx`" in capsys.readouterr().err
    need(util.find_spec("onnxruntime"), "polyseme's extra `onnx`")
    monkeypatch.setattr(metadata, "distributions", lambda name: [name])
    assert main(command) == 2
    assert "are both installed" in capsys.readouterr().err
