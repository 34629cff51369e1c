"""What must hold for any text, on seeded samples of Unicode."""

import csv
import unicodedata
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from polyseme.errors import InputError
from polyseme.files.formulas import guard, unguard
from polyseme.readers import ReadOptions, read_corpus
from polyseme.readers.marks import remove_marks
from polyseme.readers.matching import fold, occurrences
from polyseme.readers.tables import read_table
from polyseme.readers.words import is_whole, word_spans

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)

AWKWARD = "aAb nt'’\"\t\n,;=-1.[]ßİée\u0301\u0323\u200d\xa0\u2028猫がカกิ한😀"
ANY = st.characters(codec="utf-8", exclude_characters="\0\r")
texts = st.text(st.sampled_from(AWKWARD) | ANY, max_size=20)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@pytest.mark.slow
@seeded
@given(st.text("'=+-@\t\r1.e a") | st.text())
def test_the_guard_is_undone_exactly(text):
    assert unguard(guard(text)) == text
    if guard(text).startswith(tuple("=+-@\t\r")):
        assert float(text) <= 0


@pytest.mark.parametrize(
    ("text", "guarded"),
    [("=1+1", "'=1+1"), ("'=x", "''=x"), ("-1+1", "'-1+1"), ("-0.5", "-0.5"), ("'Tis", "'Tis")],
)
def test_only_formulas_are_guarded(text, guarded):
    assert guard(text) == guarded


@seeded
@given(
    st.lists(st.tuples(texts, texts), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read_back(folder, rows, delimiter, encoding, quoting):
    with (folder / "a.csv").open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=delimiter, quoting=quoting)
        writer.writerow(["text", "id", "note"])
        writer.writerows([guard(text), "x", guard(note)] for text, note in rows)
    table = read_table(folder / "a.csv", ReadOptions(strict=True))
    assert list(zip(table.column("text"), table.column("note"), strict=True)) == rows


@seeded
@given(texts, texts, texts)
def test_marks_give_back_what_they_enclose(left, target, right):
    assume(target.strip() and not {"[", "]"} & set(left + target + right))
    text, (span,) = remove_marks(f"{left}[[{target}]]{right}")
    assert text == left + target + right
    assert text[span.start : span.end] == target.strip()
    assert span.start == len(left) + len(target) - len(target.lstrip())


@seeded
@given(texts, st.sampled_from(["NFC", "NFD"]))
def test_each_word_is_found_where_it_stands_in_either_normal_form(text, form):
    for word in word_spans(text):
        assume(is_whole(text, word))
        target = unicodedata.normalize(form, text[word.start : word.end])
        found = occurrences(text, target)
        assert word in found
        assert all(fold(text[start:end]) == fold(target) for start, end in found)


@seeded
@given(st.lists(st.sampled_from(["a", "A", "ab", "ba", "é"]), max_size=8), st.integers(1, 2))
def test_occurrences_agree_with_a_naive_search(words, length):
    target = ["a", "ab"][:length]
    starts = [
        sum(len(word) + 1 for word in words[:at])
        for at in range(len(words))
        if [word.lower() for word in words[at : at + length]] == target
    ]
    assert [span.start for span in occurrences(" ".join(words), " ".join(target))] == starts


@seeded
@given(
    st.lists(st.tuples(texts, st.integers(0, 8), st.integers(0, 12), st.booleans()), max_size=4),
    st.booleans(),
)
@example([("bank_no", 0, 6, False), ("banks", 0, 4, False)], False)
@example([("bank_no", 0, 6, False), ("banks", 0, 4, False)], True)
def test_every_row_gives_its_target_or_a_reason(cases, exact):
    """Only a target that is not in its text as whole words may give another form of itself."""
    rows = [{"text": "a", "target": "a"}]
    for text, start, end, by_offsets in cases:
        offsets = {"start": start, "end": end} if by_offsets else {}
        rows.append({"text": text, "target": text[start:end], **offsets})
    corpus = read_corpus(pd.DataFrame(rows), ReadOptions(repeated="first", exact_targets=exact))
    assert sorted(each.row for each in [*corpus.examples, *corpus.skipped]) == [*range(len(rows))]
    for found in corpus.examples:
        row = rows[found.row]
        text, target = row["text"], row["target"].strip()
        if "[[" not in text and target and (exact or "start" in row or occurrences(text, target)):
            assert fold(found.surface) == fold(target)


PIECES = ["text", "target", "start", "end", "[[a]]", "a", "1", "1-2", "# text = a", "sep=;", "\\"]
PIECES += [*'\t\t\n\n\r,;" []{}:é', '{"text":', "\t_" * 8]


@settings(seeded, max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map(lambda parts: "".join(parts).encode())
    | st.binary(max_size=30),
    st.sampled_from(["csv", "tsv", "txt", "json", "jsonl", "conllu"]),
)
def test_any_file_is_read_or_refused_with_an_input_error(folder, content, suffix):
    (path := folder / f"any.{suffix}").write_bytes(content)
    with suppress(InputError):
        assert read_corpus(path, ReadOptions(all_words=len(content) % 2 == 0)).examples
