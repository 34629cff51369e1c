"""The study of change, beside naive versions of its measures."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.stats import spearmanr
from sklearn.preprocessing import normalize

import polyseme
from polyseme import InputError
from polyseme.cli.main import main
from polyseme.store import Store
from polyseme_analyzer.change import analysis
from polyseme_analyzer.change.shuffling import shuffled_p
from polyseme_flows.serving import start_server
from tests.support.browser import opened
from tests.support.flows import assert_same_tables, run_flow

FILLERS = ["red", "old", "big", "wet", "new", "hot", "dry", "sad", "low", "raw", "fat", "shy"]
NEW_FRAME = "then click on the screen with your"
GOLD = {"mouse": 0.9, "chair": 0.1, "apple": 0.3, "river": 0.0, "cloud": 0.5}


def uses():
    """Mouse changes its contexts, and cloud only its form."""
    rng, rows = np.random.default_rng(0), []
    for word in GOLD:
        for year in ("900", "2000"):
            for n in range(12):
                late = year == "2000"
                form = "clouds" if word == "cloud" and (n < 10 if late else n < 2) else word
                frame = NEW_FRAME if word == "mouse" and late else "we saw a"
                text = f"{frame} [[{form}]] {FILLERS[n]} {rng.choice(FILLERS)}"
                rows.append({"text": text, "lemma": word, "period": year, "x": f"<b>{n}"})
    return pd.DataFrame(rows).sample(frac=1, random_state=0, ignore_index=True)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("change")
    uses().to_csv(folder / "uses.csv", index=False)
    (folder / "graded.txt").write_text("".join(f"{w}\t{s}\n" for w, s in GOLD.items()))
    return folder


@pytest.fixture(scope="module")
def run(home, tiny_bert):
    def change(corpus=home / "uses.csv", **settings):
        return polyseme.change(corpus, tiny_bert, store=home / "store", **settings)

    return change


@pytest.fixture(scope="module")
def result(run, home):
    return run(gold=home / "graded.txt")


def test_distances_are_the_means_over_all_pairs(result, home, tiny_bert):
    acts = polyseme.embed(home / "uses.csv", tiny_bert, store=home / "store")
    for row in result.tables["change"].query("layer in (1, 3)").itertuples():
        old, new = (
            acts.where(f"lemma = {row.word} and period = {year}").layer(row.layer)
            for year in (900, 2000)
        )
        between = cdist(old, new, "cosine").mean()
        assert row.distance == pytest.approx(between, abs=1e-6)
        assert row.low < between < row.high
        within = [pdist(own, "cosine").mean() for own in (old, new)]
        assert [row.within_first, row.within_second] == pytest.approx(within, abs=1e-6)
        assert row.excess == pytest.approx(between - np.mean(within), abs=1e-6)
    means = result.tables["change"].query("layer > 0").groupby("word")["distance"].mean()
    np.testing.assert_allclose(result.tables["words"]["distance"], means)


def test_it_finds_the_changed_word_and_tells_a_shift_of_forms_from_it(result):
    words = result.tables["words"].set_index("word")
    assert set(words.index[words["p"] < 0.05]) == {"mouse", "cloud"}
    assert set(words.index[words["p_same_form"] < 0.05]) == {"mouse"}
    assert words.loc["cloud", "form_shift"] == pytest.approx(8 / 12)
    assert words["p"].min() == pytest.approx(5 * words["p_raw"].min())
    assert "2 of 5 words are shown to be used differently in 900 and 2000" in result.finding
    assert "forms may explain it for cloud" in result.finding


@pytest.mark.parametrize("strata", [[0] * 9, [0, 1, 0, 1, 0, 1, 0, 1, 1]])
@pytest.mark.parametrize("width", [3, 20])
def test_the_shuffles_give_the_p_of_all_possible_deals(strata, width):
    later, strata = np.arange(9) < 3, np.array(strata)
    points = normalize(np.random.default_rng(3).normal(size=(9, width)) + 1 - 0.9 * later[:, None])

    def excess(chosen):
        a, b = points[list(chosen)], np.delete(points, chosen, axis=0)
        return cdist(a, b, "cosine").mean() - sum(pdist(p, "cosine").mean() for p in (a, b)) / 2

    deals = [d for d in combinations(range(9), 3) if strata[list(d)].sum() == strata[:3].sum()]
    exact = np.mean([excess(deal) >= excess((0, 1, 2)) - 1e-12 for deal in deals])
    found = [shuffled_p(points, later, strata, 9999, np.random.default_rng(n)) for n in range(20)]
    assert np.mean(found) == pytest.approx(exact, rel=0.12)


def test_copies_and_groups_count_once(run):
    few = uses().query("lemma == 'mouse'").groupby("period").head(2)
    assert run(pd.concat([few] * 10), layers=[3]).tables["words"]["p"].item() > 0.2
    authors = uses().query("lemma == 'mouse'").assign(author=lambda t: t["x"].str.len())
    assert run(authors, layers=[3], group="author").tables["words"]["p"].item() > 0.2
    assert run(authors, layers=[3]).tables["words"]["p"].item() < 0.01


def test_the_most_distinct_uses_are_those_of_the_new_sense(run):
    table = uses().query("lemma == 'mouse'").reset_index(drop=True)
    table.loc[table.query("period == '900'").index[:5], "period"] = "2000"
    found = run(table).tables["uses"]
    assert list(found["row"]) == list(range(len(table)))
    assert list(found["input_x"]) == list(table["x"])
    late = found[found["period"] == "2000"].sort_values("distinctness")
    assert list(late["left"].str.contains("click")) == [False] * 5 + [True] * 12


def test_gold_scores_are_ranked_against_each_layer(result):
    for row in result.tables["gold"].itertuples():
        own = result.tables["change"].query("layer == @row.layer")
        expected = spearmanr(own["distance"], own["word"].map(GOLD)).statistic
        assert (row.spearman, row.n) == (pytest.approx(expected), 5)
    simple = result.tables["baselines"].set_index("baseline")["spearman"]
    assert simple["forms"] == pytest.approx(spearmanr([0, 0, 0, 0, 1], [*GOLD.values()]).statistic)
    assert simple["context words"] > 0


def test_words_taken_in_several_passes_give_the_same(run, home, result, monkeypatch):
    monkeypatch.setattr(analysis, "_HELD", 5000)
    assert_same_tables(run(gold=home / "graded.txt"), result)


def test_rows_that_cannot_be_compared_are_listed(run):
    more = [
        ("a [[fax]]", "fax", "2000"),
        ("a [[mouse]]", "mouse", ""),
        ("the [[mouse]]", "mouse", "1500"),
        ("a [[cart]]", "cart", "900"),
        ("the [[cart]]", "cart", "2000"),
    ]
    table = pd.concat([uses(), pd.DataFrame(more, columns=["text", "lemma", "period"])])
    with pytest.raises(InputError, match=r"has '900', '1500', '2000'\. Choose two with --periods"):
        run(table)
    found = run(table, periods=["2000", "900"], layers=[1], shuffles=19)
    assert list(found.skipped["reason"]) == ["'fax' has no use in '900'", "its period is empty"]
    assert found.tables["words"].set_index("word").loc["cart"].isna()["p"]
    assert any("no test for 1 word" in warning for warning in found.warnings)
    assert any("none of 5 words can reach" in warning for warning in found.warnings)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,score\nmouse,1\nchair,much\n", r"gold\.csv, line 3: the score 'much'"),
        ("word,score\nmouse,1\nchair,2\nmouse,3\n", "line 4: 'mouse' has another score"),
        ("word;score\nmouse_nn;0,5\n", "scores for 0 of the corpus's 5 words"),
        ("word,score\nmouse,1\n,2\n", "line 3: this score has no word"),
        ("name,value\nmouse,1\n", "needs the columns 'word' and 'score'"),
    ],
)
def test_a_bad_gold_file_is_refused(content, message, run, tmp_path):
    (tmp_path / "gold.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        run(gold=tmp_path / "gold.csv")


def test_a_folder_of_usage_graphs_needs_no_option(shared_data, tiny_bert):
    found = polyseme.change(shared_data / "nordiachange", tiny_bert, layers=[1], shuffles=9)
    stats = pd.read_csv(shared_data / "nordiachange/stats/opt/stats_groupings.tsv", sep="\t")
    words = found.tables["words"].merge(stats, left_on="word", right_on="lemma")
    assert len(words) == 40
    np.testing.assert_allclose(words["gold"], words["change_graded"])


@pytest.mark.usefixtures("undrawn")
def test_a_flow_over_services_gives_the_same(result, home, tiny_bert, prefect_api, tmp_path):
    store = Store(home / "store")
    with start_server(["embedder", "analyzer"], store, models={"tiny": tiny_bert}) as server:
        where = [f"--{name}={server.address}" for name in ("embedder", "analyzer")]
        given = [home / "uses.csv", "--gold", home / "graded.txt", "--model=tiny"]
        done = run_flow(prefect_api, "change", *given, *where, "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    assert_same_tables(polyseme.load_result(tmp_path), result)


def test_the_report_leads_to_the_uses_that_changed(home, tiny_bert, tmp_path):
    given = [str(home / "uses.csv"), "--model", tiny_bert, "--store", str(home / "store")]
    assert main(["change", *given, "--out", str(tmp_path)]) == 0
    with opened(tmp_path / "report.html") as page:
        text = page.inner_text("body")
    assert "The most distinct uses of mouse" in text
    assert "screen with your [[mouse]]" in text


def test_a_notebook_gives_years_as_numbers_and_gold_as_a_frame(run, result):
    gold = pd.DataFrame({"word": list(GOLD), "score": list(GOLD.values())})
    assert_same_tables(run(periods=(900, np.int64(2000)), gold=gold), result)


def test_too_few_uses_for_any_change_to_pass_are_named(run, result):
    found = run(uses().groupby(["lemma", "period"]).head(4), layers=[1])
    assert found.tables["words"]["p"].min() > 0.05
    assert any("so few ways" in warning for warning in found.warnings)
    assert not any("so few ways" in warning for warning in result.warnings)
