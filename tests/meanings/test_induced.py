"""Finding senses as a user meets it. In an untrained model, only a word's forms lie apart."""

import itertools

import pandas as pd
import pytest

import polyseme
from polyseme.cli.main import main
from polyseme.errors import InputError
from polyseme.store import Store
from polyseme_flows.serving import start_server
from tests.support.browser import opened
from tests.support.flows import run_flow

MARKUP = "<img src=x onerror=alert(1)> $a$"
ENDS = ["run", "sleep now", "eat tea", "were here", f"{MARKUP} cool", "sat", "bark", "go home"]
FORMS = [("dog", "dog"), (MARKUP, "cat"), ("dog", "dogs")]
ROWS = pd.DataFrame(
    {"text": f"The [[{form}]] {end}", "lemma": lemma, "cluster": f"mine {n}", "form": form}
    for n, (end, (lemma, form)) in enumerate(itertools.product(ENDS, FORMS))
)
ODD = pd.DataFrame(
    {"text": ["Tea [[\u200b]] cools.", "A [[bird]] sings"], "lemma": ["dog", "bird"]}
)


@pytest.fixture(scope="module")
def saved(tiny_bert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("induced")
    pd.concat([ODD, ROWS]).to_csv(folder / "a.csv", index=False)
    command = ["meanings", folder / "a.csv", "--model", tiny_bert, "--separation=0.4"]
    assert main([*map(str, command), f"--store={folder}/store", f"--out={folder}/out"]) == 0
    return folder


@pytest.mark.slow
def test_rows_keep_their_order_and_columns_and_forms_are_called_forms(saved):
    result = polyseme.load_result(saved / "out")
    clusters = result.tables["clusters"]
    assert list(clusters.columns[:5]) == ["model", "row", "word", "layer", "cluster"]
    assert list(result.skipped["row"]) == [0]
    assert list(clusters["row"]) == list(range(1, 26))
    assert list(clusters["input_cluster"][1:]) == list(ROWS["cluster"])
    assert list(clusters["cluster"]) == [1, *[1, 1, 2] * 8]
    assert "1 of 2 words form several clusters: 'dog' (2)" in result.finding
    assert "The clusters of 'dog' are the word's forms" in result.finding
    assert any(warning.endswith("one cluster for 'bird'") for warning in result.warnings)
    assert any("separation was chosen on" in warning for warning in result.warnings)
    typical = result.tables["typical"].query("word == 'dog' and cluster == 2")
    best = clusters.query("form == 'dogs'").nlargest(3, "typicality")
    assert list(typical["row"]) == list(best["row"])
    assert "by 40%" in str(result.methods())


@pytest.mark.slow
def test_a_point_leads_to_its_sentence(saved):
    with opened(saved / "out" / "report.html") as page:
        scatter = page.locator(".scatter")
        assert "2 clusters (the clusters are its forms)" in scatter.inner_text()
        scatter.get_by_role("button", name="cluster 2").click()
        assert scatter.locator("li").count() == 8
        scatter.locator("select").select_option(MARKUP)
        dot = scatter.locator("svg g g").first
        dot.dispatch_event("click")
        assert scatter.locator("li[aria-current=true] mark").inner_text() == "cat"
        assert page.locator("img[src=x]").count() == 0


@pytest.mark.slow
@pytest.mark.usefixtures("undrawn")
def test_a_flow_over_the_services_and_a_rerun_agree(saved, tiny_bert, tmp_path, prefect_api):
    store = Store(saved / "store")
    with start_server(["embedder", "analyzer"], store, models={"a": tiny_bert}) as server:
        where = ["--embedder", server.address, "--analyzer", server.address]
        given = [saved / "a.csv", "--model=a", "--separation=0.4", "--out", tmp_path / "flow"]
        done = run_flow(prefect_api, "meanings", *given, *where)
    assert done.returncode == 0, done.stderr
    again = ["rerun", saved / "out/run.json", "--store", store.root, "--out", tmp_path / "again"]
    assert main(list(map(str, again))) == 0
    direct = polyseme.load_result(saved / "out").tables
    for out in ("flow", "again"):
        result = polyseme.load_result(tmp_path / out)
        assert "separation:0.4" in result.signature
        assert list(result.tables) == list(direct)
        for name, table in result.tables.items():
            pd.testing.assert_frame_equal(table.assign(model=tiny_bert), direct[name], atol=1e-6)


@pytest.mark.usefixtures("undrawn")
def test_a_part_of_the_rows_is_clustered_at_the_deepest_layer_that_is_asked_for(tiny_bert):
    result = polyseme.meanings(ROWS.assign(sense="a"), tiny_bert, layers=[0, 1], where="form = dog")
    assert list(result.tables["clusters"]["row"]) == list(range(0, 24, 3))
    assert set(result.tables["clusters"]["layer"]) == {1}
    assert "the 8 uses of 'dog' form one cluster" in result.finding
    assert any("--sense sense" in warning for warning in result.warnings)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (ROWS[:7], {}, "needs 6 uses of a word, and the commonest, 'dog', has 5"),
        (ROWS, {"group": "book"}, "has no label column 'book'"),
        (ROWS, {"separation": 0}, "separation must be a number above 0"),
    ],
)
def test_bad_input_is_refused_before_any_model_is_sought(rows, options, message):
    with pytest.raises(InputError, match=message):
        polyseme.meanings(rows, "./no-such-model", **options)
