"""What the first release stored of a causal model keeps its meaning: it had no start token.

That release also lost this model's rule for digits, which these texts do not need.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from safetensors import safe_open

import polyseme
from polyseme.activations import EmbedSettings
from polyseme.cli.main import main
from polyseme.errors import InputError
from polyseme.readers import read_corpus
from polyseme.rpc.chunks import scatter
from polyseme.rpc.embedder_client import EmbedderClient
from polyseme.rpc.messages import from_message
from polyseme.store import Store
from polyseme.v1 import activations_pb2
from polyseme_analyzer.probing.saved import SavedProbe
from polyseme_embedder import servicer
from polyseme_embedder.engine import EmbedderEngine
from polyseme_flows.grid.study_file import read_study_file
from polyseme_flows.serving import start_server
from polyseme_flows.study import find_study
from tests.support.models import plain_states

SAMPLES = Path(__file__).with_name("v1")
STARTED_PROBE = Path(__file__).with_name("v2") / "probe.safetensors"
SET = "8b909b4e748a2ef7-5caebe3e"


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES / "causal", tmp_path / "causal"))


def test_a_set_opens_and_answers_only_a_request_without_the_start_token():
    engine = EmbedderEngine(Store("store"), "cpu")
    corpus = engine.upload(read_corpus("words.csv").examples)
    assert not engine.get_set(SET).settings.start_token
    again = engine.extract(corpus, EmbedSettings("model", start_token=False))
    assert (again.info.name, again.computed_shards) == (SET, 0)
    assert engine.extract(corpus, EmbedSettings("model")).info.name != SET


def test_a_run_is_repeated_without_it():
    run = json.loads(Path("embed/run.json").read_text())
    main(["rerun", "embed", "--store", "empty", "--out", "again"])
    again = polyseme.load_result("again")
    assert again.signature.split("|version")[0] == run["signature"].split("|version")[0]
    found = polyseme.open_set(again.tables["sets"]["set"].item(), "empty")
    np.testing.assert_allclose(found.layer(1), polyseme.open_set(SET, "store").layer(1), atol=1e-5)


@pytest.mark.parametrize("study", ["aspect", "compare", "idioms", "probe", "reword", "senses"])
def test_every_study_reads_its_old_settings_as_without_it(study):
    values = json.loads((SAMPLES / study / "run.json").read_text())["settings"]
    assert find_study(study).settings.start_token
    assert not find_study(study).read_settings(values, "run.json").start_token


def test_a_study_file_that_does_not_name_it_has_it():
    cells = read_study_file(SAMPLES / "grid" / "grid.yaml")
    assert {find_study(c.study).read_settings(c.settings, "").start_token for c in cells} == {True}


@pytest.mark.parametrize("store", ["store", "empty"])
def test_a_probe_gives_the_answers_that_it_gave(store):
    found = polyseme.apply_probe("probe.safetensors", "words.csv", store=store)
    saved = pd.read_csv("applied.csv")
    assert list(found["predicted"]) == list(saved["predicted"])
    assert list(found["probability"]) == pytest.approx(list(saved["probability"]), abs=1e-5)


def test_a_probe_keeps_its_bytes_and_refuses_vectors_with_the_start_token():
    probe = SavedProbe.read(Path("probe.safetensors"))
    assert probe.encode() == Path("probe.safetensors").read_bytes()
    model = EmbedderEngine(Store()).describe("model")
    with pytest.raises(InputError, match="another start token"):
        probe.info.require(model, replace(probe.info.settings, start_token=True))


def test_a_probe_with_the_start_token_has_version_2_and_gets_it():
    probe = SavedProbe.read(STARTED_PROBE)
    Path("again").write_bytes(probe.encode())
    with safe_open("again", "numpy") as file:
        assert json.loads(file.metadata()["polyseme.probe"])["format_version"] == 2
    found = polyseme.apply_probe(STARTED_PROBE, pd.DataFrame({"text": ["[[owls]] rest here."]}))
    states = plain_states(str(Path("model").absolute()), "<|endoftext|>owls rest here.")[1]
    odds = np.exp(probe.weight @ states[1, 1:5].mean(axis=0) + probe.bias)
    assert found["probability"].item() == pytest.approx(odds.max() / odds.sum(), abs=1e-5)


def test_a_request_that_does_not_name_it_is_without_it():
    assert not from_message(activations_pb2.EmbedSettings(), EmbedSettings).start_token


def test_a_server_that_ignores_it_is_noticed(monkeypatch):
    read, write = servicer.from_message, servicer.to_message

    def read_as_released(message, kind):
        return replace(read(message, kind), start_token=False, mask_token=False)

    def write_as_released(value, kind):
        message = write(value, kind)
        if kind is activations_pb2.Extraction:
            message.info.model.ClearField("start_token")
        return message

    examples, settings = read_corpus("words.csv").examples, EmbedSettings("lm")
    with (
        start_server(["embedder"], Store(), device="cpu", models={"lm": Path("model")}) as server,
        EmbedderClient(server.address) as client,
    ):
        corpus = client.upload(examples)
        for call, asked in ((client.extract, corpus), (client.embed, examples)):
            assert "earlier release" not in str(call(asked, settings).warnings)
        monkeypatch.setattr(servicer, "from_message", read_as_released)
        monkeypatch.setattr(servicer, "to_message", write_as_released)
        monkeypatch.setattr(
            servicer, "scatter", lambda head, **items: scatter(type(head)(), **items)
        )
        for call, asked in ((client.extract, corpus), (client.embed, examples)):
            assert "earlier release, which adds no start" in call(asked, settings).warnings[-1]
            with pytest.raises(InputError, match="reads a mask token as text"):
                call(asked, replace(settings, mask_token=True))
