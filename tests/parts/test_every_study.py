"""Every installed study takes --where and --by, and gives what a file of those rows alone would."""

import shutil
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest

import polyseme
from polyseme_flows.parts.stacking import part_of
from polyseme_flows.study import STUDIES, find_study

PROJECT = Path(__file__).parents[1] / "formats" / "v1" / "project"
ENCODER, JUDGE, WRITER = "models/encoder", "models/judge", "models/writer"
_WRITING = {"judge_model": JUDGE, "trust_judge": True, "max_new_tokens": 20}
_LAST = {"model": ENCODER, "layers": [2]}
_SEMCOR = {"wordnet": "wordnet", "tasks": "supersense", "l2": 0.1, "resamples": 20, **_LAST}


def _items():
    """Two copies of the sample, as if of two genres, with one word of difference."""
    items = pd.read_csv(PROJECT / "items.csv").rename(columns={"usage": "use"})
    other = items.assign(sentence="Then " + items["sentence"])
    return pd.concat([items, other]).sort_index(kind="stable", ignore_index=True)


def _pairs():
    items = _items()
    marked = [
        s.replace(e, f"[[{e}]]") for s, e in zip(items.sentence, items.expression, strict=True)
    ]
    rows = pd.DataFrame({"sentence1": marked, "sentence2": marked[2:] + marked[:2]})
    return rows.assign(label=[0, 0, 1, 1] * 8, expression=items.expression)


def _cloze():
    rows = _pairs().rename(columns={"sentence1": "base", "sentence2": "source"})
    return rows.assign(base_answer="is", source_answer="are")


def _aspect(rows, **options):
    return polyseme.aspect("train.csv", "val.csv", rows, **_LAST, **options)


#: Each study's rows, its options, and the table that has a row for each of them.
RUNS = {
    "aspect": (lambda: pd.read_csv(PROJECT / "train.csv"), _aspect, "predictions"),
    "change": (_items, {"period": "use", "word": "expression", **_LAST}, "uses"),
    "compare": (_items, {"model": [ENCODER, JUDGE], "layers": [1], "top": 2}, "targets"),
    "embed": (_items, _LAST, "rows"),
    "idioms": (_items, {"usage_column": "use", "resamples": 20, **_LAST}, "sentences"),
    "judge": (_pairs, {"model": JUDGE}, "judgements"),
    "meanings": (_items, {"sense": "use", "shuffles": 99, **_LAST}, "predictions"),
    "minimal-pairs": (_pairs, {"model": WRITER, "columns": ("sentence1", "sentence2")}, "pairs"),
    "paraphrase": (lambda: _items()[:4], {"model": WRITER, **_WRITING}, "paraphrases"),
    "patch": (_cloze, _LAST | {"model": WRITER, "layers": [1]}, "pairs"),
    "probe": (_items, {"label": "use", "folds": 2, "strengths": 1, **_LAST}, "predictions"),
    "relatedness": (_pairs, {"rating": "label", **_LAST}, "pairs"),
    "reword": (
        _items,
        {"label": "use", "folds": 2, "generator_model": WRITER, "num_beams": 3, "copy_penalty": 1}
        | _WRITING
        | _LAST,
        "rewordings",
    ),
    "substitutes": (_items, {"model": WRITER, "sense": "use", "top": 2, "shuffles": 99}, "uses"),
    "tag": (lambda: pd.DataFrame({"text": _semcor_sentences()}), {"tagger": "tagger"}, "tags"),
}


def _semcor_sentences():
    corpus = polyseme.readers.read_corpus("semcor")
    return list(dict.fromkeys(example.text for example in corpus.examples))[:6]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return shutil.copytree(PROJECT, tmp_path_factory.mktemp("parts") / "project")


@pytest.fixture
def in_project(project, undrawn):
    with chdir(project):
        yield


def _run(name, rows, **options):
    given = RUNS[name][1]
    if callable(given):
        return given(rows, **options)
    return find_study(name).function(rows, **given, **options)


@pytest.mark.parametrize("name", STUDIES)
def test_it_has_both_options_and_is_tested_here(name):
    keywords = find_study(name).function.__signature__.parameters
    assert {"where", "by"} <= set(keywords)
    # Surprisal compares its parts itself, within items: tests/surprisal.
    assert name in {*RUNS, "senses", "surprisal"}


@pytest.mark.slow
@pytest.mark.usefixtures("in_project")
@pytest.mark.parametrize("name", RUNS)
def test_a_part_is_studied_as_if_alone(name, tmp_path):
    if name == "tag":
        polyseme.senses("semcor", save_tagger="tagger", gloss_model=ENCODER, **_SEMCOR)
    study, rows = find_study(name), RUNS[name][0]()
    rows = rows.assign(
        genre=["news", "talk"] * (len(rows) // 2), model=rows.index.map("m{}".format)
    )
    rows = pd.concat([rows.head(1).assign(genre="practice"), rows], ignore_index=True)
    result = _run(name, rows, where="genre != practice", by="genre")
    alone = _run(name, rows[rows["genre"] == "talk"])

    assert list(result.tables["parts"]["part"]) == ["news", "talk"]
    assert set(result.tables["parts"]["reason"]) == {""}
    assert "|where:genre != practice|by:genre|" in result.signature
    own = result.tables[RUNS[name][2]]
    assert own["row"].is_monotonic_increasing
    assert list(own["input_model"]) == list(rows["model"][own["row"]])
    assert list(own["genre"]) == list(rows["genre"][own["row"]])
    assert len(result.tables["part_differences"]) or name == "embed"

    result.save(tmp_path)
    part = part_of(study, polyseme.load_result(tmp_path), "talk")
    assert part.finding == alone.finding
    for table in {*study.headline, *(m.table for m in study.parts.measures)} & set(alone.tables):
        pd.testing.assert_frame_equal(
            part.tables[table], alone.tables[table], atol=1e-4, check_dtype=False
        )


@pytest.mark.slow
@pytest.mark.usefixtures("in_project")
def test_semcor_in_parts(tmp_path):
    result = polyseme.senses("semcor", where="line > 3", by="lemma", **_SEMCOR)
    predictions = result.tables["predictions"]
    assert "|where:line > 3|by:lemma|" in result.signature
    assert set(predictions["lemma"]) <= set(result.tables["parts"]["part"])
    assert result.tables["part_differences"]["difference"].notna().any()
    result.save(tmp_path)
