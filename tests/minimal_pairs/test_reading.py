"""Tables, BLiMP's files and folders of either."""

import json

import pandas as pd
import pytest

from polyseme.errors import InputError
from polyseme.readers import ReadOptions
from polyseme.readers.minimal_pairs import Columns, read_minimal_pairs


def read(source, columns=(), paradigm="", **options):
    found = read_minimal_pairs(source, Columns(columns, paradigm), ReadOptions(**options))
    return found.read, [(p.first, p.second, found.paradigms[p.row]) for p in found.read.pairs]


def blimp(file, uid, *pairs):
    file.parent.mkdir(parents=True, exist_ok=True)
    rows = (
        {"sentence_good": a, "sentence_bad": b, "UID": uid, "field": "syntax"} for a, b in pairs
    )
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


def test_blimps_file_brings_its_paradigm_unless_another_column_is_named(tmp_path):
    file = blimp(tmp_path / "x.jsonl", "island", ("He ran.", "He run."))
    assert read(file)[1] == [("He ran.", "He run.", "island")]
    assert read(file, paradigm="Field")[1] == [("He ran.", "He run.", "syntax")]


def test_what_would_only_make_one_sentence_unlikely_is_not_scored(tmp_path):
    file = tmp_path / "pairs.csv"
    file.write_text(
        "Good;Bad;label\nHe [[ran]]. ;* He [[run]].;x\n#1 is;#1 are;\nWho?;??Who who?;\n"
    )
    found, pairs = read(file)
    assert [pair[:2] for pair in pairs] == [
        ("He ran.", "He run."),
        ("#1 is", "#1 are"),
        ("Who?", "Who who?"),
    ]
    assert "line 2 and 1 more row: a mark such as *" in found.warnings[0]


def test_a_folders_files_are_paradigms_and_a_saved_result_is_no_part_of_it(tmp_path):
    (tmp_path / "number.csv").write_text("good,bad\nIt is.,It are.\nWe go.,\n")
    blimp(tmp_path / "other" / "y.jsonl", "island", ("He ran.", "He run."))
    (tmp_path / "ratings.csv").write_text("item,rating\n1,2\n")
    blimp(tmp_path / "out" / "tables" / "pairs.jsonl", "island", ("He ran.", "He run."))
    (tmp_path / "out" / "run.json").write_text("{}")

    found, pairs = read(tmp_path)
    assert pairs == [("It is.", "It are.", "number"), ("He ran.", "He run.", "island")]
    assert [(pair.row, pair.line) for pair in found.pairs] == [(0, 2), (2, 1)]
    assert list(found.table["file"]) == ["number.csv", "number.csv", "other/y.jsonl"]
    assert found.skipped[0][1:3] == (3, "the column 'bad' is empty (number.csv)")
    assert "ratings.csv needs the columns 'good' and 'bad'" in found.warnings[0]
    assert read(tmp_path, where="paradigm = island", strict=True)[1] == pairs[1:]
    with pytest.raises(InputError, match=r"line 3: the column 'bad' is empty \(number.csv\)"):
        read(tmp_path, strict=True)


def test_of_blimps_repository_only_the_data_is_read(tmp_path):
    blimp(tmp_path / "data" / "a.jsonl", "a", ("He ran.", "He run."))
    blimp(tmp_path / "raw_results" / "a_outputs.jsonl", "a", ("He ran.", "He run."))
    assert len(read(tmp_path)[1]) == 1


def test_paradigms_that_differ_in_case_are_one_and_an_empty_one_is_kept():
    table = pd.DataFrame({"a": "x", "b": "y", "Paradigm": ["case", "Case ", "case", None]})
    assert [pair[2] for pair in read(table, ("a", "b"))[1]] == ["case"] * 3 + ["(none)"]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("one,two\na,b\n", {}, "needs the columns 'good' and 'bad'.*--columns.*'one', 'two'"),
        ("good,bad\na,b\n", {"columns": ("good", "good")}, "two different columns"),
        ("good,bad\na,b\n", {"paradigm": "kind"}, "has no column 'kind'"),
        ("good,bad\na,*\n", {}, "line 2: the column 'bad' is empty. No row can be used"),
    ],
)
def test_refusals(text, options, cause, tmp_path):
    (tmp_path / "pairs.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "pairs.csv", **options)


def test_a_folder_without_pairs_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no file of pairs"):
        read(tmp_path)


def test_the_published_files(shared_data):
    found, pairs = read(shared_data / "blimp")
    assert list(pd.Series([pair[2] for pair in pairs]).value_counts()) == [1000] * 3
    assert not found.skipped
    assert not found.warnings
