"""A study in parts: differences, parts that fail, the report, and every way of running it."""

import html
import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import polyseme
from polyseme import InputError
from polyseme.cli.main import main
from polyseme.corpus import Corpus, Example, Span
from polyseme.results import skipped_table
from polyseme.store import Store
from polyseme_flows.parts.differences import differences
from polyseme_flows.probe import STUDY
from polyseme_flows.serving import start_server
from polyseme_flows.steps.predictions import with_own_columns
from polyseme_flows.study import Measure, Outcome, Parts, Study
from tests.support.flows import using_prefect

pytestmark = pytest.mark.usefixtures("undrawn")

_QUICK = {"label": "word", "folds": 2, "strengths": 1, "layers": [1, 2]}
_WORDS = np.random.default_rng(0).choice(["the", "big", "was", "then", "won", "river"], (41, 5))
ROWS = pd.DataFrame(
    {
        "text": f"{' '.join(_WORDS[n])} [[{word}]]",
        "word": word,
        "Age": 100 if n == 40 else (10, 9)[n // 2 % 2],
    }
    for n in range(41)
    for word in [("bank", "fish")[n % 2]]
)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("parts") / "rows.csv"
    ROWS.to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def result(file, tiny_bert):
    return polyseme.probe(file, tiny_bert, by="age", store=file.parent / "store", **_QUICK)


def test_newcombes_example():
    """His method 10 is this one on Wilson's intervals: 56/70 - 48/80 has 0.0524 to 0.3339."""

    def part(hits, rows):
        low, high = binomtest(hits, rows).proportion_ci(method="wilson")
        return {"t": pd.DataFrame([{"rate": hits / rows, "low": low, "high": high}])}

    found = differences({"a": part(48, 80), "b": part(56, 70)}, [Measure("t", "rate", ())])
    expected = pytest.approx([0.2, 0.0524, 0.3339], abs=5e-5)
    assert list(found[["difference", "low", "high"]].iloc[0]) == expected


def test_rows_are_matched_by_their_keys_and_no_interval_is_made_up():
    a = pd.DataFrame({"word": ["x", "y"], "v": [1.0, 2.0], "low": 0.0, "high": 3.0})
    parts = {"a": {"t": a}, "b": {"t": a.assign(word=["y", "z"])}, "c": {}}
    (row,) = differences(parts, [Measure("t", "v", ("word",), None)]).to_dict("records")
    assert (row["word"], row["difference"]) == ("y", -1)
    assert math.isnan(row["low"])


@pytest.mark.slow
def test_a_part_too_small_is_reported_and_numbers_come_in_order(result):
    parts = result.tables["parts"]
    assert list(zip(parts["part"], parts["n"], strict=True)) == [("9", 20), ("10", 20), ("100", 1)]
    assert [bool(reason) for reason in parts["reason"]] == [False, False, True]
    assert any(warning.startswith("age = 100: not studied") for warning in result.warnings)
    assert "Of 3 parts, 1 could not be studied" in result.finding
    assert list(result.tables["predictions"]["line"]) == list(range(2, 42))


@pytest.mark.slow
def test_what_is_refused(file, tiny_bert, tmp_path):
    for options, message in [
        ({"by": "agee"}, "no column 'agee'"),
        ({"by": "word"}, "no part can be studied. word = bank: "),
        ({"by": "age", "strict": True}, "age = 100: "),
        ({"by": "age", "save_probe": tmp_path / "p.safetensors"}, "--save-probe writes one file"),
    ]:
        with pytest.raises(InputError, match=message):
            polyseme.probe(file, tiny_bert, store=file.parent / "store", **_QUICK, **options)
    with pytest.raises(InputError, match="needs 1 to 50 values, and 'row' has 82"):
        polyseme.probe(pd.concat([ROWS, ROWS]), tiny_bert, by="row", **_QUICK)


@pytest.mark.slow
def test_the_report_and_a_rerun(result, file, tmp_path, caplog):
    page = result.save(tmp_path / "first").read_text()
    assert page.count("<iframe") == 2
    assert result.tables["parts"]["finding"][1][:40] in html.unescape(html.unescape(page))
    assert {"parts_by_layer.svg", "part_2_confusion_1.svg"} <= {
        path.name for path in (tmp_path / "first" / "figures").iterdir()
    }
    assert "for each value of age" in result.methods().text
    store = f"--store={file.parent / 'store'}"
    assert main(["rerun", str(tmp_path / "first"), store, f"--out={tmp_path / 'again'}"]) == 0
    assert polyseme.load_result(tmp_path / "again").signature == result.signature


@pytest.mark.slow
def test_a_grid_cell_against_services(result, file, tiny_bert, tmp_path, prefect_api):
    (tmp_path / "grid.yaml").write_text(
        f"format_version: 1\nmodels: [tiny]\ncorpora: [{file}]\nstudies:\n  probe:\n    settings:\n"
        "      {label: word, folds: 2, strengths: [1], layers: [1, 2], by: age, where: age < 50}\n"
    )
    with (
        start_server(
            ["embedder", "analyzer"], Store(tmp_path / "s"), models={"tiny": tiny_bert}
        ) as s,
        using_prefect(prefect_api),
    ):
        grid = polyseme.grid(
            tmp_path / "grid.yaml", tmp_path / "out", embedder=s.address, analyzer=s.address
        )
    cell = polyseme.load_result(tmp_path / "out" / "probe" / "rows" / "tiny")
    for name in ("probe", "part_differences"):
        expected = result.tables[name].select_dtypes("number").astype(float)
        for found in (cell.tables[name], grid.tables[f"probe/{name}"]):
            np.testing.assert_allclose(found[expected.columns].astype(float), expected, atol=1e-4)


def test_a_study_may_handle_by_itself():
    def method(settings, _services):
        return Outcome(settings.reading.by, {}, skipped_table([]), [], "study:own|version:1")

    study = Study("own", STUDY.settings, STUDY.check, method, STUDY.report, parts=Parts(own=True))
    result = study.function("never-read.csv", label="word", by="condition")
    assert (result.finding, result.signature) == ("condition", "study:own|by:condition|version:1")


def test_own_columns_make_way_and_are_not_repeated():
    given = pd.DataFrame(
        {"label": ["a", "b"], "predicted": [1, 2], "input_predicted": [3, 4], "model": ["m", "n"]}
    )
    examples = [Example("x", (Span(0, 1),), row=row) for row in (1, 0)]
    ours = pd.DataFrame({"label": ["b", "a"], "predicted": ["a", "a"]}, index=[7, 3])
    assert with_own_columns(ours, Corpus(examples, table=given), examples).to_dict("list") == {
        "label": ["b", "a"],
        "predicted": ["a", "a"],
        "input_input_predicted": [2, 1],
        "input_predicted": [4, 3],
        "input_model": ["n", "m"],
    }
