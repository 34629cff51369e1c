"""An answer can be made to begin with given words."""

import pytest

from polyseme.errors import InputError
from polyseme.requests.generator import Decoding, ParaphraseRequest, Prompt

SHORT = (Decoding(max_new_tokens=24),)


@pytest.mark.slow
@pytest.mark.parametrize(("family", "continued"), [("llama", True), ("llama", False), ("t5", True)])
def test_each_paraphrase_begins_with_its_own_opening(engine, writer, family, continued):
    prompts = (Prompt(answer="2) {paraphrase}", continued=continued),)
    given = (writer(family), ("Bees hum.",) * 3, prompts, SHORT)
    found = engine.paraphrase(ParaphraseRequest(*given, openings=("At noon", "", "Zed")))
    free = engine.paraphrase(ParaphraseRequest(*given)).tables["candidates"]["output"][0]
    table = found.tables["candidates"]
    assert (table["text"][0][:7], table["output"][1], table["text"][2][:3]) == (
        "At noon",
        free,
        "Zed",
    )


def test_there_is_an_opening_for_each_sentence_or_none():
    with pytest.raises(InputError, match="1 openings for 2 sentences"):
        ParaphraseRequest("m", ("a", "b"), openings=("c",))
