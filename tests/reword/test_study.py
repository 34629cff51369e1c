"""What the study keeps and writes, with a scripted generator and a real encoder."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import StandardScaler

import polyseme
from polyseme.errors import InputError, ModelError
from polyseme.readers import ReadOptions
from polyseme.requests.generator import MULTILINGUAL_JUDGE
from polyseme_flows.reword import STUDY, RewordSettings
from polyseme_flows.reword.screening import find_rewordings
from polyseme_flows.services import Endpoints, Services, services_at
from polyseme_flows.steps.criteria import Criteria
from tests.reword.scripted import Rewording, marked
from tests.support.browser import opened
from tests.support.models import plain_states

SOURCE = "The old [[seal]] was lying on the rocks."
GOOD = "On the stones lay the aged [[seal]]."
JUDGE_ALONE = RewordSettings("", "y", copy_penalties=(1, 2), fact_check=False, openings=0)
NAMES = ["Ada", "=Bo", "<b>Cy</b>", "Di 🦭", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lu"]
CORPUS = pd.DataFrame(
    {
        "before": "It was late.",
        "sentence": [f"{name} has [[given]] the whole thing [[up]]." for name in NAMES],
        "after": "So it goes.",
        "Sense": ["a", "b"] * 5 + ["a", ""],
        "origin": "mine",
    }
)


def screened(write, settings=JUDGE_ALONE, **judging):
    generator = Rewording(write, **judging)
    criteria = Criteria.of(settings.judge_model, "en", settings, "float32")
    services = Services(None, None, generator=generator)
    return find_rewordings({0: marked(SOURCE)}, criteria, settings, services)[0], generator


@pytest.mark.parametrize(
    ("text", "score", "reason"),
    [
        (GOOD, 0.1, ""),
        (GOOD, -0.1, "meaning"),
        (GOOD, math.nan, "too long for the judge"),
        ("The old [[seal]] was lying on the stones.", 3, "too close"),
        ("Was that an aged [[seal]] on the stones?", 3, "sentence type"),
        ("Here is a paraphrase: a [[seal]] lay there.", 3, "explanation"),
        ("Der alte [[seal]] lag gestern auf den großen Felsen am Meer.", 3, "language"),
        ("An aged animal lay on the stones, [[seal]].", 3, "target tacked on"),
    ],
)
def test_reasons(text, score, reason):
    found, generator = screened(lambda *_: [text], scores={marked(text).text: score})
    assert [candidate.reason for candidate in found.candidates] == [reason]
    assert len(generator.judged) == (text == GOOD)


def test_nothing_more_is_searched_or_judged_than_is_needed():
    wrong, spare = "A young [[seal]] swam out to sea.", "The aged [[seal]] lay upon some stones."
    found, generator = screened(
        lambda *_: [SOURCE, wrong, GOOD, spare], scores={marked(wrong).text: -2}
    )
    assert [each.reason for each in found.candidates] == ["too close", "meaning", "", "not needed"]
    assert (len(generator.searched), len(generator.judged)) == (1, 2)

    found, generator = screened(lambda _, penalty: [SOURCE if penalty == 1 else GOOD])
    assert (found.kept.sentence, found.kept.copy_penalty) == (marked(GOOD), 2)


def test_a_changed_fact_costs_no_judging_and_another_opening_is_tried():
    wrong, fronted = "On two stones lay the aged [[seal]].", "On the rocks lay the old [[seal]]."
    found, generator = screened(
        lambda *_: [wrong], RewordSettings("", "y"), opened={"On the rocks": fronted}
    )
    assert [(each.reason, each.detail, each.opening) for each in found.candidates] == [
        ("number", "two is new", ""),
        ("", "", "On the rocks"),
    ]
    assert [pair.second for pair in generator.judged] == [marked(fronted).text]


@pytest.mark.parametrize(("penalties", "opening"), [((0.5, 1), ""), ((0.5, 2), "On the rocks")])
def test_only_a_gentle_search_comes_before_another_opening(penalties, opening):
    found, _ = screened(
        lambda _, penalty: [GOOD if penalty > 0.5 else SOURCE],
        RewordSettings("", "y", copy_penalties=penalties),
        opened={"On the rocks": "On the rocks lay the old [[seal]]."},
    )
    assert found.kept.opening == opening


def test_the_threshold_and_a_second_judge_must_both_be_passed():
    texts = [GOOD.replace("aged", word) for word in ("aged", "elderly", "ancient")]
    weak, doubted, _ = (marked(text).text for text in texts)
    settings = RewordSettings("", "y", judge_threshold=4, second_judge="second")
    found, _ = screened(lambda *_: texts, settings, scores={weak: 3.9}, second={doubted: -1})
    assert [each.reason for each in found.candidates] == ["meaning", "second judge", ""]
    assert found.furthest is found.candidates[2]


def test_french_has_its_own_prompt_judge_and_check(tiny_bert, tmp_path):
    sentences = [f"{name} a mangé cet [[avocat]] dans la cuisine hier." for name in NAMES]
    corpus = pd.DataFrame({"sentence": sentences, "sense": ["a", "b"] * 6})
    generator = Rewording(lambda *_: [])
    result = run(tiny_bert, tmp_path, corpus, generator)
    assert {request.language for request in generator.asked if request.sentences} == {"fr"}
    assert (generator.judges, result.warnings) == ({MULTILINGUAL_JUDGE}, [])
    assert result.tables["judge_check"]["sentence1"][0].startswith("Le facteur")


def write(sentence, penalty):
    name = sentence.partition(" has")[0]
    failing = {"Ed": "it is too long: 9", "Flo": [], "Gus": [CORPUS["sentence"][6]]}
    return failing.get(name, [f"All of it was [[given]] right [[up]] by {name}."])


def run(model, store, corpus=CORPUS, generator=None, **changes):
    services = replace(services_at(Endpoints(str(store))), generator=generator or Rewording(write))
    given = {"label": "sense", "models": (model,), "layers": (0, 2), "folds": 3, "resamples": 50}
    return STUDY.run_on(RewordSettings(corpus, **given | changes), services)


@pytest.fixture(scope="module")
def result(tiny_bert, tmp_path_factory):
    return run(tiny_bert, tmp_path_factory.mktemp("store"))


def test_each_target_has_a_row(result):
    table = result.tables["rewordings"]
    assert list(table.columns[:6]) == ["source", "text", "start", "end", "kept", "reason"]
    assert list(table["source"]) == [marked(text).text for text in CORPUS["sentence"][:11]]
    assert list(table["reason"][~table["kept"]]) == ["it is too long: 9", "unfinished", "too close"]
    kept = table[table["kept"]]
    assert {row.text[row.start : row.end] for row in kept.itertuples()} == {"given right up"}
    assert list(result.skipped["reason"]) == ["it has no sense"]
    assert list(result.tables["share_kept"]["n_kept"]) == [8, 4, 4]
    assert result.finding.startswith("A rewording was kept for 8 of 11 targets (73%).")


def test_the_distance_is_between_the_targets_in_their_contexts(result, tiny_bert):
    def vector(sentence):
        tokens, states = plain_states(tiny_bert, f"It was late. {sentence} So it goes.")
        return states[2, [tokens.index("given"), tokens.index("up")]].mean(axis=0)

    table = result.tables["rewordings"]
    scale = StandardScaler().fit([vector(text) for text in table["source"]]).transform
    before, after = scale([vector(table["source"][8]), vector(table["text"][8])])
    cosine = before @ after / np.linalg.norm(before) / np.linalg.norm(after)
    found = result.tables["distances"].query("example == 8 and layer == 2")["moved"].item()
    assert found == pytest.approx(1 - cosine, abs=1e-4)


@pytest.mark.usefixtures("undrawn")
def test_the_enlarged_corpus_reads_back(result, tmp_path):
    result.save(tmp_path)
    read, given = (polyseme.read_corpus(c) for c in (tmp_path / "tables/enlarged.csv", CORPUS))
    originals, added = read.examples[:12], read.examples[12:]
    assert [(e.text, e.spans) for e in originals] == [(e.text, e.spans) for e in given.examples]
    assert {(e.labels["origin"], e.labels["label_origin"]) for e in originals} == {
        ("original", "given")
    }
    kept = result.tables["rewordings"].query("kept")
    for example, row in zip(added, kept.itertuples(), strict=True):
        assert (example.text, example.surface) == (
            f"It was late. {row.text} So it goes.",
            "given up",
        )
        assert example.labels == originals[row.example].labels | {
            "origin": "model-written",
            "label_origin": "inherited",
            "written_by": RewordSettings.generator_model,
        }
    assert len({e.labels["family"] for e in read.examples}) == 12
    assert read.examples[0].labels["input_origin"] == "mine"


def test_rewordings_are_not_taken_for_originals(result, tiny_bert, tmp_path):
    with pytest.raises(InputError, match="row 12: this row is a rewording already"):
        run(tiny_bert, tmp_path, result.tables["enlarged"])


def test_the_report_of_a_saved_result(result, tmp_path):
    result.save(tmp_path / "first")
    with opened(polyseme.load_result(tmp_path / "first").save(tmp_path / "again")) as page:
        rows = page.locator("#browser tbody tr")
        assert rows.count() == 8
        assert page.locator("#browser mark").all_inner_texts() == ["given", "up"] * 16
        assert "by <b>Cy</b>." in page.locator("#browser tbody").inner_text()
        page.select_option("[name=order]", "moved")
        distances = result.tables["distances"].query("layer == 2")
        furthest = distances.loc[distances["moved"].idxmax()]
        assert NAMES[furthest["example"]] in rows.first.inner_text()
        assert f"{furthest['moved']:.2f}" in rows.first.inner_text()
        page.select_option("[name=outcome]", "too close")
        assert "Gus" in rows.inner_text()


def test_with_nothing_kept_the_result_says_why(tiny_bert, tmp_path):
    result = run(tiny_bert, tmp_path, min_distance=1)
    assert result.finding.endswith("nothing to compare. The commonest reason: too close.")
    assert "movement" not in result.tables
    assert "A sample to read" in result.save(tmp_path / "out").read_text("utf-8")


def test_a_row_that_one_model_cannot_align_is_kept_from_all(tiny_model, tmp_path):
    corpus = CORPUS.assign(sentence=["Tea [[\u200b]] cools.", *CORPUS["sentence"][1:]])
    models = (tiny_model("gpt2"), tiny_model("bert"))
    result = run("", tmp_path, corpus, models=models, layers=(1,))
    assert list(result.skipped["row"]) == [0, 11]
    assert list(result.tables["augmentation"]["n"]) == [10, 10]
    assert len(result.finding.splitlines()) == 3


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"label": "usage"}, InputError, "has no label column 'usage'"),
        ({"label": "origin"}, InputError, "a probe needs two classes"),
        ({"folds": 12}, InputError, "too few groups"),
        ({"layers": (9,)}, InputError, "has no layer 9"),
        ({"min_distance": 20}, InputError, "from 0 to 1"),
        ({"copy_penalties": (1, -1)}, InputError, "0 or more"),
        ({"reading": ReadOptions(strict=True)}, InputError, "row 11: it has no sense"),
        ({}, ModelError, "failed its check"),
    ],
)
def test_bad_input_fails_before_any_work(tiny_bert, tmp_path, changes, error, message):
    generator = Rewording(write, check={})
    with pytest.raises(error, match=message):
        run(tiny_bert, tmp_path, generator=generator, **changes)
    assert not generator.searched
    assert not list(tmp_path.rglob("*.h5"))
