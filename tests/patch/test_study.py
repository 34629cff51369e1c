"""Patching as a user meets it: input, statistics, services, interruptions and the report."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import polyseme
from polyseme.cli.main import main
from polyseme.readers.patch_pairs import read_patch_pairs
from polyseme.store import Store
from polyseme_embedder.patching import answering, passes
from polyseme_flows.patch.pairs import STOCK, group, pairs_of, with_unrelated
from polyseme_flows.patch.summary import Sample
from polyseme_flows.serving import start_server
from tests.support.browser import opened
from tests.support.flows import assert_same_tables, run_flow

HEADER = "base,source,base_answer,source_answer"
ANSWERS = {"base_answer": "is", "source_answer": "are"}


@pytest.mark.parametrize(
    "columns",
    [
        {"base": "The [[old key]] by it", "source": "The [[new keys]] by it"},
        {"base": "The <b>old key</b> by it", "source": "The <b>new keys</b> by it"},
        {"Base target": "old key", "source_target": "new keys"},
        {"base_start": 4, "base_end": 11, "source_start": 4, "source_end": 12},
        {},
    ],
)
def test_the_ways_to_name_the_targets(columns):
    row = {"base": "The old key by it", "source": "The new keys by it", **ANSWERS, **columns}
    corpus = read_patch_pairs(pd.DataFrame([row]))
    assert [(use.text, use.surface) for use in corpus.examples] == [
        ("The old key by it", "old key"),
        ("The new keys by it", "new keys"),
    ]
    assert any("in which base and source differ" in own for own in corpus.warnings) == (not columns)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("family", "line", "reason"),
    [
        ("gpt2", "The key,The [[keys]],is,are", "base: no target"),
        ("gpt2", "The [[key]],,is,are", "the column 'source' is empty"),
        ("gpt2", "The [[key]],The [[keys]],is, ", "the column 'source_answer' is empty"),
        ("gpt2", "The [[key]] ___ ___,The [[keys]],is,are", "base: it has 2 blanks"),
        ("gpt2", "The [[key ___]],The [[keys]],is,are", "base: its target .* holds the blank"),
        ("gpt2", "It ___ a [[key]],The [[keys]],is,are", "base: a causal model answers before"),
        ("gpt2", "[[He]] walk___,[[We]] walk___,s,ed", "base: the answer 's' shares a token"),
        ("bert", "The [[key]] ___,The [[keys]] ___,Is,is", "its two answers have the same tokens"),
        ("bert", "The [[key]] ___,The [[keys]],is,are", "source: a masked model needs ___"),
        ("bert", "The [[key]] ___,The [[keys]] ___,is,☃", "the answer '☃' has a token that"),
    ],
)
def test_a_bad_row_is_skipped_with_its_line(family, line, reason, run, tmp_path, monkeypatch):
    path = tmp_path / "pairs.csv"
    path.write_text(f"{HEADER}\nA [[b]] ___,A [[c]] ___,is,are\n{line}\n")
    found = run(path, family, layers=3)
    assert list(found.tables["pairs"]["line"]) == [2]
    assert list(found.skipped["reason"].str.match(reason)) == [True]
    monkeypatch.setattr(passes, "ReplaceStates", None)
    with pytest.raises(polyseme.InputError, match=rf"pairs\.csv, line 3: {reason}"):
        run(path, family, strict=True)


@pytest.mark.slow
def test_what_cannot_be_patched_is_refused(run, pairs, tiny_model):
    with pytest.raises(polyseme.InputError, match="no column 'source_answer'"):
        run(pairs.drop(columns="source_answer"))
    with pytest.raises(polyseme.InputError, match="has no layer 4"):
        run(layers=4)
    with pytest.raises(polyseme.InputError, match="states cannot be replaced"):
        run(family="albert")
    with pytest.raises(polyseme.InputError, match="no head that predicts words"):
        polyseme.patch(pairs, tiny_model("bert"))


def test_mirrored_pairs_are_one_group_and_borrow_from_other_words():
    rows = [
        {"base": f"The [[{one}]] {where}", "source": f"The [[{other}]] {where}", "item": noun}
        for noun in ("key", "dog", "cat")
        for where in ("here", "there")
        for one, other in ((noun, f"{noun}s"), (f"{noun}s", noun))
    ]
    table = pd.DataFrame(rows).assign(**ANSWERS)
    pairs = pairs_of(read_patch_pairs(table))
    assert list(group(pairs)) == list(np.arange(12) // 2)
    assert list(group(pairs_of(read_patch_pairs(table, group="Item")))) == list(np.arange(12) // 4)
    agreeing = []
    for seed in range(20):
        for pair in with_unrelated(pairs, group(pairs), [True] * 12, np.random.default_rng(seed)):
            assert pair.unrelated != STOCK
            assert pair.unrelated.surface[:3] != pair.base.surface[:3]
            agreeing.append(len(pair.unrelated.surface) == len(pair.source.surface))
    assert 0.4 < np.mean(agreeing) < 0.6
    alone = with_unrelated(pairs[:4], group(pairs[:4]), [True] * 4, np.random.default_rng(0))
    assert {pair.unrelated.text for pair in alone} == {STOCK.text}


def test_the_intervals_are_student_s_and_fieller_s_over_groups():
    rng = np.random.default_rng(0)
    whole = rng.normal(3, 2, 12)
    part = 0.4 * whole + rng.normal(size=12)
    sample = Sample(whole.repeat(3), np.arange(36) // 3)
    test = stats.ttest_1samp(part, 0)
    assert sample.mean(part.repeat(3))[1:] == pytest.approx(test.confidence_interval())
    assert sample.p_above(part.repeat(3)) == pytest.approx(test.pvalue)
    assert sample.p_above(-part.repeat(3)) == pytest.approx(1)
    share, *bounds = sample.share(part.repeat(3))
    assert share == pytest.approx(part.mean() / whole.mean())
    for bound in bounds:
        assert stats.ttest_1samp(part - bound * whole, 0).pvalue == pytest.approx(0.05)
    assert np.isnan(Sample(whole - 2.8, np.arange(12)).share(part)).all()


@pytest.mark.slow
def test_the_tables_keep_the_rows_and_can_be_divided(run, pairs):
    table = pairs.assign(kind=list("xyxyxy"), whole="mine")
    found = run(table, layers=1)
    listed, patches, effects = (found.tables[name] for name in ("pairs", "patches", "effects"))
    assert list(listed["base"]) == list(pairs["base"])
    assert set(listed["input_whole"]) == {"mine"}
    means = patches.groupby("site", sort=False)[["effect", "unrelated", "random"]].mean()
    np.testing.assert_allclose(effects[means.columns], means)
    assert any("only the last is patched: row 1 and 1 more" in own for own in found.warnings)
    divided = run(table, layers=1, by="kind").tables["effects"].query("kind == 'y'")
    odd = patches[patches["row"] % 2 == 1].groupby("site", sort=False)["effect"].mean()
    np.testing.assert_allclose(divided["effect"], odd, atol=1e-4)


@pytest.mark.slow
def test_a_run_goes_on_from_its_last_shard_and_other_answers_start_anew(run, pairs, monkeypatch):
    expected, begun, begin = run(), [], passes.ReplaceStates

    def dying(own, *others):
        begun.append(own)
        if len(begun) == 3:
            raise KeyboardInterrupt
        return begin(own, *others)

    monkeypatch.setattr(answering, "SHARD_CHARACTERS", 2)
    monkeypatch.setattr(passes, "ReplaceStates", dying)
    # No other test has stored shards with this window.
    with pytest.raises(KeyboardInterrupt):
        run(window=99)
    assert_same_tables(run(window=99), expected)
    assert len(begun) == len(pairs) + 1
    swapped = pairs.assign(base_answer=pairs["source_answer"], source_answer=pairs["base_answer"])
    effects = run(swapped, window=99).tables["effects"]["effect"]
    np.testing.assert_allclose(effects, -expected.tables["effects"]["effect"], atol=1e-4)


@pytest.mark.usefixtures("undrawn")
def test_a_flow_over_a_service_and_a_rerun_give_the_same(
    run, pairs, speaker, prefect_api, tmp_path
):
    pairs.to_csv(path := tmp_path / "pairs.csv", index=False)
    nouns = [{"text": f"A [[{a}{b}]]", "end": b} for a in "abcdef" for b in "xy"]
    options = {"label": "end", "layers": 1, "folds": 2, "strengths": 1}
    probe = tmp_path / "p.safetensors"
    polyseme.probe(pd.DataFrame(nouns), speaker("gpt2"), save_probe=probe, **options)
    served = {"tiny": speaker("gpt2")}
    with start_server(["embedder"], Store(tmp_path / "served"), models=served) as server:
        where = f"--embedder={server.address}"
        given = [path, "--model=tiny", where, "--out", tmp_path / "out"]
        done = run_flow(prefect_api, "patch", *given, "--probe", probe, "--draws=2")
        assert done.returncode == 0, done.stderr
        assert main(["rerun", str(tmp_path / "out"), where, "--out", str(tmp_path / "again")]) == 0
        assert_same_tables(polyseme.patch(path, "tiny", embedder=server.address), run())
    for name in ("out", "again"):
        assert_same_tables(polyseme.load_result(tmp_path / name), run(probe=probe, draws=2))


def test_the_report_shows_the_map_and_keeps_text_as_text(run, pairs, tmp_path):
    found = run(pairs.replace("My", "<script>$x$", regex=True).rename(columns=str.title))
    found.save(tmp_path)
    with opened(tmp_path / "report.html") as page:
        assert page.locator("figure img").count() == 2
        own = page.locator("details", has_text="effect at the target").locator("tr").last
        _, texts, _, *effects = own.locator("td").all_text_contents()
    assert texts.startswith("<script>$x$ [[son]]")
    last = found.tables["patches"].query("row == 5 and site == 'target'")["effect"]
    assert list(map(float, effects)) == pytest.approx(list(last), abs=0.051)
    drawn = (tmp_path / "figures/map.svg").read_text()
    assert all(f"last: {name}" in drawn for name in ("source", "unrelated", "random"))
