"""Given senses as a user meets them: a spreadsheet, tokenizers, services and the report."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest

import polyseme
from polyseme.cli.main import main
from polyseme.errors import InputError
from polyseme.readers import read_corpus
from polyseme.store import Store
from polyseme_flows.report.scatter import scatter_figure
from polyseme_flows.serving import start_server
from polyseme_flows.steps.words import words_of
from tests.meanings.test_centroids import naive
from tests.support.browser import opened
from tests.support.flows import run_flow
from tests.support.models import save_tiny_model, started_states

MARKUP = "<img src=x onerror=alert(1)> $a$"
ENDS = ["runs", "sleeps now", "eats tea", "was here", f"{MARKUP} cools", "sat"]
ROWS = pd.DataFrame(
    {"text": f"{first} [[{word}]] {end}", "Sense": sense, "item": f"{word}-{n}-{first}"}
    for word, (first, sense), (n, end) in itertools.product(
        ["dog", "cat"], [("The", "_plain"), ("A", MARKUP)], enumerate(ENDS)
    )
)
# BERT has no token for a zero-width space, and GPT-2 has.
ODD = pd.DataFrame(
    {"text": ["The [[bird]] sings", "Tea [[\u200b]] cools.", "No target.", "My [[Dog]] barks"]}
).assign(Sense=["animal", "none", "none", ""], item=list("abcd"))


@pytest.fixture(scope="module")
def models(tiny_bert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "decoder"
    return [tiny_bert, save_tiny_model(folder, "gpt2", n_layer=2, n_embd=16)]


@pytest.fixture(scope="module")
def saved(models, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    pd.concat([ROWS, ODD]).to_excel(folder / "a.xlsx", index=False)
    command = ["meanings", folder / "a.xlsx", "--sense=Sense", *(f"--model={m}" for m in models)]
    assert main([*map(str, command), f"--store={folder}/store", f"--out={folder}/out"]) == 0
    return folder


@pytest.mark.slow
def test_a_spreadsheet_gets_what_plain_transformers_gives(saved, models):
    result = polyseme.load_result(saved / "out")
    assert list(result.skipped["line"]) == [27, 28]
    table, rows = result.tables["meanings"], ROWS[:12]
    # The two long sentences are near copies.
    groups, senses = np.where(rows["text"].str.contains("img"), -1, range(12)), rows["Sense"]
    texts = [re.sub(r"\[\[|]]", "", text) for text in rows["text"]]
    for model in models:
        states = np.stack([started_states(model, text)[1][:, 2] for text in texts], axis=1)
        right = [np.mean(naive(own, senses.to_numpy(), groups) == senses) for own in states[1:]]
        found = table[(table["model"] == model) & (table["word"] == "dog")]
        assert list(found["accuracy"][1:]) == pytest.approx(right)
    assert f"{result.tables['summary']['accuracy'][0]:.1%}" in result.finding
    assert "decoder against" in result.finding

    predictions = result.tables["predictions"].query("model == @models[1]")
    assert list(predictions["item"]) == [*ROWS["item"], "a", "d"]
    assert list(predictions["word"][-2:]) == ["bird", "dog"]
    assert predictions["predicted"].iloc[-1] in set(senses)


def test_a_point_leads_to_its_sentence(saved):
    with opened(saved / "out" / "report.html") as page:
        assert page.locator("figure img").count() == 3
        scatter = page.locator(".scatter").first
        scatter.locator("select").select_option("cat")
        assert scatter.locator("li").count() == 12
        dot = scatter.locator("svg g g").first
        dot.dispatch_event("click")
        line = scatter.locator("li[aria-current=true]")
        assert line.inner_text().startswith(dot.locator("title").text_content())
        assert line.locator("mark").inner_text() == "cat"
        scatter.get_by_role("button", name=MARKUP).click()
        assert scatter.locator("li").count() == 6
        scatter.locator("select").select_option("bird")
        assert "Not scored: it has one sense" in scatter.inner_text()


@pytest.mark.usefixtures("undrawn")
def test_a_flow_over_the_services_and_a_rerun_give_the_same(saved, models, tmp_path, prefect_api):
    store, names = Store(saved / "store"), dict(zip("ab", models, strict=True))
    with start_server(["embedder", "analyzer"], store, models=names) as server:
        where = ["--embedder", server.address, "--analyzer", server.address]
        given = [saved / "a.xlsx", "--sense=sense", "--model=a", "--model=b"]
        done = run_flow(prefect_api, "meanings", *given, *where, "--out", tmp_path / "flow")
    assert done.returncode == 0, done.stderr
    again = ["rerun", saved / "out/run.json", "--store", store.root, "--out", tmp_path / "again"]
    assert main(list(map(str, again))) == 0
    direct = polyseme.load_result(saved / "out").tables
    for out in ("flow", "again"):
        tables = polyseme.load_result(tmp_path / out).tables
        assert list(tables) == list(direct)
        for name, table in tables.items():
            named = table.replace({"model": names, "minus_model": names})
            pd.testing.assert_frame_equal(named, direct[name], atol=1e-6)


@pytest.mark.usefixtures("undrawn")
def test_a_test_file_is_scored_as_a_split_is(tiny_bert):
    rows = ROWS.assign(part=np.tile(["train", "train", "test"], 8))
    train, test = (rows[rows["part"] == part] for part in ("train", "test"))
    shouted = test.assign(Sense=test["Sense"].str.upper())
    apart = polyseme.meanings(train, tiny_bert, sense="sense", test=shouted)
    whole = polyseme.meanings(rows, tiny_bert, sense="sense", split="part")
    scores = ["word", "layer", "accuracy", "baseline", "n"]
    pd.testing.assert_frame_equal(*(own.tables["meanings"][scores] for own in (apart, whole)))
    assert list(apart.tables["predictions"]["file"]) == ["train"] * 16 + ["test"] * 8
    assert "8 test uses" in apart.render(apart).html()
    assert "among its test uses" in str(apart.methods())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sense": "meaning"}, "has no label column 'meaning'"),
        ({"sense": "sense", "word": "lexeme"}, "has no label column 'lexeme'"),
        ({"sense": "item"}, "no word has senses in 'item' that can be told apart"),
        ({"sense": "sense", "split": "item"}, "no row says test in the column 'item'"),
        ({"sense": "sense", "group": "book", "strict": True}, "row 0: it has no book"),
        ({"sense": "sense", "split": "item", "test": "b.csv"}, "give one"),
        ({"test": "b.csv"}, "name their column, --sense"),
    ],
)
def test_bad_input_is_refused_before_any_model_is_sought(options, message):
    with pytest.raises(InputError, match=message):
        polyseme.meanings(ROWS.assign(book=["", *range(23)]), "./no-such-model", **options)


@pytest.mark.parametrize(
    ("columns", "given", "words"),
    [
        ({}, "", ["banks", "bank", "bank"]),
        ({"lemma": ["bank", "Bank", ""]}, "", ["bank"] * 3),
        ({"lemma": ["bank"] * 3, "Entry": ["a", "b", "a"]}, "Entry", ["a", "b", "a"]),
    ],
)
def test_a_row_is_a_use_of_its_lemma_or_else_of_its_form(columns, given, words):
    rows = pd.DataFrame({"text": ["Two [[banks]]", "[[Bank]] it", "A [[bank]]"], **columns})
    assert words_of([read_corpus(rows)], given) == [words]


def test_a_target_keeps_its_letters_and_joins_its_words_other_rows():
    rows = pd.DataFrame({"text": ["a [[Café]]", "a [[café]]", "die [[Straße]]"]})
    assert words_of([read_corpus(rows)]) == [["café", "café", "straße"]]
    named = read_corpus(rows.assign(entry=["Café", "", ""]))
    assert words_of([named], "entry") == [["Café", "Café", "straße"]]


@pytest.mark.usefixtures("undrawn")
def test_a_sense_called_na_gets_a_warning_and_one_layer_is_not_called_best(tiny_bert):
    found = polyseme.meanings(ROWS.replace("_plain", "NA"), tiny_bert, sense="Sense", layers=1)
    assert any("count as senses: 'NA'" in warning for warning in found.warnings)
    assert "That is at layer 1" in found.finding
    assert "was chosen" not in found.methods()[0]


def test_a_mark_means_one_thing_in_all_panels_of_a_figure():
    kinds = [*"ab", *"bc", *"ddeeffgghhij"]
    points = pd.DataFrame({"panel": [*"xxyy", *"z" * 12], "kind": kinds, "x": range(16), "y": 0})
    figure = scatter_figure(points)
    marks = {
        (line.get_label().strip(), (line.get_color(), line.get_marker()))
        for axes in figure.axes
        for line in axes.lines
    }
    assert len(marks) == len({mark for _, mark in marks}) == 9
    assert {text.get_text().strip() for text in figure.legends[0].get_texts()} == {
        *"abcdefgh",
        "others",
    }
    assert sum(len(line.get_xdata()) for axes in figure.axes for line in axes.lines) == 16
