"""Ratings and senses as a user meets them: which probe a column gets, and what is said of it."""

import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import polyseme
from polyseme.cli.main import main
from polyseme.errors import InputError
from polyseme.readers.numbers import read_numbers
from polyseme.store import Store
from polyseme_analyzer.probing.requests import ProbeOptions
from polyseme_flows.probe import ProbeSettings
from polyseme_flows.probe.files import read_files
from polyseme_flows.serving import start_server
from tests.support.browser import opened

QUICK = {"label": "rating", "layers": 1, "folds": 2, "strengths": 10}


@pytest.fixture(scope="module")
def rated(corpus):
    noise = np.random.default_rng(0).normal(size=len(corpus))
    return corpus.assign(rating=(corpus["target"].str.len() + noise).round(1))


@pytest.fixture(scope="module")
def result(rated, tiny_bert, tmp_path_factory):
    store = tmp_path_factory.mktemp("store")
    options = QUICK | {"layers": "1,2", "random_weights": True}
    return polyseme.probe(rated, tiny_bert, **options, store=store)


def files_of(values, column="y", words=("bank", "crane"), **settings):
    """Each word has each value, in turn."""
    rows = [(f"{w} {n}", w, value) for w in words for n, value in enumerate(values)]
    corpus = pd.DataFrame(rows, columns=["text", "target", column])
    return read_files(ProbeSettings(corpus=corpus, options=ProbeOptions(column), **settings))


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["6,6", "0,125", "1,234", "7"], [6.6, 0.125, 1.234, 7]),
        (["6.6", "6,5", " −1.5 ", "１.５", ".5", "1E-3"], [6.6, 6.5, -1.5, 1.5, 0.5, 0.001]),
        (["1.234", "NA", "", "nan", "2"], [1.234, math.nan, math.nan, math.nan, 2]),
        (["1,234.5", "1.234.567,5", "1\u202f234,5"], [1234.5, 1234567.5, 1234.5]),
        (["12,5 %", "3%"], [12.5, 3]),
    ],
)
def test_numbers_are_read_as_they_were_meant(cells, numbers):
    assert read_numbers("y", cells, str) == pytest.approx(numbers, nan_ok=True)


@pytest.mark.parametrize(
    ("cells", "why"),
    [
        (["987", "1,234"], "separator of thousands"),
        (["6,6", "1.234"], "separator of thousands"),
        (["1.5", "1.234.5"], "not a number"),
        (["1.5", "inf"], "not a number"),
        (["1.5", "1e999"], "not a number"),
        (["1.5", "1_0"], "not a number"),
        (["0.4", "45%", "0.3"], "is a percentage"),
    ],
)
def test_a_doubtful_number_is_refused_with_its_place(cells, why):
    with pytest.raises(InputError, match=f"cell 1: the y '{cells[1]}' .*{why}"):
        read_numbers("y", cells, "cell {}".format)


@pytest.mark.parametrize(
    ("values", "label_as", "numbers"),
    [
        (["1", "2.5"], "auto", True),
        (["1", "2,5"], "auto", True),
        (["1", "2"], "auto", False),
        (["1.0", "2.0"], "auto", False),
        (["low", "high", "2.5"], "auto", False),
        (["1", "2"], "numbers", True),
        (["1", "2.5"], "classes", False),
    ],
)
def test_whole_numbers_stay_classes_unless_the_user_says_otherwise(values, label_as, numbers):
    assert files_of(values, label_as=label_as).numbers == numbers


def test_a_part_with_whole_ratings_is_regressed_as_its_file_is():
    assert files_of(["1", "2", "2.5"], reading=polyseme.ReadOptions(where=("y < 2.1",))).numbers


def test_what_is_guessed_is_said():
    assert "--label-as numbers" in files_of([10, 20, 35, 40, 70]).doubts[0]
    assert not files_of([10, 20, 35, 40, 70], label_as="classes").doubts
    assert "--label-as classes" in files_of([1.1, 1.2, 2.1]).corpora[0].warnings[-1]
    slip = files_of([*np.arange(30) / 7, 999], words=["bank"]).corpora[0].warnings
    assert "row 30: the y 999 alone makes up most" in slip[-1]


@pytest.mark.parametrize(
    ("values", "column", "said"),
    [
        ([1, 2, 3], "sense", "pools different words' senses: '1' of 'bank' and '1' of 'crane'"),
        ([0, 1], "sense_id", "pools different words' senses"),
        (["a", "b"], "meaning", "pools different words' senses"),
        ([1, 2, 3], "label", "if label numbers each word's senses, `probe` pools"),
        (["river", "bird"], "sense", "pools the senses of 2 words"),
        ([0, 1], "telic", None),
        ([2, 4, 7], "rating", None),
        (["noun.act", "noun.group"], "supersense", None),
    ],
)
def test_senses_of_several_words_lead_to_meanings(values, column, said):
    doubts = files_of(values, column).doubts
    assert [said in d and f"polyseme meanings --sense {column}" in d for d in doubts] == [
        True
    ] * bool(said)
    assert not files_of(values, column, words=["bank"]).doubts


def test_the_study_warns_of_pooled_senses(corpus, tiny_bert):
    senses = corpus.assign(sense=corpus.groupby("target").cumcount() % 3 + 1)
    found = polyseme.probe(senses, tiny_bert, **QUICK | {"label": "sense"}, control_task=False)
    assert any("pools different words' senses" in warning for warning in found.warnings)


@pytest.mark.parametrize(
    ("cell", "flags", "message"),
    [
        ("6.6?", [], "rated.csv, line 9: the rating '6.6?' is not a number"),
        ("NA", ["--strict"], "rated.csv, line 9: it has no rating"),
        ("6", ["--description-length"], "--description-length codes classes"),
        ("6", ["--min-class-rows=2"], "--min-class-rows leaves out rare classes"),
        ("6", ["--where=rating = 6"], "rating is 6 in every training row"),
    ],
)
def test_bad_input_is_refused_before_any_model(rated, tmp_path, capsys, cell, flags, message):
    cells = rated["rating"].astype(str).mask(rated.index == 7, cell)
    rated.assign(rating=cells).to_csv(path := tmp_path / "rated.csv", index=False)
    assert main(["probe", str(path), "--label=rating", "--model=./absent", *flags]) == 2
    assert message in capsys.readouterr().err


def test_the_tables_and_the_finding(result, rated):
    probe, predictions = result.tables["probe"], result.tables["predictions"]
    assert list(probe.columns[:6]) == ["model", "layer", "r2", "low", "high", "spearman"]
    assert f"R² of {result.tables['best']['r2'].item():.3f}" in result.finding
    assert list(predictions["label"]) == list(rated["rating"])
    assert list(predictions["subject"]) == list(rated["subject"])
    differences = result.tables["differences"].set_index(["between", "layer_a"])["difference"]
    assert differences["layers", "1"] == pytest.approx(probe["r2"].diff()[1])
    untrained = probe["r2"][0] - probe["random_weights"][0]
    assert differences["random weights", "1"] == pytest.approx(untrained)


@pytest.mark.slow
def test_the_report_leads_to_the_largest_error_and_serves_a_paper(result, tmp_path):
    predictions = result.tables["predictions"]
    worst = predictions.loc[predictions["error"].abs().idxmax()]
    with opened(result.save(tmp_path)) as page:
        first = page.locator(".scatter li").first.inner_text()
    assert worst["text"] in first
    assert f"{worst['label']:g} predicted as" in first
    assert "ridge regression" in str(result.methods())
    assert f"{abs(result.tables['probe']['r2'][0]):.3f}" in result.latex("probe")


@pytest.mark.slow
def test_a_saved_probe_from_a_spreadsheet_with_commas_over_grpc(rated, tiny_bert, tmp_path):
    rated.to_csv(tmp_path / "rated.csv", sep=";", decimal=",", index=False)
    path, new = tmp_path / "rating.safetensors", rated[:7].copy()
    new.loc[6, "target"] = "absent"
    models = {"tiny": tiny_bert}
    with start_server(["embedder", "analyzer"], Store(tmp_path / "s"), models=models) as server:
        where = {"embedder": server.address, "analyzer": server.address}
        options = QUICK | {"save_probe": path, "max_iterations": 5}
        found = polyseme.probe(tmp_path / "rated.csv", "tiny", **options, **where)
        applied = polyseme.apply_probe(path, new, **where)
    assert any("--max-iterations has no effect" in warning for warning in found.warnings)
    vectors = polyseme.embed(rated, tiny_bert, layers=1).layer(1)
    ridge = make_pipeline(StandardScaler(), Ridge(alpha=10)).fit(vectors, rated["rating"])
    expected = [*ridge.predict(vectors[:6]), math.nan]
    assert list(applied["predicted"]) == pytest.approx(expected, abs=1e-3, nan_ok=True)


@pytest.mark.slow
@pytest.mark.usefixtures("undrawn")
def test_a_run_from_before_regressions_keeps_its_classes(rated, tiny_bert, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rated.assign(rating=(rated["rating"] > 4) + 0.5).to_csv("rated.csv", index=False)
    polyseme.probe("rated.csv", tiny_bert, **QUICK, control_task=False).save("first")
    assert main(["rerun", "first", "--out", "same"]) == 0
    assert "r2" in pd.read_csv("same/tables/probe.csv")
    run = json.loads(Path("first/run.json").read_text())
    del run["settings"]["label_as"]
    Path("first/run.json").write_text(json.dumps(run))
    assert main(["rerun", "first", "--out", "old"]) == 0
    assert set(pd.read_csv("old/tables/classes.csv")["label"]) == {0.5, 1.5}
