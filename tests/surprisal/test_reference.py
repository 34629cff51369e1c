"""Real models, against published values and those of plain transformers."""

import numpy as np
import pandas as pd
import pytest

import polyseme


def test_gpt2_gives_the_sap_benchmarks_own_values(shared_data):
    """Its authors put a space before each sentence. benchmarks/surprisal.py has all the items."""
    words = pd.read_csv(shared_data / "garden_paths" / "items_ClassicGP.gpt2.csv")
    words = words.query("item <= 2 and word_pos == disambPosition_0idx")
    rows = pd.DataFrame({"text": " " + words["Sentence"], "word_index": words["word_pos"]})
    found = polyseme.surprisal(rows).tables["surprisal"]
    assert len(found) == 12
    np.testing.assert_allclose(found["bits"], words["sum_surprisal_base2"], atol=0.001)


@pytest.mark.slow
def test_bert_scores_a_word_with_its_later_tokens_masked():
    texts = [
        "The [[pheasant]] was delicious.",
        "The suspect showed the file [[deserved]] further investigation during the murder trial.",
    ]
    found = polyseme.surprisal(texts, "google-bert/bert-base-uncased").tables["surprisal"]
    np.testing.assert_allclose(found["bits"], [28.522, 19.848], atol=0.001)
