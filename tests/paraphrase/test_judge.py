"""The judge study."""

import math

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import polyseme
from polyseme.cli.main import main
from polyseme.errors import InputError
from polyseme.readers.pairs import read_pairs
from polyseme_flows.judge import STUDY, JudgeSettings
from tests.paraphrase.scripted import Scripted


def test_accuracy_auc_and_share_of_yes(tmp_path):
    scores = {"a": 2.0, "b": -1.0, "c": 1.0, "d": -2.0, "e": -3.0, "f": 5.0, "g": math.nan}
    pairs = pd.DataFrame(
        {"sentence1": "x", "sentence2": list(scores), "label": [1, 1, 0, 0, 0, None, 1]}
    )
    result = STUDY.run_on(JudgeSettings(pairs, fact_check=False), Scripted(scores=scores).services)
    table, row = result.tables["judgements"], result.tables["summary"].iloc[0]
    assert list(table.columns[:4]) == ["sentence1", "sentence2", "score", "is_paraphrase"]
    assert list(table["is_paraphrase"]) == [True, False, True, False, False, True]
    assert (row["n"], row["n_labelled"], row["share_yes"], row["accuracy"]) == (6, 5, 0.5, 0.6)
    assert (row["auc"], row["passed_check"]) == (pytest.approx(5 / 6), True)
    assert (list(result.skipped["row"]), result.warnings) == ([6], [])
    assert "Where the judge and the labels disagree" in result.save(tmp_path).read_text()


def test_an_auc_stands_beside_its_baselines_and_one_shared_sentence_gives_no_interval():
    seconds = ["bees hum loudly", "bees hum a lot today", "loudly hum bees", "cats nap"]
    pairs = pd.DataFrame({"sentence1": "Bees hum loudly.", "sentence2": seconds})
    scores = dict(zip(seconds, (2.0, 1.0, -1.0, -2.0), strict=True))
    settings = JudgeSettings(pairs.assign(label=[1, 1, 0, 0]))
    result = STUDY.run_on(settings, Scripted(scores=scores).services)
    row = result.tables["summary"].iloc[0]
    assert row["word_overlap_auc"] == roc_auc_score([1, 1, 0, 0], [1, 2 / 6, 1, 0])
    assert (row["auc"], row["edit_distance_auc"], row["n_groups"]) == (1, 1, 1)
    assert row.filter(regex="_(low|high)$").isna().all()
    assert (
        "too few independent pairs of each label for an interval; 1.00 for edit" in result.finding
    )


@pytest.mark.slow
def test_judges_side_by_side_without_labels_and_a_failed_check(tiny, tmp_path, capsys):
    (tmp_path / "pairs.tsv").write_text('a\tb\nHe said "stop".\tHe said so.\nBees hum.\t\n')
    models = [f"--model={tiny[name]}" for name in ("nli", "chat")]
    command = ["judge", str(tmp_path / "pairs.tsv"), "--columns=a,b", *models]
    assert main([*command, "--out", str(tmp_path / "out")]) == 0
    assert capsys.readouterr().err.count("failed its check") == 2
    result = polyseme.load_result(tmp_path / "out")
    assert list(result.tables["judgements"]["sentence1"]) == ['He said "stop".'] * 2
    assert list(result.tables["summary"]["method"]) == ["entailment", "ParaPLUIE"]
    assert result.tables["summary"]["auc"].isna().all()
    assert main([*command, "--strict", "--out", str(tmp_path / "out")]) == 2
    assert "line 3: the column 'b' is empty" in capsys.readouterr().err


def test_labels_as_people_write_them(tmp_path):
    cells = ["1", "Yes", "TRUE", "0", " no", "not_paraphrase", "", "-1", "3.5"]
    lines = ["Sentence1;Sentence2;Label", *(f"a;b;{cell}" for cell in cells)]
    (tmp_path / "pairs.csv").write_text("\n".join(lines))
    read = read_pairs(tmp_path / "pairs.csv")
    assert [pair.label for pair in read.pairs] == [True] * 3 + [False] * 3 + [None] * 2
    assert (read.skipped[0].line, read.skipped[0].reason[:18]) == (10, "its label is '3.5'")
    with pytest.raises(InputError, match="has no column 'gold'"):
        read_pairs(tmp_path / "pairs.csv", label="gold")


def test_paws_is_read_whole(shared_data):
    read = read_pairs(shared_data / "paraphrase" / "paws_pairs.tsv")
    assert (len(read.pairs), read.skipped) == (500, [])
    assert [pair.label for pair in read.pairs[:2]] == [False, True]
