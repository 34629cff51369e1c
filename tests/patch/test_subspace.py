"""``--probe``: only what a saved probe reads is patched or removed."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

import polyseme
from polyseme.requests.patching import Subspace
from polyseme_analyzer.probing.saved import SavedProbe
from polyseme_embedder.patching.changes import Site, within
from polyseme_flows.patch.subspace import row_space
from tests.patch.naive import Naive, replaced

pytestmark = pytest.mark.slow

NOUNS = (
    "book",
    "car",
    "tree",
    "girl",
    "road",
    "lamp",
    "bird",
    "song",
    "ship",
    "wall",
    "cup",
    "hat",
)


@pytest.fixture(scope="module")
def probe(speaker, patch_store, tmp_path_factory):
    @cache
    def fit(family="gpt2", layer=1, label="number", also=(), **options):
        rows = [
            (f"The [[{noun}{end}]] fell.", "many" if end else "one", "abc"[n % 3], n + 0.5)
            for n, noun in enumerate(NOUNS)
            for end in ("", "s")
        ]
        rows += [(text, "one", "a", 0.5) for text in also]
        table = pd.DataFrame(rows, columns=["text", "number", "three", "size"])
        path = tmp_path_factory.mktemp("probe") / "p.safetensors"
        quick = {"folds": 2, "strengths": 1, "store": patch_store, **options}
        polyseme.probe(table, speaker(family), label=label, layers=layer, save_probe=path, **quick)
        return path

    return fit


@pytest.mark.parametrize(
    ("family", "layer", "label", "rank"),
    [
        ("gpt2", 1, "three", 2),
        ("gpt2", 3, "number", 1),
        ("bert", 2, "size", 1),
        ("modernbert", 3, "number", 1),
    ],
)
def test_the_patch_and_the_removal_are_those_by_hand(
    family, layer, label, rank, probe, run, pairs, speaker
):
    path, naive = probe(family, layer, label), Naive(speaker(family))
    rows = pairs.assign(base_answer="is", source_answer="are")
    tables = run(rows, family, probe=path, draws=3).tables
    assert tables["probe"]["rank"].item() == rank
    weight = torch.from_numpy(SavedProbe.read(path).weight)
    contrasts = weight[1:] - weight[0] if len(weight) > 1 else weight
    projection = torch.linalg.pinv(contrasts) @ contrasts
    texts = [*rows["base"], *rows["source"]]
    assert list(tables["patches"]["layer"]) == [layer] * 12
    for site, cells in tables["patches"].groupby("site"):
        mean = torch.stack([naive.states(t, "is", site, layer).mean(0) for t in texts]).mean(0)
        changes = {
            "state": replaced,
            "effect": lambda base, source: base + (replaced(base, source) - base) @ projection,
            "removed": lambda base, _, mean=mean: base + (mean - base) @ projection,
        }
        for name, change in changes.items():
            wanted = [naive.effect(r, site, layer, change, True) for r in rows.to_dict("records")]
            np.testing.assert_allclose(cells[name], wanted, atol=2e-4)
    assert tables["patches"][["effect", "removed"]].abs().max().min() > 0.01


@pytest.mark.parametrize("options", [{}, {"whiten": True}])
def test_after_a_patch_the_probe_reads_the_source(options, probe, speaker):
    """The probe was fitted on standardised vectors, and the patch is made on the model's own."""
    saved = SavedProbe.read(probe(label="three", **options))
    naive, basis = Naive(speaker("gpt2")), row_space(saved).astype(np.float32)
    base, source = (naive.states(f"The [[{w}]] ___", "is", "target", 1) for w in ("key", "dogs"))
    changes = within(Subspace(basis.tolist(), [[0.0] * 32] * 2, 5), seed=0)
    made = dict(zip(changes.names, changes.make(Site(0, base, source, base, ())), strict=True))

    def read(states):
        return (states @ torch.from_numpy(saved.weight).T).log_softmax(1)

    torch.testing.assert_close(read(made["effect"]), read(source), atol=1e-3, rtol=0)
    assert (read(base) - read(source)).abs().max() > 0.1
    for own, random in (("effect", "random"), ("removed", "removed")):
        moved = torch.cat([made[f"{random}_{draw}"] - base for draw in range(5)])
        torch.testing.assert_close(moved.norm(dim=1), (made[own] - base).norm().expand(5))
        assert torch.linalg.matrix_rank(moved, rtol=1e-3) == 5


def test_a_random_subspace_has_the_probe_s_rank_and_serves_every_pair():
    changes = within(Subspace(np.eye(3, 32).tolist(), [[0.0] * 32] * 2, 2), seed=0)
    base, source = torch.randn(2, 20, 32, generator=torch.Generator().manual_seed(0))
    moved = torch.cat(
        [changes.make(Site(0, base[:n], source[:n], base[:n], (n,))) - base[:n] for n in (9, 20)], 1
    )
    assert torch.linalg.matrix_rank(moved[2:], rtol=1e-3).tolist() == [3] * 6


def test_the_direction_that_the_head_reads_is_found_used_and_another_is_not(
    probe, run, speaker, tmp_path
):
    from safetensors.numpy import load_file

    saved = SavedProbe.read(probe(layer=3))
    words = load_file(f"{speaker('gpt2')}/model.safetensors")["transformer.wte.weight"]
    read = words[389] - words[318]  # " are" and " is"
    unread = saved.weight[1] - read * (saved.weight[1] @ read) / (read @ read)
    naive = Naive(speaker("gpt2"))
    texts = [f"The [[{noun}]] {word}" for noun in NOUNS for word in ("here", "too")]
    answers = {"base_answer": "is", "source_answer": "are"}
    texts.sort(key=lambda text: naive.log_odds(answers | {"source": text}, text))
    rows = pd.DataFrame({"base": texts[:12], "source": texts[12:], **answers})
    found = {}
    for name, direction in (("read", read), ("unread", unread)):
        weight = np.stack([-direction, direction])
        (tmp_path / name).write_bytes(replace(saved, weight=weight).encode())
        found[name] = run(rows, probe=tmp_path / name)
    used, idle = (own.tables["effects"].iloc[1] for own in found.values())
    assert (used["share"], used["p"]) == pytest.approx((1, 0.02), abs=1e-3)
    assert found["read"].tables["removal"]["share"][1] == pytest.approx(0.5, abs=1e-3)
    assert "answer depends on that direction" in found["read"].finding
    assert idle["effect"] == pytest.approx(0, abs=1e-4)
    assert "not shown that the model uses it" in found["unread"].finding
    assert any("does not say what it was fitted on" in own for own in found["read"].warnings)


@pytest.mark.parametrize(
    ("family", "text"),
    [("gpt2", "The  [[keys]] fell."), ("bert", "The [[keys]] near the door are old.")],
)
def test_pairs_that_the_probe_was_fitted_on_are_left_out_of_the_means(
    family, text, probe, run, pairs
):
    path = probe(family, also=(text,))
    found = run(family=family, probe=path, draws=2)
    assert list(found.tables["pairs"]["fitted"]) == [True] + [False] * 5
    others = found.tables["patches"].query("site == 'target' and row > 0")["effect"]
    assert list(found.tables["effects"].iloc[0][["effect", "n"]]) == pytest.approx(
        [others.mean(), 5]
    )
    assert any("the means leave out" in own and "row 0" in own for own in found.warnings)
    assert "fitted on these very targets" in run(pairs[:1], family, probe=path, draws=2).finding


def test_the_probe_brings_its_model_and_its_start_token(probe, pairs, run, patch_store):
    path = probe(start_token=False)
    found = polyseme.patch(pairs, probe=path, draws=2, store=patch_store).tables["pairs"]
    unstarted = run(start_token=False, layers=0).tables["pairs"]
    np.testing.assert_allclose(found["whole"], unstarted["whole"], atol=1e-4)
    assert not np.allclose(found["whole"], run().tables["pairs"]["whole"], atol=1e-3)


def test_a_probe_that_does_not_fit_is_refused(probe, run, tmp_path):
    saved = SavedProbe.read(probe())
    (tmp_path / "flat").write_bytes(replace(saved, weight=np.ones_like(saved.weight)).encode())
    for options, message in (
        ({"family": "llama"}, "cannot be applied to .* with other weights"),
        ({"layers": 2}, "reads layer 1"),
        ({"probe": probe(repeat_text=True)}, "fitted with --repeat-text"),
        ({"probe": tmp_path / "flat"}, "reads no direction"),
        ({"probe": tmp_path / "none"}, "no such file"),
        ({"draws": 1}, "2 to 999 random subspaces"),
    ):
        with pytest.raises(polyseme.InputError, match=message):
            run(**{"probe": probe()} | options)


def test_a_stored_probe_still_knows_what_it_was_fitted_on(monkeypatch):
    samples = Path(__file__).parents[1] / "formats/v1"
    monkeypatch.chdir(samples / "project")
    saved = polyseme.load_result(samples / "patch-probe").tables["pairs"]
    probe = samples / "patch-probe/number.safetensors"
    again = polyseme.patch(saved, probe=probe, draws=2).tables["pairs"]
    assert list(again["fitted"]) == [False] * 5 + [True]
