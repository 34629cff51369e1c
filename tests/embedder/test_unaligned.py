"""Targets for which the model has no token."""

import pandas as pd
import pytest

import polyseme
from polyseme.errors import InputError
from polyseme.store import Store

# BERT has no token for a zero-width space.
LOST, FOUND = "Bees [[\u200b]] hum.", "Bees [[hum]]."


@pytest.mark.parametrize(("texts", "strict"), [([LOST, LOST], False), ([FOUND, LOST], True)])
def test_a_corpus_that_is_refused_costs_no_pass_through_the_model(
    texts, strict, tiny_bert, tmp_path
):
    with pytest.raises(InputError, match="gives no token"):
        polyseme.embed(pd.DataFrame({"text": texts}), tiny_bert, strict=strict, store=tmp_path)
    assert Store(tmp_path).list_sets() == []


@pytest.mark.parametrize("texts", [[LOST, FOUND], [FOUND, LOST]])
def test_otherwise_they_are_skipped_wherever_they_stand(texts, tiny_bert):
    acts = polyseme.embed(pd.DataFrame({"text": texts}), tiny_bert)
    assert acts.rows["row"].tolist() == [texts.index(FOUND)]
    assert acts.skipped["row"].tolist() == [texts.index(LOST)]
