"""A filter keeps the rows that plain Python would, and nothing in it is run."""

import pandas as pd
import pytest

from polyseme import InputError
from polyseme.readers import ReadOptions, read_corpus
from polyseme.readers.condition_syntax import equals
from polyseme.readers.conditions import matching
from polyseme.readers.pairs import read_pairs
from polyseme.readers.saved import save_reading

ROWS = pd.DataFrame(
    {
        "Word class": ["Noun", "verb ", "noun", "it's", "", "proper noun"],
        "rating": ["9", "10", "3,5", "-2", "", "n/a"],
        "other": [9.0, 2.0, 4.0, None, 1.0, 1.0],
        "id": ["007", "7", "12345678901234567", "12345678901234568", "x", "y"],
    }
)


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ("word class = noun", [0, 2]),
        ("`Word class` == 'proper noun'", [5]),
        ('"word class" != noun', [1, 3, 4, 5]),
        ("word class = proper noun or word class = it's", [3, 5]),
        ("word class = ''", [4]),
        ("word class in (verb, 'it''s')", [1, 3]),
        ("word class not in [noun, verb]", [3, 4, 5]),
        ("rating > 9", [1]),
        ("rating<=3.5", [2, 3]),
        ("rating >= -2 and rating < 1e1", [0, 2, 3]),
        ("not rating > 9", [0, 2, 3]),
        ("rating > 9 or other = 1", [1, 4, 5]),
        ("rating = `other`", [0]),
        ("rating < `other`", [2]),
        ("id = 7", [0, 1]),
        ("id = '7'", [1]),
        ("id = 12345678901234568", [3]),
        ("id > 'w'", [4, 5]),
        ("id = x or id = y and rating = 9", [4]),
        ("(id = x OR id = 7) AND NOT rating = 9", [1, 4]),
    ],
)
def test_what_a_filter_keeps(where, rows):
    assert list(ROWS.index[matching(ROWS, where)]) == rows


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("", "the filter is empty"),
        ("rating >", "ends too soon"),
        ("rating > 1 && id = 7", "cannot be read from '&& id = 7' on"),
        ("1 < rating < 5", "cannot be read from '< 5' on"),
        ("ratng > 1", "no column 'ratng'. It has 'word class', 'rating'"),
        ("rating > high", "'high', which is no number"),
        ("rating != other", "'other' is no value of 'rating' but a column"),
        ("(" * 2000, "nested too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_a_slip_is_named(where, message):
    with pytest.raises(InputError, match=message):
        matching(ROWS, where)


def test_code_is_not_run(tmp_path):
    code = f"open({str(tmp_path / 'made')!r}, 'w')"
    for where in (code, f"id = {code}", f"id in ({code})", f"@{code} = 1"):
        with pytest.raises(InputError):
            matching(ROWS, where)
    assert not matching(ROWS, f'id = "{code}"').any()
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("value", ["it's", "a` or `b", "') or ('", "1.10", "a\\n\tb\nc", "NOT"])
def test_any_value_of_any_column_can_be_asked_for(value):
    rows = pd.DataFrame({value: [value, "1.1", ""]})
    assert list(matching(rows, equals(value, value))) == [True, False, False]


@pytest.fixture
def file(tmp_path):
    lines = [
        "text,kind,rating",
        "A [[bank]] here,item,1",
        "No target,filler,2",
        "The [[bank]] and the shore,item,high",
        "No target either,item,4",
        "A [[comma]], astray,item,5",
        "Its [[bank]],practice,6",
    ]
    (tmp_path / "items.csv").write_text("\n".join(lines))
    return tmp_path / "items.csv"


def test_rows_and_lines_are_the_files_and_only_wanted_rows_are_faults(file):
    corpus = read_corpus(file, ReadOptions(where="kind != filler"))
    assert [(e.row, e.line) for e in corpus.examples] == [(0, 2), (2, 4), (5, 7)]
    assert [each.line for each in corpus.skipped] == [5, 6]
    # The cells of line 6 have shifted, so nobody can tell whether it is wanted.
    assert [s.line for s in read_corpus(file, ReadOptions(where="kind = practice")).skipped] == [6]


def test_strict_asks_only_about_the_rows_that_are_kept():
    rows = pd.DataFrame({"text": ["A [[bank]]", "No target"], "kind": ["item", "filler"]})
    assert len(read_corpus(rows, ReadOptions(strict=True, where="kind = item")).examples) == 1
    with pytest.raises(InputError, match="row 1"):
        read_corpus(rows, ReadOptions(strict=True, where="kind != other"))


def test_several_filters_all_hold_and_one_can_choose_among_a_rows_targets(file):
    corpus = read_corpus(file, ReadOptions(all_words=True, where=("surface = bank", "line > 2")))
    assert [(e.line, e.surface) for e in corpus.examples] == [(4, "bank"), (7, "bank")]


def test_a_filter_that_keeps_nothing_shows_what_is_there(file):
    with pytest.raises(InputError, match="keeps no usable row: 'kind' holds 'item', 'practice'"):
        read_corpus(file, ReadOptions(where="kind = itme"))


def test_doubtful_filters_are_warned_of(file):
    said = " ".join(read_corpus(file, ReadOptions(where="kind != itme and rating < 9")).warnings)
    assert "no row has 'itme' in 'kind'" in said
    assert "no number in 'rating': 'high'" in said


def test_exact_labels_keep_case_apart():
    rows = pd.DataFrame({"text": ["[[a]]", "[[b]]"], "pos": ["N", "n"]})
    for exact, count in ((False, 2), (True, 1)):
        options = ReadOptions(where="pos = N", exact_labels=exact)
        assert len(read_corpus(rows, options).examples) == count


def test_a_filter_is_not_saved_with_the_reading(file):
    save_reading(file, ReadOptions(repeated="first", where="kind = practice", by="kind"))
    assert len(read_corpus(file).examples) == 3


def test_a_pair_stays_whole():
    rows = pd.DataFrame(
        {
            "sentence1": ["[[a]] x", "[[b]] x", "[[c]] x"],
            "sentence2": ["[[a]] y", "[[b]] y", "[[c]] y"],
            "sense1": ["p", "p", "q"],
            "sense2": ["q", "p", "q"],
        }
    )
    corpus = read_corpus(rows, ReadOptions(where="sense = p"))
    assert [(e.row, e.labels["side"]) for e in corpus.examples] == [(1, "1"), (1, "2")]
    assert "row 0: the filter is true of one side only" in corpus.warnings[-1]
    alike = ReadOptions(where="sense1 = `sense2`")
    assert [e.row for e in read_corpus(rows, alike).examples] == [1, 1, 2, 2]
    assert [pair.row for pair in read_pairs(rows, alike).pairs] == [1, 2]


def test_a_comma_that_may_set_off_thousands_is_refused_where_it_decides():
    counts = pd.DataFrame({"count": ["450", "1,350", "12,000"], "other": ["2", "2", "2"]})
    for where in ("count > 1000", "count = 12", "other < `count`"):
        with pytest.raises(InputError, match=r"'1.*,.*0' may have a decimal mark or a separator"):
            matching(counts, where)
    assert list(matching(counts, "count != 450")) == [False, True, True]
    assert list(matching(counts, "count = '1,350'")) == [False, True, False]
    decimals = pd.DataFrame({"time": ["0,45", "1,350", "12,000"]})
    assert list(matching(decimals, "time > 2")) == [False, False, True]


def test_a_quoted_number_is_said_to_order_by_characters(caplog):
    matching(ROWS, "id > 'w'")
    assert not caplog.text
    matching(ROWS, "rating > '3,5'")
    assert "'3,5' is in quotes, so 'rating' is ordered by its characters" in caplog.text
