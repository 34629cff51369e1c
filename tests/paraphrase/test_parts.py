"""A part of the sentences, and the user's own columns beside the paraphrases."""

import pandas as pd
import pytest

from polyseme.readers import ReadOptions
from tests.paraphrase.scripted import Scripted

TABLE = pd.DataFrame(
    {
        "text": ["The old oak fell.", "Our old barn leaks.", "An old dog barks.", "Old bees hum."],
        "genre": ["news", "chat", "news", "chat"],
        "reason": list("abcd"),
    }
)
AGEING = Scripted(lambda sentence, *_: [sentence.replace("old", "aged")])


@pytest.fixture
def file(tmp_path):
    TABLE.to_csv(tmp_path / "table.csv", index=False)
    return tmp_path / "table.csv"


def test_a_filter_keeps_rows_under_their_own_numbers_and_columns(file):
    table = AGEING.run(file, reading=ReadOptions(where=("genre = chat",))).tables["paraphrases"]
    assert table[["row", "genre", "input_reason"]].to_numpy().tolist() == [
        [1, "chat", "b"],
        [3, "chat", "d"],
    ]
    assert "text" not in table


def test_a_file_without_columns_beside_one_that_has_some(file, tmp_path):
    (tmp_path / "lines.txt").write_text("My old car stalls.\n")
    table = AGEING.run(tmp_path / "lines.txt", file).tables["paraphrases"]
    assert list(table["genre"].fillna("")) == ["", *TABLE["genre"]]


@pytest.mark.usefixtures("undrawn")
def test_each_value_of_a_column_has_its_rates_and_one_review_table(file, tmp_path):
    doubting = Scripted(AGEING._write, {"The aged oak fell.": 0.1})
    result = doubting.run(file, reading=ReadOptions(by="genre"))
    rates = result.tables["configurations"].set_index("genre")["copy_rate"]
    assert dict(rates) == {"news": 0, "chat": 0.5}
    result.save(tmp_path / "out")
    review = result.tables["review"].assign(decision="keep")
    again = doubting.run(file, reading=ReadOptions(by="genre"), review=review)
    assert "The aged oak fell." in list(again.tables["paraphrases"]["paraphrase"])
