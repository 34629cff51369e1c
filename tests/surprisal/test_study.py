"""The study on tiny models: in this process, and as a flow over a server."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import polyseme
from polyseme.cli.main import main
from polyseme.store import Store
from polyseme_embedder.networks import Networks
from polyseme_flows.serving import start_server
from tests.support.flows import assert_same_tables, flow_runs, run_flow
from tests.support.heads import Plain, marked

pytestmark = pytest.mark.usefixtures("undrawn")

_NOUNS = ("seal", "bank", "river", "letter", "club", "pheasant")
ITEMS = pd.DataFrame(
    {"item": item, "condition": condition, "text": f"{start} the [[{noun}]] <b>$x$.", "bits": 7}
    for item, noun in enumerate(_NOUNS, 1)
    for condition, start in (("short", "See"), ("long" if item > 1 else "Long ", "They all saw"))
)


@pytest.fixture(scope="module")
def causal(language_model):
    return language_model()


@pytest.fixture(scope="module")
def masked(language_model):
    return language_model("roberta")


def plain_bits(model, texts):
    plain = Plain(model)
    return np.array([-plain.score(marked(text)) / math.log(2) for text in texts])


@pytest.mark.slow
def test_conditions_are_compared_within_items(causal, masked, tmp_path):
    result = polyseme.surprisal(ITEMS, [causal, masked], by="condition", group="item")
    for model in (causal, masked):
        own = {
            name: table[table["model"] == model]
            for name, table in result.tables.items()
            if "model" in table
        }
        bits, rows, (pair,) = (
            plain_bits(model, ITEMS["text"]),
            own["surprisal"],
            own["contrasts"].to_dict("records"),
        )
        np.testing.assert_allclose(rows["bits"], bits, atol=1e-3)
        assert list(rows["row"]) == list(range(12))
        assert (list(rows["item"]), set(rows["input_bits"])) == (list(ITEMS["item"]), {7})
        assert rows["bits_corrected"].notna().all() == (model == causal)
        assert (pair["condition_a"], pair["condition_b"], pair["n"]) == ("long", "short", 6)
        assert pair["p"] == pytest.approx(stats.ttest_rel(bits[::2], bits[1::2]).pvalue, abs=1e-3)
        assert pair["difference"] == pytest.approx(np.mean(bits[::2] - bits[1::2]), abs=1e-3)
    assert "within 6 items" in result.finding
    assert any("not the same measure" in warning for warning in result.warnings)
    assert "|group:item|" in result.signature
    assert "|by:condition|" in result.signature

    page = result.save(tmp_path).read_text()
    assert "</sub> &lt;b&gt;$x$." in page
    assert "<b>$x$" not in page
    # As R's read.csv takes it: one header of plain names, and numbers or nothing in their columns.
    saved = pd.read_csv(tmp_path / "tables" / "surprisal.csv")
    assert all(name.isidentifier() for name in saved)
    assert saved["bits"].dtype == saved["bits_corrected"].dtype == float


def test_every_word_of_a_part_of_the_rows(causal, tmp_path):
    texts = pd.DataFrame({"text": ["Left out.", "The seal, it swam."], "genre": ["a", "b"]})
    result = polyseme.surprisal(texts, causal, all_words=True, where="genre = b")
    rows = result.tables["surprisal"]
    expected = ["[[The]] seal", "The [[seal]]", "The seal, [[it]]", "The seal, it [[swam]]"]
    np.testing.assert_allclose(rows["bits"], plain_bits(causal, expected), atol=1e-3)
    assert (list(rows["position"]), set(rows["row"])) == ([0, 1, 2, 3], {1})
    assert (
        f"the 4 targets have a mean surprisal of {rows['bits'].mean():.2f} bits." in result.finding
    )
    assert result.save(tmp_path).read_text().count("</sub>") == 4


def test_a_target_that_one_model_cannot_score_is_kept_from_all(causal, masked):
    texts = ["[[The]] seal", "The [[seal]]"]
    result = polyseme.surprisal(texts, [causal, masked], start_token=False)
    assert list(result.tables["surprisal"]["row"]) == [1, 1]
    assert "nothing predicts a text's first token" in result.skipped["reason"][0]
    with pytest.raises(polyseme.InputError, match="row 0: with no start token"):
        polyseme.surprisal(texts, causal, start_token=False, strict=True)


@pytest.mark.parametrize(
    ("rows", "options", "warning"),
    [
        (ITEMS, {}, "--group item compares"),
        (ITEMS[1:], {"group": "item"}, "left out of their contrast: 1 for long and short"),
        (ITEMS.assign(item=range(12)), {"group": "item"}, "their contrasts are unpaired"),
        (
            ITEMS.assign(item=[1, 2, 2, 1] * 3)[:4],
            {"group": "item"},
            "different target words in 100%",
        ),
        (ITEMS.replace("short", ""), {}, "targets that have no condition, and so are in no"),
    ],
)
def test_a_weak_design_is_named(causal, rows, options, warning, tmp_path):
    result = polyseme.surprisal(rows, causal, by="condition", **options)
    assert any(warning in own for own in result.warnings), result.warnings
    result.save(tmp_path)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"by": "genre"}, "has no column 'genre'"),
        ({"group": "story"}, "has no column 'story'"),
        ({"by": "item", "group": "Item"}, "both name"),
        ({"window": 65}, "takes windows of"),
        ({"mask_token": True}, "its own masks"),
    ],
)
def test_bad_input_is_refused_before_any_model_runs(causal, monkeypatch, options, cause):
    monkeypatch.setattr(Networks, "with_head", lambda *_: 1 / 0)
    with pytest.raises(polyseme.InputError, match=cause):
        polyseme.surprisal(ITEMS, causal, **options)


def test_a_last_model_without_a_head_stops_the_run_at_once(causal, tiny_bert, private_store):
    with pytest.raises(polyseme.InputError, match="has no head that predicts words"):
        polyseme.surprisal(ITEMS, [causal, tiny_bert])
    assert not (private_store / "predictions").exists()


def test_as_a_flow_over_a_server_and_again_from_the_store(
    causal, prefect_api, tmp_path, monkeypatch
):
    ITEMS.to_csv(file := tmp_path / "items.csv", index=False)
    arguments = ["surprisal", str(file), "--by=condition", "--group=item"]
    assert main([*arguments, f"--model={causal}", f"--out={tmp_path / 'here'}"]) == 0
    expected = polyseme.load_result(tmp_path / "here")
    with start_server(["embedder"], Store(tmp_path / "served"), models={"tiny": causal}) as server:
        where = [f"--embedder={server.address}", f"--out={tmp_path / 'flow'}"]
        done = run_flow(prefect_api, *arguments, "--model=tiny", *where)
    assert done.returncode == 0, done.stderr
    ran = flow_runs(prefect_api, "polyseme-surprisal", tasks=2)[-1]
    assert ran == ("COMPLETED", ["check_head", "score"])
    assert_same_tables(polyseme.load_result(tmp_path / "flow"), expected)

    monkeypatch.setattr(Networks, "with_head", lambda *_: 1 / 0)
    assert main(["rerun", str(tmp_path / "here"), "--out", str(tmp_path / "again")]) == 0
    assert polyseme.load_result(tmp_path / "again").signature == expected.signature
