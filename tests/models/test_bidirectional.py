"""A decoder's architecture that is configured to read both ways is an encoder."""

import numpy as np
import pytest

from polyseme.activations import EmbedSettings
from polyseme.corpus import Example, Span
from polyseme.errors import ModelError
from polyseme.requests.tuning import FineTuning
from polyseme.store import Store
from polyseme_analyzer.probing.origins import difference
from polyseme_embedder import models
from polyseme_embedder.engine import EmbedderEngine
from polyseme_generator.engine import GeneratorEngine
from tests.support.models import plain_states, real_tokenizer, save_tiny_model

pytestmark = pytest.mark.slow

SHAPE = {"num_key_value_heads": 2, "head_dim": 16, "max_position_embeddings": 64}
TEXTS = ["The bank was closed", "The bank was steep and very muddy"]
BANKS = [Example(text, (Span(4, 8),), {"label": text}) for text in TEXTS]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def save(family, **options):
        folder, tokenizer = tmp_path_factory.mktemp(family), real_tokenizer("gpt2")
        return save_tiny_model(folder, family, tokenizer=tokenizer, **SHAPE, **options)

    return save


@pytest.fixture(scope="module")
def gemma(saved):
    return saved("gemma3_text", use_bidirectional_attention=True)


@pytest.mark.parametrize(
    ("family", "options", "both_ways"),
    [
        ("gemma3_text", {"use_bidirectional_attention": True}, True),
        ("gemma3_text", {}, False),
        ("llama", {"is_causal": False}, True),
    ],
)
def test_the_kind_is_what_the_vectors_show(saved, family, options, both_ways):
    name, engine = saved(family, **options), EmbedderEngine(Store(), "cpu")
    found, info = engine.embed(BANKS, EmbedSettings(name)), engine.describe(name)
    assert np.allclose(*found.layers[3], atol=1e-4) != both_ways
    assert (info.kind == "encoder", not info.start_token, not found.warnings) == (both_ways,) * 3
    if both_ways:
        expected = [plain_states(name, text)[1][3, 1] for text in TEXTS]
        assert found.layers[3] == pytest.approx(np.array(expected), abs=1e-4)


def test_a_released_set_answers_unless_it_had_a_decoders_windows(gemma, monkeypatch):
    engine, long = EmbedderEngine(Store(), "cpu"), " the" * 38
    windowed = [Example(f"{long} bank{long}", (Span(len(long) + 1, len(long) + 5),))]
    corpora, settings = map(engine.upload, (BANKS, windowed)), EmbedSettings(gemma, window=16)
    corpora = list(corpora)
    with monkeypatch.context() as patch:
        patch.setattr(models, "is_made_bidirectional", lambda _: False)
        patch.setattr("polyseme_embedder.engine.recall_model", lambda _, s: models.open_model(s))
        models.open_model.cache_clear()
        unstarted = EmbedSettings(gemma, window=16, start_token=False)
        old = [engine.extract(corpus, unstarted).info for corpus in corpora]
    models.open_model.cache_clear()
    new = [engine.extract(corpus, settings) for corpus in corpora]
    assert [one.computed_shards for one in new] == [0, 1]
    assert engine.extract(corpora[1], settings).computed_shards == 0
    before, after = (engine.read_alignments(info.name)[0] for info in (old[1], new[1].info))
    assert after.window_end > before.window_end
    # So a probe that was fitted then can still be applied.
    assert difference((old[0].model, old[0].settings), (engine.describe(gemma), settings)) == ""


def test_it_neither_generates_nor_is_fine_tuned(gemma):
    with pytest.raises(ModelError, match="neither generates nor classifies"):
        GeneratorEngine(Store(), "cpu").describe(gemma)
    engine = EmbedderEngine(Store(), "cpu")
    with pytest.raises(ModelError, match="only a decoder's classifier"):
        engine.fine_tune(FineTuning(gemma, *[engine.upload(BANKS)] * 2))
