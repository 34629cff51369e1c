"""Tables that are damaged, ambiguous or too large are refused, or their rows are listed."""

import gzip
import json
import zipfile

import pandas as pd
import pytest

from polyseme.errors import InputError
from polyseme.readers import ReadOptions, limits, read_corpus
from polyseme.readers.tables import read_table


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "is empty"),
        ("a.jsonl", "\n", "is empty"),
        ("a.csv", "text,usage\n", "has no rows"),
        ("a.csv", "Satz;Wort\na;b\n", "Its columns are 'satz', 'wort'.*--text-column"),
        ("a.csv", "text,Text\n[[a]],[[b]]\n", "two columns named 'text'"),
        ("a.csv", "text\nplain\n", "line 2: no target.*--all-words. No row can be used"),
        ("a.csv", b"text\n[[a]] \x81\xff", "not text in UTF-8, UTF-16 or Windows-1252"),
        ("a.csv", "text\n[[a]]".encode("utf-16-le"), "line 1: a NUL.*--encoding utf-16-le"),
        ("a.csv.gz", "text\n[[a]]", "cannot read.*Not a gzipped file"),
        ("a.csv.gz", gzip.compress(b"text\n[[a]]", mtime=0)[:-9], "cannot read.*ended before"),
        ("a.json", '[\n{"text": "a"},\n]', "line [23]: not valid JSON"),
        ("a.json", '{"text": {"0": "a"}}', "neither a list of objects nor AStitch"),
        ("a.xlsx", "text\n[[a]]", "not an xlsx workbook"),
        ("a.parquet", "text\n[[a]]", "not a Parquet file"),
        ("a.ods", "", "Save the table as xlsx or CSV"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(save, name, content, cause):
    path = save(name, content)
    with pytest.raises(InputError, match=cause) as refusal:
        read_corpus(path)
    assert str(path) in str(refusal.value)


def test_a_missing_file_and_a_wrong_argument_are_input_errors(tmp_path, save):
    with pytest.raises(InputError, match=r"cannot read .*absent.csv: No such file"):
        read_corpus(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="a DataFrame or a list of sentences, not set"):
        read_corpus({"A [[seal]]."})
    with pytest.raises(InputError, match="unknown encoding 'utf-9'"):
        read_corpus(save("a.csv", "text\n[[a]]"), ReadOptions(encoding="utf-9"))


def test_malformed_csv_rows_are_listed_and_the_others_keep_their_place(save):
    lines = [
        "text,usage",
        "[[a]],x",
        "Well, [[b]],x",
        '"Stop," [[c]] said,x',
        "text,usage",
        '"[[d]],x',
        "[[e]],x",
        '"[[f]]",x',
        "[[g]]",
    ]
    corpus = read_corpus(save("a.csv", "\n".join(lines)))
    assert [(each.line, each.labels["usage"]) for each in corpus.examples] == [(2, "x"), (9, "")]
    assert corpus.table["text"].iloc[corpus.examples[1].row] == "[[g]]"
    reasons = {each.line: each.reason for each in corpus.skipped}
    assert list(reasons) == [3, 4, 5, 6, 7, 8]
    assert "3 cells, but the table has 2 columns" in reasons[3]
    assert "quoted cell does not end" in reasons[4]
    assert "repeats the header" in reasons[5]
    assert "opens on line 6" in reasons[7]
    assert "line 9: fewer cells than the header" in corpus.warnings[0]


def test_malformed_json_lines_are_listed(save):
    lines = ["{", '{"text": "[[a]]"}', "[1]", '{"text": "[[\\ud83d]]"}', '{"text": "", "Text": ""}']
    path = save("a.jsonl", "\n".join(lines))
    reasons = {each.line: each.reason for each in read_corpus(path).skipped}
    assert list(reasons) == [1, 3, 4, 5]
    assert "not valid JSON at column 2" in reasons[1]
    assert "not a JSON object" in reasons[3]
    assert "surrogate" in reasons[4]
    assert "two of its keys" in reasons[5]
    with pytest.raises(InputError, match=r"line 1: not valid JSON.*4 rows cannot be used"):
        read_table(path, ReadOptions(strict=True))


@pytest.mark.parametrize(
    ("rows", "texts"),
    [
        (['"Go."\tx', "Stay.\tx"], ['"Go."', "Stay."]),
        (['"Go, now."\tx', "Stay, now.\tx"], ['"Go, now."', "Stay, now."]),
        (['"Go, now."\tx', 'He said "no"\tx'], ['"Go, now."', 'He said "no"']),
        (['"Go\tx', 'now."\tx'], ['"Go', 'now."']),
        (['"Go\tnow."', "Stay.\tx"], ['"Go', "Stay."]),
        (['"Go, now."\tx', "Stay.\tx"], ["Go, now.", "Stay."]),
        (['"""Go."""\tx', "Stay.\tx"], ['"Go."', "Stay."]),
        (['"Go\nnow."\tx', '"a\tb"\tx', "Stay.\tx"], ["Go\nnow.", "a\tb", "Stay."]),
    ],
)
def test_quotes_in_tsv_are_speech_unless_a_writer_put_them(save, rows, texts):
    assert read_table(save("a.tsv", "\n".join(["text\tnote", *rows]))).column("text") == texts


def test_a_table_of_one_column_keeps_its_commas(save):
    table = read_table(save("a.csv", 'text\nWell, no; yes\n"Oh, ""no"""\n'))
    assert table.column("text") == ["Well, no; yes", 'Oh, "no"']


@pytest.mark.parametrize(
    "content", ['"text"\t"n"\n"1"\t"a"\t5\n"2"\t"b"\t6\n', ",text,n\n1,a,5\n2,b,6\n"]
)
def test_row_numbers_from_r_and_pandas_do_not_shift_the_columns(save, content):
    table = read_table(save("a.csv", content))
    assert table.columns == {"column_1": ["1", "2"], "text": ["a", "b"], "n": ["5", "6"]}


@pytest.mark.parametrize("expected", [(), ("Sentence1", "Sentence2")])
def test_a_table_needs_no_text_column(save, expected):
    path = save("pairs.csv", "My pairs\nSentence1;Sentence2\nOh, no, no;No\nAh, yes, yes;Yes\n")
    table = read_table(path, expected=expected)
    assert table.frame.to_dict("list") == {
        "sentence1": ["Oh, no, no", "Ah, yes, yes"],
        "sentence2": ["No", "Yes"],
    }
    assert list(table.lines) == [3, 4]
    with pytest.raises(InputError, match=r"no column 'label'. Its columns are 'sentence1'"):
        table.column("label")


def test_a_row_that_holds_a_headers_word_is_not_taken_for_the_header(save):
    table = read_table(save("a.csv", "sentence,word,pos\nThey text us.,text,verb\n"))
    assert table.column("word") == ["text"]


def test_a_row_as_long_as_the_limit_is_read_and_a_longer_one_refused(save):
    longest = "[[a]]" + " b" * ((limits.ROW_CHARACTERS - 5) // 2)
    assert read_corpus(save("a.csv", f"text\n{longest}\n")).examples[0].surface == "a"
    for source in (
        save("a.csv", f"text\n{longest}!!\n"),
        save("b.csv", f'text,n\n"{longest[:600_000]}\n{longest[:600_000]}",1\n'),
        pd.DataFrame({"text": [longest + "!!"]}),
    ):
        with pytest.raises(InputError, match=r"(line 2|row 0): more than 1,000,000 characters"):
            read_corpus(source)


@pytest.mark.parametrize("depth", [limits.NESTING, 100_000])
def test_deep_nesting_is_refused(save, depth):
    path = save("a.jsonl", '{"text": "[[a]]"}\n{"x": ' + "[" * depth + "]" * depth + "}")
    with pytest.raises(InputError, match="line 2: more than 50 levels of nesting"):
        read_corpus(path)


@pytest.mark.parametrize(
    ("limit", "unit"), [("ROWS", "rows"), ("COLUMNS", "columns"), ("CELLS", "cells")]
)
def test_too_large_a_table_is_refused(save, monkeypatch, limit, unit):
    rows = [json.dumps({"text": "[[a]]", f"key {number}": 1}) for number in range(30)]
    monkeypatch.setattr(limits, limit, 20)
    with pytest.raises(InputError, match=f"more than 20 {unit}, which is the limit"):
        read_corpus(save("a.jsonl", "\n".join(rows)))


@pytest.mark.parametrize("name", ["a.csv.gz", "a.parquet", "a.xlsx"])
def test_a_small_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch, name):
    frame, path = pd.DataFrame({"text": ["[[a]]" + " b" * 5000] * 100}), tmp_path / name
    {"gz": frame.to_csv, "parquet": frame.to_parquet, "xlsx": frame.to_excel}[path.suffix[1:]](path)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 200_000)
    assert path.stat().st_size < 20_000
    with pytest.raises(InputError, match="more than 200,000 bytes unpacked"):
        read_corpus(path)


def test_a_zip_that_is_no_workbook_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("notes.txt", "hello")
    with pytest.raises(InputError, match="not an xlsx workbook"):
        read_corpus(tmp_path / "a.xlsx")


def test_a_stray_comma_is_noticed_when_the_last_column_is_empty(save):
    rows = "text,usage,note\nA [[seal]] slept, snoring,animal,\nA [[seal]].,animal,\n"
    corpus = read_corpus(save("a.csv", rows))
    assert [(row.line, "4 cells" in row.reason) for row in corpus.skipped] == [(2, True)]


def test_a_trailing_comma_does_not_make_ids_into_row_names(save):
    corpus = read_corpus(save("a.csv", "id,text,usage\n1,A [[seal]].,a,\n2,[[Seal]] it.,b,\n"))
    assert [(e.surface, e.labels["usage"]) for e in corpus.examples] == [
        ("seal", "a"),
        ("Seal", "b"),
    ]


def test_offsets_tell_whether_a_tsv_file_quotes_its_cells(save):
    for start in (8, 9):
        rows = (
            f'text\tstart\tend\n"I saw a seal, a big one."\t{start}\t{start + 4}\nA seal.\t2\t6\n'
        )
        assert [e.surface for e in read_corpus(save("a.tsv", rows)).examples] == ["seal", "seal"]


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (
            'usage,text\na,"Stop the [[seal]]\nb,A seal\na,He said so"\n',
            "line 2: a quoted cell runs",
        ),
        ("before,sentence\nNA,The [[seal]] swam.\n", "line 2: 'before' is NA"),
    ],
)
def test_a_doubtful_reading_is_warned_of(save, content, warning):
    assert warning in read_corpus(save("a.csv", content)).warnings[0]


def test_a_formula_without_a_saved_value_is_warned_of(tmp_path):
    pd.DataFrame({"text": ["A [[seal]]."], "n": ["=1+1"]}).to_excel(
        tmp_path / "a.xlsx", index=False
    )
    assert "formula in B2" in read_corpus(tmp_path / "a.xlsx").warnings[0]


def test_part_of_a_number_is_no_word():
    corpus = read_corpus(pd.DataFrame({"text": ["Pay 3.50 or 50."], "target": ["50"]}))
    assert corpus.examples[0].extent.start == 12
