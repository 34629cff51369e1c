import pandas as pd
import pytest

import polyseme
from polyseme.errors import InputError
from polyseme.readers import ReadOptions, read_corpus
from polyseme.readers.pairs import read_pairs
from tests.support.corpora import USE_PAIRS, WIC, write

ONE, TWO = "A seal broke the seal.", "Le phoque dort."


def pairs(*rows, **options):
    return read_corpus(pd.DataFrame(rows), ReadOptions(**options))


def test_each_side_has_its_own_labels_and_the_pair_s(tmp_path):
    corpus = read_corpus(write(tmp_path, USE_PAIRS) / "pairs.csv")
    assert [(e.row, e.line, e.surface, e.extent.start) for e in corpus.examples] == [
        (0, 2, "seal", 2),
        (0, 2, "seal", 15),
        (1, 3, "fan", 4),
        (1, 3, "fan", 4),
    ]
    assert corpus.examples[3].labels == {
        **{"word": "fan", "rating": "1.5", "pair": "1", "side": "2"},
        **{"sense": "person", "sense1": "device", "sense2": "person"},
    }


@pytest.mark.parametrize(
    ("row", "options"),
    [
        ({"start1": 17, "end1": 21, "start2": 3, "end2": 9}, {}),
        ({"ranges1": "17-21", "ranges2": "3:9"}, {}),
        ({"word_index1": 4, "word_index2": 1}, {}),
        ({"Target 1": "seal", "Target 2": "phoque"}, {"repeated": "last"}),
        ({"word_1": "seal", "word_2": "phoque", "occurrence_1": 2, "occurrence_2": 1}, {}),
        ({"mot1": "seal", "mot2": "phoque"}, {"repeated": "last", "target_column": "mot"}),
        ({"sentence1": "A seal broke the [[seal]].", "sentence2": "Le [[phoque]] dort."}, {}),
    ],
)
def test_every_way_to_name_a_target_serves_for_a_side(row, options):
    corpus = pairs({"sentence1": ONE, "sentence2": TWO} | row, **options)
    assert [(e.text, *e.spans) for e in corpus.examples] == [(ONE, (17, 21)), (TWO, (3, 9))]


@pytest.mark.parametrize(
    ("second", "options", "reason"),
    [
        ("An otter.", {}, "satz2: 'seal' is not in the sentence"),
        ("", {}, "satz2: the column 'satz' is empty"),
        (ONE, {"repeated": "all"}, "satz2: it has 2 targets"),
    ],
)
def test_a_pair_with_one_unusable_side_is_skipped_whole(second, options, reason):
    good = {"word": "seal", "satz1": "A seal.", "satz2": "The seal."}
    corpus = pairs(good, good | {"satz2": second}, good, text_column="satz", **options)
    assert [each.labels["pair"] for each in corpus.examples] == list("0022")
    assert [(each.row, each.text) for each in corpus.skipped if reason in each.reason] == [
        (1, second)
    ]


def test_a_doubt_names_the_pair_s_own_row_and_side():
    good = {"word": "seal", "sentence1": "A seal.", "sentence2": "The seal."}
    corpus = pairs(good, good, good | {"sentence2": "A seal [[swam]]."})
    assert list(corpus.doubts) == [2]
    assert corpus.doubts[2][0].startswith("sentence2: the marks were used")
    assert ", row 2: the marks were used" in corpus.warnings[0]


def test_the_user_s_own_pair_and_side_are_kept():
    row = {"text1": "[[a]]", "text2": "[[b]]", "pair": "x", "side": "left"}
    labels = pairs(row).examples[1].labels
    assert labels == {"input_pair": "x", "input_side": "left", "pair": "0", "side": "2"}


def test_a_text_column_makes_it_an_ordinary_table():
    row = {"sentence1": "[[a]]", "sentence2": "[[b]]"}
    for corpus in pairs(row, text_column="sentence2"), pairs(row | {"text": "[[b]]"}):
        assert [each.surface for each in corpus.examples] == ["b"]
        assert not corpus.paired


def test_check_and_embed_keep_pairs_whole(tiny_bert):
    one, two, tokenless = "A [[seal]] swam.", "The [[seal]] broke.", "Tea [[\u200b]] cools."
    rows = [(one, two), (one, tokenless), (one, "No [[seal]]."), (two, one)]
    frame = pd.DataFrame(rows, columns=["sentence1", "sentence2"])
    checked, embedded = polyseme.check(frame, tiny_bert), polyseme.embed(frame, tiny_bert)
    for result in checked, embedded:
        assert list(result.rows["pair"] + result.rows["side"]) == [
            "01",
            "02",
            "21",
            "22",
            "31",
            "32",
        ]
        assert list(result.skipped["row"]) == [1]
        assert result.skipped["reason"][0].startswith("side 2: ")
    assert checked.duplicates[["row", "first_row"]].to_numpy().tolist() == [[3, 0]]


def test_check_names_the_files_of_a_folder_and_writes_its_pairs_back(tmp_path, tiny_bert):
    write(tmp_path / "wic", {**WIC, "train.data.txt": WIC["test/test.data.txt"]})
    checked = polyseme.check(tmp_path / "wic", tiny_bert, marked=tmp_path / "marked.csv")
    assert "train.data.txt, line 1 repeats test/test.data.txt, line 1" in repr(checked)
    again = polyseme.check(tmp_path / "marked.csv", tiny_bert)
    columns = ["text", "spans", "pair", "side", "label", "split"]
    assert again.rows[columns].equals(checked.rows[columns])


@pytest.mark.parametrize(
    ("cell", "label"),
    [("1E+00", True), ("1,00E+00", True), ("0.00", False), ("-1.0", None), ("T", True)],
)
def test_a_judged_pair_s_label_as_a_spreadsheet_saves_it(cell, label):
    rows = [("a", "b", cell), ("a", "b", "2E+00"), ("a", "b", "nan")]
    read = read_pairs(pd.DataFrame(rows, columns=["sentence1", "sentence2", "label"]))
    assert [pair.label for pair in read.pairs] == [label]
    assert len(read.skipped) == 2


@pytest.mark.parametrize("name", ["items.xlsx", "items.csv", "dev"])
def test_senses_names_the_command_for_other_corpora(tmp_path, name):
    frame = pd.DataFrame({"text": ["A [[seal]]."], "sense": ["animal"]})
    frame.to_excel(write(tmp_path, WIC) / "items.xlsx")
    frame.to_csv(tmp_path / "items.csv")
    with pytest.raises(InputError, match=f"`senses` reads SemCor.* meanings .*{name} --sense"):
        polyseme.senses(tmp_path / name)
