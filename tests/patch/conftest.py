import functools

import pandas as pd
import pytest

import polyseme
from tests.patch import naive

_PAIRS = [
    ("The [[key]] near the door ___ old.", "The [[keys]] near the door ___ old.", "is", "are"),
    # Other lengths, and targets of unequal numbers of tokens, each way round.
    ("A [[dog]] by it ___ here.", "Today all the [[axolotls]] out there ___ gone.", "was", "were"),
    ("The [[pheasants]] we saw ___ off.", "That [[cat]] ___ off.", "run", "runs"),
    # Targets of several tokens, one in two parts, and answers of several, alike at first or not.
    ("The [[old man]] there ___ now.", "The [[young men]] there ___ now.", "yodels", "yodel"),
    (
        "She [[gave]] it [[up]] and ___ off.",
        "He [[took]] it [[in]] to ___ off.",
        "went",
        "skedaddle",
    ),
    ("My [[son]] often ___ .", "My [[sons]] often ___ .", "knits socks", "bake bread"),
]


@pytest.fixture(scope="session")
def pairs():
    return pd.DataFrame(_PAIRS, columns=["base", "source", "base_answer", "source_answer"])


@pytest.fixture(scope="session")
def speaker(tmp_path_factory):
    """The folder of a family's tiny model with its head."""
    return functools.cache(lambda family: naive.save(tmp_path_factory.mktemp(family), family))


@pytest.fixture(scope="session")
def patch_store(tmp_path_factory):
    return tmp_path_factory.mktemp("store")


@pytest.fixture(scope="session")
def run(pairs, speaker, patch_store):
    def run(table=pairs, family="gpt2", **options):
        return polyseme.patch(table, speaker(family), **{"store": patch_store} | options)

    return run
