import pytest

import polyseme
from tests.senses.lexicon import write_semcor, write_wordnet


@pytest.fixture(scope="session")
def trained(tmp_path_factory, tiny_bert):
    """The result of `senses`, and the tagger that it saved."""
    folder = tmp_path_factory.mktemp("tagger")
    result = polyseme.senses(
        write_semcor(folder / "semcor"),
        tiny_bert,
        wordnet=write_wordnet(folder / "wordnet"),
        gloss_model=tiny_bert,
        save_tagger=folder / "toy.tagger",
        tasks="supersense",
        l2=0.01,
        resamples=20,
        store=folder / "store",
    )
    return result, folder / "toy.tagger"


@pytest.fixture
def tagger(trained):
    return trained[1]
