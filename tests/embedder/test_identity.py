"""A model has its own tokens, and hashes that change only with its tokens or weights."""

import hashlib
import json
import shutil
from dataclasses import replace
from pathlib import Path

import huggingface_hub
import pytest
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from polyseme.activations import EmbedSettings
from polyseme.corpus import Example, Span
from polyseme.models import catalog, loading
from polyseme.models.catalog import Catalog, ModelSource
from polyseme.requests.generator import Decoding, GenerateRequest
from polyseme.requests.tuning import FineTuning, Recipe
from polyseme.store import Store
from polyseme_analyzer.probing.origins import difference
from polyseme_embedder import models, remembering
from polyseme_embedder.tokenizing import SpanTokenizer
from polyseme_generator import models as generator_models
from polyseme_generator.engine import GeneratorEngine
from tests.support.models import TOKENIZERS

CAUSAL = Path(__file__).parents[1] / "formats" / "v1" / "causal" / "model"
COMMIT = "c" * 40
WORDS = [Example(f"the {w} hum.", (Span(4, 8),), {"label": w}) for w in ("bees", "cars")]


def forget_models():
    opened = (models.open_model, remembering.recall_model, generator_models.open_model)
    for cached in (*opened, catalog._hub_source, catalog._base_name):
        cached.cache_clear()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """Puts a folder in a hub cache, where its weights are a blob that repositories share."""
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(root := tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)

    def put(folder, links=True):
        repo, shared = root / "models--lab--tiny", root / "blobs" / "ee" / ("e" * 64)
        for part in (repo / "blobs", repo / "refs", repo / "snapshots" / COMMIT, shared.parent):
            part.mkdir(parents=True)
        (repo / "refs" / "main").write_text(COMMIT)
        for file in Path(folder).iterdir():
            blob = repo / "blobs" / hashlib.sha256(file.read_bytes()).hexdigest()
            if file.suffix == ".safetensors":
                blob.symlink_to(shutil.copy(file, shared))
            else:
                shutil.copy(file, blob)
            named = repo / "snapshots" / COMMIT / file.name
            named.symlink_to(f"../../blobs/{blob.name}") if links else shutil.copy(blob, named)
        return "lab/tiny"

    yield put
    forget_models()


@pytest.fixture
def as_released(monkeypatch):
    """Calls a function with the first release's hash of the weights, and its tokenizer."""

    def call(function):
        with monkeypatch.context() as patch:
            own = ModelSource.weights_digest
            patch.setattr(ModelSource, "weights_digest", lambda s: s.misread_digest() or own(s))
            patch.setattr(loading, "lost_rules", lambda *_: {})
            forget_models()
            found = function()
        forget_models()
        return found

    return call


@pytest.mark.parametrize("links", [True, False])
def test_the_hash_is_of_the_content_in_any_layout(engine, cache, links):
    found = engine.describe(cache(CAUSAL, links))
    assert found.weights_digest == engine.describe(str(CAUSAL)).weights_digest


def test_work_under_the_misread_hash_is_found(engine, cache, as_released, tiny_bert):
    name, corpus = cache(tiny_bert), engine.upload(WORDS)
    tuning = FineTuning(name, corpus, corpus, recipe=Recipe(1))

    def work():
        return engine.extract(corpus, EmbedSettings(name)), engine.fine_tune(tuning).name

    (old, checkpoint), (new, again) = as_released(work), work()
    now = engine.describe(name)
    assert old.info.model.weights_digest != now.weights_digest
    assert (new.info.name, new.computed_shards, again) == (old.info.name, 0, checkpoint)
    settings = old.info.settings
    assert difference((old.info.model, settings), (now, settings)) == ""
    later = replace(now, revision="d" * 40)
    assert difference((old.info.model, settings), (later, settings)) == "other weights"


def test_generations_under_the_misread_hash_are_found(cache, as_released, tmp_path):
    request = GenerateRequest(cache(CAUSAL), ("the bees",), Decoding(1, max_new_tokens=2))
    generator, kept = GeneratorEngine(Store(tmp_path / "store"), "cpu"), tmp_path / "store"
    as_released(lambda: generator.generate(request))
    (stored,) = kept.glob("generations/*/*/*")
    assert stored.parts[-3] != generator.describe(request.model).weights_digest[:16]
    generator.generate(request)
    assert list(kept.glob("generations/*/*/*")) == [stored]


def test_an_adapter_on_the_hub_has_no_configuration_of_its_own(cache, tmp_path):
    (folder := tmp_path / "adapter").mkdir()
    config = {"peft_type": "LORA", "base_model_name_or_path": str(CAUSAL)}
    (folder / "adapter_config.json").write_text(json.dumps(config))
    source = Catalog().find(cache(folder))
    assert (source.base.location, source.commit) == (str(CAUSAL), "")


@pytest.mark.slow
def test_a_published_tokenizer_keeps_its_rule_for_digits():
    source = Catalog().find("HuggingFaceTB/SmolLM2-135M-Instruct")
    text, ids = "Room  12 faces the bank.", [42122, 256, 33, 34, 7975, 260, 5461, 30]
    assert models.open_model(source).tokenizer.encode(text).ids == ids
    assert list(generator_models.open_model(source).encode(text)) == ids


def test_an_old_set_answers_only_if_its_tokens_are_the_same(engine, as_released):
    digits = [Example("room  1 is", (Span(8, 10),))]
    corpora, settings = (
        [engine.upload(rows) for rows in (WORDS, digits)],
        EmbedSettings(str(CAUSAL)),
    )
    as_released(lambda: [engine.extract(corpus, settings) for corpus in corpora])
    assert [engine.extract(corpus, settings).computed_shards for corpus in corpora] == [0, 1]


@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("normalizer", lambda _: {"type": "Lowercase"}),
        ("model", lambda own: own | {"unk_token": "<|endoftext|>"}),
        ("decoder", lambda _: {"type": "Fuse"}),
    ],
)
def test_every_part_of_the_file_counts(tmp_path, part, change):
    file = shutil.copytree(CAUSAL, tmp_path / "model") / "tokenizer.json"
    own = json.loads(file.read_text())
    file.write_text(json.dumps(own | {part: change(own[part])}))
    model = generator_models.open_model(Catalog().find(str(file.parent)))
    expected = Tokenizer.from_file(str(file))
    ids = expected.encode("Room  1 is").ids
    assert (list(model.encode("Room  1 is")), model.text(ids)) == (ids, expected.decode(ids))


def test_a_checkpoint_keeps_the_rules_of_its_base(engine, tiny_bert, tmp_path):
    file = shutil.copytree(tiny_bert, tmp_path / "base") / "tokenizer.json"
    digits = {"type": "Digits", "individual_digits": True}
    steps = {"type": "Sequence", "pretokenizers": [digits, {"type": "BertPreTokenizer"}]}
    file.write_text(json.dumps(json.loads(file.read_text()) | {"pre_tokenizer": steps}))
    corpus = engine.upload(WORDS)
    tuned = engine.fine_tune(FineTuning(str(file.parent), corpus, corpus, recipe=Recipe(1)))
    assert [token.piece for token in engine.tokenize(tuned.name, ["12"])[0]] == ["1", "2"]


def test_the_tokenizers_configuration_still_decides_on_case(engine, tiny_bert, tmp_path):
    file = shutil.copytree(tiny_bert, tmp_path / "model") / "tokenizer_config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"do_lower_case": False}))
    assert engine.tokenize(str(file.parent), ["The"])[0][0].piece == "[UNK]"


@pytest.mark.slow
@pytest.mark.parametrize("family", ["bert", "roberta", "gpt2", "t5"])
def test_the_usual_tokenizers_keep_their_hashes(engine, family):
    info, name = engine.describe(TOKENIZERS[family]), TOKENIZERS[family]
    rebuilt = SpanTokenizer(name, AutoTokenizer.from_pretrained(name))
    assert (info.tokenizer_digest, info.rebuilt_tokenizer_digest) == (rebuilt.digest, "")
