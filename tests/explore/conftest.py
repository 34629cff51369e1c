import pandas as pd
import pytest

import polyseme

SEALS = [
    ("The [[seal]] swam under the ice.", "animal"),
    ("A grey [[seal]] lay on the rocks.", "animal"),
    ("We fed the [[seal]] some herring.", "animal"),
    ("The king set his [[seal]] on the letter.", "stamp"),
    ("A wax [[seal]] closed the envelope.", "stamp"),
    ("Break the [[seal]] before you read it.", "stamp"),
    ("He [[spilled]] all the [[beans]] 😀 again.", ""),
    ("😀 Both [[seals]] dived at once.", "animal"),
]


@pytest.fixture
def seals(tmp_path):
    path = tmp_path / "seals.csv"
    pd.DataFrame(SEALS, columns=["sentence", "sense"]).to_csv(path, index=False)
    return path


@pytest.fixture
def seal_set(seals, tiny_bert, private_store):
    return polyseme.embed(seals, tiny_bert, store=private_store, device="cpu")
