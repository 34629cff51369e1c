"""The relatedness study as a user meets it: files of ratings, messages, services and the report."""

import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import polyseme
from polyseme.cli.main import main
from polyseme.store import Store
from polyseme_flows.serving import start_server
from polyseme_flows.steps.tables import of
from tests.support.browser import opened
from tests.support.flows import flow_runs, run_flow
from tests.support.models import started_states

MARKUP = "<img src=x onerror=alert(1)>"
NOUNS = ["dog", "cat", "bird", "horse"]
ENDS = list(itertools.combinations(["runs now", "sleeps now", "eats", f"runs {MARKUP}"], 2))


def rated():
    rows = [(f"The [[{n}]] {a}", f"A [[{n}]] {b}") for n in NOUNS for a, b in ENDS]
    table = pd.DataFrame(rows, columns=["sentence1", "sentence2"])
    return table.assign(score=np.random.default_rng(0).integers(1, 8, len(rows)), item=table.index)


@pytest.fixture(scope="module")
def models(tiny_model):
    return [tiny_model("gpt2"), tiny_model("bert")]


@pytest.fixture(scope="module")
def saved(models, tmp_path_factory):
    folder, table = tmp_path_factory.mktemp("saved"), rated()
    # BERT has no token for a zero-width space, and GPT-2 has.
    odd = pd.DataFrame(
        [
            ("The [[dog]] eats", "Tea [[\u200b]] cools", 3, -1),
            ("A [[cat]]", "No [[cat]]", "NA", -2),
        ],
        columns=table.columns,
    )
    pd.concat([table[:3], odd, table[3:]]).to_csv(folder / "a.csv", index=False)
    command = ["relatedness", folder / "a.csv", "--rating=score", "--layers=2"]
    command += [f"--model={model}" for model in models]
    assert main([*map(str, command), f"--store={folder}/store", f"--out={folder}/out"]) == 0
    return folder


@pytest.mark.slow
def test_the_figures_are_those_of_plain_transformers(saved, models):
    result, table = polyseme.load_result(saved / "out"), rated()
    assert list(result.skipped["line"]) == [5, 6]
    assert result.skipped["reason"][0].startswith("side 2: ")
    assert result.skipped["reason"][1] == "it has no rating"
    layers = result.tables["relatedness"]
    assert list(layers["layer"]) == [0, 2, 0, 2]
    assert set(layers["n"]) == {24}

    def vector(text):
        return started_states(models[1], text.replace("[[", "").replace("]]", ""))[1][2, 2]

    first, second = (np.array([*map(vector, table[side])]) for side in table.columns[:2])
    cosines = np.sum(first * second, 1) / np.prod(np.linalg.norm([first, second], axis=2), axis=0)
    expected = stats.spearmanr(cosines, table["score"]).statistic
    assert layers["spearman"][3] == pytest.approx(expected, abs=0.01)
    assert f"a Spearman correlation of {layers['spearman'][3]:z.2f}" in result.finding

    pairs = of(result.tables["pairs"], model=models[1])
    assert list(pairs["cosine"]) == pytest.approx(cosines, abs=1e-5)
    assert list(pairs["row"]) == [0, 1, 2, *range(5, 26)]
    assert list(pairs["item"].astype(int)) == list(range(24))
    apart = (stats.rankdata(pairs["cosine"]) - stats.rankdata(table["score"])) / 24
    assert list(pairs["disagreement"]) == pytest.approx(apart)
    dog = of(result.tables["words"], model=models[1], word="dog")["spearman"]
    assert list(dog) == pytest.approx([stats.spearmanr(pairs["cosine"][:6], table["score"][:6])[0]])


@pytest.mark.slow
def test_context_overlap_is_the_baseline(saved):
    baselines = polyseme.load_result(saved / "out").tables["baselines"].set_index("baseline")
    # Beside "the" and "a", the contexts have these shares of their words in common.
    shares = [1 / 5, 0, 1 / 10, 0, 0, 0] * 4
    expected = stats.spearmanr(shares, rated()["score"]).statistic
    assert baselines["spearman"]["context overlap"] == pytest.approx(expected)
    assert np.isnan(baselines["spearman"]["same form"])


@pytest.mark.slow
def test_the_report_shows_the_disagreements_as_text(saved):
    with opened(saved / "out" / "report.html") as page:
        assert page.locator("figure img").count() == 2
        assert MARKUP in page.inner_text("main")
        assert "farther apart than people do" in page.inner_text("main")


@pytest.mark.slow
@pytest.mark.usefixtures("undrawn")
def test_a_flow_over_the_services_and_a_rerun_give_the_same_tables(
    saved, models, tmp_path, prefect_api
):
    store, names = Store(saved / "store"), dict(zip("ab", models, strict=True))
    with start_server(["embedder", "analyzer"], store, models=names) as server:
        where = ["--embedder", server.address, "--analyzer", server.address]
        given = [
            "--rating=score",
            "--layers=2",
            "--model=a",
            "--model=b",
            "--out",
            tmp_path / "flow",
        ]
        done = run_flow(prefect_api, "relatedness", saved / "a.csv", *given, *where)
    assert done.returncode == 0, done.stderr
    assert flow_runs(prefect_api, "polyseme-relatedness", tasks=3) == [
        ("COMPLETED", ["extract", "extract", "relatedness"])
    ]
    again = [f"{saved}/out/run.json", f"--store={saved}/store", f"--out={tmp_path}/again"]
    assert main(["rerun", *again]) == 0
    direct = polyseme.load_result(saved / "out").tables
    for other in (polyseme.load_result(tmp_path / out).tables for out in ("flow", "again")):
        assert list(other) == list(direct)
        for name in direct:
            table = other[name].replace({"model": names, "minus_model": names})
            pd.testing.assert_frame_equal(table, direct[name], atol=1e-6)


@pytest.mark.slow
def test_labels_are_the_same_however_they_are_spelled(tiny_bert):
    table, found = rated(), []
    for same, different, options in (("T", "F", {}), (2, 1, {}), ("ja", "nein", {"same": "Ja"})):
        table["label"] = np.where(table["score"] > 3, same, different)
        test = table[10:].assign(
            sentence2=table["sentence2"][10:].where(table["item"] == 10, table["sentence2"] + " .")
        )
        found.append(
            polyseme.relatedness(table, rating="label", test=test, model=tiny_bert, **options)
        )
        pd.testing.assert_frame_equal(*(found[at].tables["relatedness"] for at in (0, -1)))
    result = found[0]
    assert list(result.tables["pairs"]["rating"]) == list(table["score"][10:] > 3)
    commoner = (table["score"] > 3).mean() > 0.5
    majority = of(result.tables["baselines"], baseline="most frequent label")["accuracy"]
    assert list(majority) == [np.mean((table["score"][10:] > 3) == commoner)]
    assert any("1 of 14 test pairs are in" in warning for warning in result.warnings)
    assert "of 14 test pairs of 3 words" in result.finding
    assert "a threshold on the cosine was fitted on the training pairs" in result.methods().text


@pytest.mark.slow
def test_raters_may_have_columns_rows_or_a_usage_graph(tiny_bert, tmp_path):
    wide = (
        rated()[:6].assign(ann=[1, 2, 4, 4, 3, 1], bo=[2, 2, 4, 3, None, 1]).drop(columns="score")
    )
    long = wide.melt(["sentence1", "sentence2", "item"], var_name="who", value_name="score")
    uses = dict(enumerate([*wide["sentence1"], *wide["sentence2"]]))
    folder = tmp_path / "graphs" / "data" / "dog"
    folder.mkdir(parents=True)
    lines = [
        f"{n}\t{text.replace('[[dog]]', 'dog')}\t{text.index('[')}:{text.index('[') + 3}"
        for n, text in uses.items()
    ]
    (folder / "uses.tsv").write_text(
        "\n".join(["identifier\tcontext\tindexes_target_token", *lines])
    )
    # In a usage graph, 0 is no value.
    lines = [f"{r.item}\t{r.item + 6}\t{r.who}\t{r.score:.0f}" for r in long.fillna(0).itertuples()]
    header = "identifier1\tidentifier2\tannotator\tjudgment"
    (folder / "judgments.tsv").write_text("\n".join([header, *lines]))

    expected = stats.spearmanr([1, 2, 4, 4, 1, 2, 2, 4, 3, 1], [2, 2, 4, 3, 1, 1, 2, 4, 4, 1])[0]
    for source, options in (
        (wide, {"rating": ["ann", "bo"]}),
        (long, {"rating": "score", "rater": "who"}),
        (tmp_path / "graphs", {"rating": "rating"}),
    ):
        result = polyseme.relatedness(source, model=tiny_bert, **options)
        assert list(result.tables["pairs"]["rating"]) == [1.5, 2, 4, 3.5, 3, 1]
        assert "who" not in result.tables["pairs"]
        assert result.tables["raters"]["spearman"][0] == pytest.approx(expected)
        assert f"A single rater follows the others at {expected:.2f}" in result.finding
        assert any("intervals resample words" in warning for warning in result.warnings)
    assert "Krippendorff" in result.render(result).html()
    unmerged = polyseme.relatedness(long, rating="score", model=tiny_bert)
    assert any("6 of 12 rows repeat an earlier pair" in warning for warning in unmerged.warnings)


@pytest.mark.slow
def test_a_distance_is_pointed_out(saved, models):
    pairs = of(polyseme.load_result(saved / "out").tables["pairs"], model=models[1])
    table = rated().assign(score=1 - pairs["cosine"].to_numpy())
    result = polyseme.relatedness(table, rating="score", model=models[1])
    assert any("the cosine falls as the rating rises" in warning for warning in result.warnings)


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({}, ["--rating=mark"], "has no label column 'mark'"),
        ({"score": [*range(23), "high"]}, [], "a.csv, line 25: the score 'high' is not a number"),
        ({"score": ["ja", "nein"] * 12}, [], "line 2: the score 'ja' is no number"),
        ({"score": [*"abab", *"abcb" * 5]}, ["--same=a"], "line 8: the score 'c' is a third label"),
        ({}, ["--same=9"], "no pair has the score '9'"),
        ({"score": 3}, [], "every pair has the same rating"),
        ({"score": [1, 2, *[""] * 22]}, [], "5 rated pairs are needed, not 2"),
        ({"score": ["", *range(23)]}, ["--strict"], "a.csv, line 2: it has no rating"),
        ({"text": "A [[dog]]"}, [], "has one use in each row"),
        ({"by1": 1, "by2": 2}, ["--rating=by"], "line 2: each side has its own 'by'"),
        ({"score": [0, 1] * 12}, ["--test=b.csv"], "b.csv has the rating 2, and a.csv has only"),
        ({}, ["--rating=item", "--rater=item"], "raters have rows, with --rater, or columns"),
    ],
    ids=range(12),
)
def test_bad_input_is_refused_before_any_vector_is_made(
    tiny_bert, tmp_path, monkeypatch, capsys, columns, options, message
):
    monkeypatch.chdir(tmp_path)
    rated().assign(**columns).to_csv("a.csv", index=False)
    rated().to_csv("b.csv", index=False)
    assert main(["relatedness", "a.csv", "--rating=score", f"--model={tiny_bert}", *options]) == 2
    assert message in capsys.readouterr().err
    assert Store().list_sets() == []


@pytest.mark.slow
def test_the_first_saved_result_still_draws():
    result = polyseme.load_result(Path(__file__).parents[1] / "formats" / "v1" / "relatedness")
    assert "A single rater follows the others" in result.finding
    assert "Between models, at matching depths" in result.render(result).html()


def test_a_scale_that_a_filter_cuts_to_two_values_is_pointed_out(tiny_bert):
    found = polyseme.relatedness(rated(), tiny_bert, rating="score", where="score > 5", layers=2)
    assert any("the only ratings are 6 and 7" in warning for warning in found.warnings)
    assert "layer was chosen" not in found.methods()[0]
