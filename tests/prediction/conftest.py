import pytest

from polyseme.store import Store
from polyseme_embedder.engine import EmbedderEngine


@pytest.fixture
def engine():
    return EmbedderEngine(Store(), "cpu")


@pytest.fixture
def ask(engine):
    """The tables of a kind of request, for some examples."""

    def predict(kind, model, examples, **choices):
        return engine.predict(kind(model=model, corpus=engine.upload(examples), **choices)).tables

    return predict
