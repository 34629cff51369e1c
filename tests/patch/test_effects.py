"""The effects and their controls, against whole runs of plain transformers."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

import polyseme
from polyseme.store import Store
from polyseme_embedder.backends.staged import Staged
from polyseme_embedder.patching import changes, tracing
from polyseme_embedder.prediction.head import Head
from tests.patch.naive import Naive, replaced

pytestmark = pytest.mark.slow

PACKED, HOOKED = ("gpt2", "llama", "bert", "roberta"), ("bloom", "modernbert")


def expected(naive, pairs, patches, source="source"):
    def change(base, own):
        if source == "source":
            return replaced(base, own)
        # The unrelated text replaces the tokens that the source would.
        count = 1 if cell.site == "target" and cell.patched == "last token" else len(base)
        return torch.cat([base[:-count], torch.cat([own[:1]] * count + [own])[-count:]])

    found = []
    for cell in patches.itertuples():
        row = {**pairs.iloc[cell.row], "source": pairs[source][cell.row]}
        found.append(naive.effect(row, cell.site, cell.layer, change))
    return found


@pytest.mark.parametrize("family", [*PACKED, *HOOKED])
def test_every_effect_is_that_of_plain_transformers(family, run, pairs, speaker, monkeypatch):
    encoders = []
    monkeypatch.setattr(
        "polyseme_embedder.patching.passes.trace",
        lambda *given: encoders.append(given[0]) or tracing.trace(*given),
    )
    tables, naive = run(family=family, seed=7).tables, Naive(speaker(family))
    assert {isinstance(own, Staged) for own in encoders} == {family in PACKED}
    patches, listed = tables["patches"], tables["pairs"]
    assert len(patches) == len(pairs) * 2 * 4
    for side in ("base", "source"):
        odds = [naive.log_odds(row, row[side]) for row in pairs.to_dict("records")]
        np.testing.assert_allclose(listed[f"{side}_log_odds"], odds, atol=2e-4)
    np.testing.assert_allclose(patches["effect"], expected(naive, pairs, patches), atol=2e-4)
    assert patches["effect"].abs().median() > 0.01
    assert list(listed["patched"] == "last token") == [False, True, True, False, False, False]
    last = patches.query("site == 'last' and layer == 3")
    np.testing.assert_allclose(last["effect"], listed["whole"], atol=1e-4)


@pytest.mark.parametrize("family", ["gpt2", "bert"])
def test_the_unrelated_text_is_patched_as_a_source_would_be(family, run, pairs, speaker):
    tables = run(family=family, seed=7).tables
    patches, lent = tables["patches"].query("layer == 1"), tables["pairs"]["unrelated_text"]
    wanted = expected(Naive(speaker(family)), pairs.assign(lent=lent), patches, "lent")
    np.testing.assert_allclose(patches["unrelated"], wanted, atol=2e-4)
    for row, text in enumerate(lent):
        assert text in pairs.drop(row)[["base", "source"]].to_numpy()


def test_the_random_change_is_as_large_as_the_source_s_at_each_token(
    run, pairs, speaker, monkeypatch
):
    made = []

    def make(site):
        made.append((site, whole(site)))
        return made[-1][1]

    whole = changes.WHOLE_STATES.make
    monkeypatch.setattr(changes, "WHOLE_STATES", changes.WHOLE_STATES._replace(make=make))
    patches = run(pairs[3:4].assign(base_answer="is", source_answer="are"), layers=1).tables[
        "patches"
    ]
    row = {**pairs.iloc[3], "base_answer": "is", "source_answer": "are"}
    for cell, (site, (source, _, random)) in zip(patches.itertuples(), made, strict=True):
        moved, meant = random - site.base, source - site.base
        torch.testing.assert_close(moved.norm(dim=1), meant.norm(dim=1))
        assert torch.cosine_similarity(moved, meant).abs().max() < 0.6
        effect = Naive(speaker("gpt2")).effect(row, cell.site, 1, lambda *_, own=random: own)
        assert cell.random == pytest.approx(effect, abs=2e-4)


@pytest.mark.parametrize("family", ["gpt2", "bert", "bloom"])
def test_a_text_patched_with_itself_does_not_change(family, run, pairs):
    found = run(pairs.assign(source=pairs["base"]), family)
    effects = found.tables["effects"]
    assert not effects[["effect", "low", "high", "random"]].to_numpy().any()
    assert effects["unrelated"].any()
    assert effects[["share", "p"]].isna().all(axis=None)
    assert "cannot be told from no effect" in found.finding


def test_a_pair_s_figures_do_not_depend_on_its_shard(run, pairs, monkeypatch):
    together = run().tables["patches"]
    monkeypatch.setattr("polyseme_embedder.patching.answering.SHARD_CHARACTERS", 1)
    pd.testing.assert_frame_equal(run().tables["patches"], together, atol=1e-4)
    assert not np.allclose(run(seed=1).tables["patches"]["random"], together["random"], atol=1e-3)


def test_only_what_a_patch_can_reach_is_computed(run, monkeypatch):
    from polyseme_embedder.backends.decoder import PackedDecoder

    rows, advance = [], PackedDecoder.advance

    def counting(self, block, batch, states, **options):
        rows.append(len(states))
        return advance(self, block, batch, states, **options)

    texts = [f"I think that the [[{word}]] by it" for word in ("key", "keys")]
    pair = pd.DataFrame(
        [[*texts, "is", "are"]], columns=["base", "source", "base_answer", "source_answer"]
    )
    run(pair, layers=0)
    monkeypatch.setattr(PackedDecoder, "advance", counting)
    monkeypatch.setattr(Head, "log_probabilities", None)
    run(pair, layers=2)
    # Three blocks for the texts themselves. Then one, for three changes of three tokens and of one.
    assert rows[3:] == [3 * (3 + 1)]


@pytest.mark.parametrize("family", ["gpt2", "bert"])
def test_a_long_text_is_cut_to_a_window(family, run, pairs):
    long = pairs[:1].replace("^The", "so " * 30 + "the", regex=True)
    found = run(long, family, window=12, layers=[0, 3])
    assert list(found.tables["pairs"]["flags"]) == ["windowed"]
    whole, effects = found.tables["pairs"]["whole"].item(), found.tables["effects"]["effect"]
    np.testing.assert_allclose(effects, [whole, 0, 0, whole], atol=1e-4)
    assert abs(whole - run(long, family, layers=0).tables["pairs"]["whole"].item()) > 1e-3
    with pytest.raises(polyseme.InputError, match="do not fit in the 5 tokens"):
        run(long, family, window=5)


def test_a_masked_model_s_target_may_follow_the_blank(run, speaker):
    row = {"base": "Here ___ the [[key]] now", "source": "Here ___ all the [[keys]] now"}
    table = pd.DataFrame([row | {"base_answer": "is", "source_answer": "skedaddle"}])
    patches = run(table, "bert", layers=1).tables["patches"]
    wanted = expected(Naive(speaker("bert")), table, patches)
    np.testing.assert_allclose(patches["effect"], wanted, atol=2e-4)


def test_gpt2_gives_the_reference_figures(shared_data):
    """Those of plain transformers with hooks."""
    found = polyseme.patch(shared_data / "agreement/pairs.csv", layers=[8, 11, 12])
    means = [2.785, 0.263, 0, 2.854, 6.373, 6.656]
    np.testing.assert_allclose(found.tables["effects"]["effect"], means, atol=0.01)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize("backend", ["torch", "transformers"])
def test_cuda_gives_what_the_cpu_does(backend):
    samples = Path(__file__).parents[1] / "formats/v1"
    given = (
        polyseme.load_result(samples / "patch").tables["pairs"],
        samples / "project/models/writer",
    )
    for options in ({}, {"probe": samples / "patch-probe/number.safetensors", "draws": 2}):
        found = []
        for device in ("cpu", "cuda"):
            shutil.rmtree(Store().root, ignore_errors=True)
            found.append(polyseme.patch(*given, device=device, backend=backend, **options))
        pd.testing.assert_frame_equal(*(own.tables["patches"] for own in found), atol=1e-3)
