"""Which models a request may name."""

import pytest

from polyseme.activations import EmbedSettings
from polyseme.corpus import Example, Span
from polyseme.errors import InputError, ModelError
from polyseme.models.catalog import Catalog
from polyseme.requests.generator import (
    GenerateRequest,
    JudgeRequest,
    ParaphraseRequest,
    RewordRequest,
    ToxicityRequest,
)
from polyseme.requests.prediction import Score
from polyseme.requests.tuning import Classification, FineTuning
from polyseme.rpc.embedder_client import EmbedderClient
from polyseme.rpc.generator_client import GeneratorClient
from polyseme.store import Store
from polyseme_flows.serving import SERVICES, start_server

EXAMPLES = [Example("The bank", (Span(4, 8),))]


@pytest.mark.parametrize(
    ("allowed", "name"),
    [
        (None, "lab/bert@v2"),
        (["*"], "lab/bert@v2"),
        (["other", "lab/bert"], "lab/bert"),
        (["lab/bert"], "lab/bert@main"),
        (["lab/bert"], "lab/bert@abc123"),
        (["lab/*"], "lab/bert"),
        (["lab/bert@v2"], "lab/bert@v2"),
        (["lab/bert@*"], "lab/bert@v2"),
        (None, "lab/bert@refs/pr/1"),
        (["lab/bert@refs/pr/1"], "lab/bert@refs/pr/1"),
        (["lab/bert@release/*"], "lab/bert@release/2.0"),
    ],
)
def test_a_listed_model_is_found(allowed, name, hub_requests):
    assert Catalog(allowed=allowed).find(name).location == "lab/bert"


@pytest.mark.parametrize(
    ("allowed", "name"),
    [
        ([], "lab/bert"),
        (["lab/bert"], "lab/bert-large"),
        (["lab/bert"], "other/bert@abc123"),
        (["lab/*"], "lab-mirror/bert"),
        (["lab/bert@v2"], "lab/bert"),
        (["lab/*"], "other/bert@lab/bert"),
        (["lab/bert@release/*"], "lab/bert@refs/pr/1"),
    ],
)
def test_an_unlisted_model_is_refused_without_asking_the_hub(allowed, name, hub_requests):
    with pytest.raises(ModelError, match="does not allow"):
        Catalog(allowed=allowed).find(name)
    assert hub_requests == []


@pytest.mark.parametrize("entry", ["lab/bert", "lab/*"])
def test_a_name_does_not_allow_its_other_commits(entry, hub_requests):
    with pytest.raises(ModelError, match="does not allow"):
        Catalog(allowed=[entry]).find("lab/bert@def456")
    assert hub_requests == [("lab/bert", "main")]


@pytest.mark.parametrize("entry", ["lab/bert", "lab/*", "lab/bert@refs/pr/2"])
def test_a_name_does_not_allow_a_pull_request(entry, hub_requests):
    with pytest.raises(ModelError, match="does not allow"):
        Catalog(allowed=[entry]).find("lab/bert@refs/pr/1")
    assert ("lab/bert", "refs/pr/1") not in hub_requests


@pytest.mark.parametrize("revision", ["a/../b", "a/./b", "/a", "a//b", "a/", "a\\b", "here/model"])
def test_a_revision_is_never_a_path(revision, hub_requests, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bert@here" / "model").mkdir(parents=True)
    with pytest.raises(ModelError, match="no paths"):
        Catalog(allow_paths=False).find(f"bert@{revision}")
    assert hub_requests == []


def test_a_folder_is_no_entry_for_the_list():
    with pytest.raises(InputError, match="--model NAME=FOLDER"):
        start_server(["embedder"], Store(), allowed_models=["/models/bert"])


@pytest.mark.parametrize(
    ("model", "cause"),
    [("lab/other", "It offers lab/bert,"), ("../bert", "no paths"), (None, "no paths")],
    ids=["unlisted", "a relative path", "a real folder"],
)
def test_every_call_that_names_a_model_obeys(model, cause, tiny_bert, hub_requests):
    model = model or tiny_bert
    settings = EmbedSettings(model)
    with (
        start_server(SERVICES, Store(), device="cpu", allowed_models=["lab/bert"]) as server,
        EmbedderClient(server.address) as embedder,
        GeneratorClient(server.address) as generator,
    ):
        corpus = embedder.upload(EXAMPLES)
        tuning = FineTuning(model, corpus, corpus, "label")
        for call, *arguments in [
            (embedder.describe, model),
            (embedder.tokenize, model, ["bank"]),
            (embedder.align, EXAMPLES, settings),
            (embedder.embed, EXAMPLES, settings),
            (embedder.extract, corpus, settings),
            (embedder.predict, Score(model=model, corpus=corpus)),
            (embedder.estimate_tuning, tuning),
            (embedder.fine_tune, tuning),
            (embedder.get_checkpoint, model),
            (embedder.classify, Classification(model, corpus)),
            (generator.describe, model),
            (generator.generate, GenerateRequest(model, ("The bank",))),
            (generator.paraphrase, ParaphraseRequest(model, ("The bank",))),
            (generator.judge, JudgeRequest(model, ())),
            (generator.toxicity, ToxicityRequest(model, ())),
            (generator.reword, RewordRequest(model, ())),
        ]:
            with pytest.raises(ModelError, match=cause):
                call(*arguments)
    assert hub_requests == []
