"""A part's vectors are copied from the whole's, where the store has those."""

import numpy as np
import pandas as pd
import pytest

import polyseme
from polyseme.store import Store
from polyseme_embedder import sharding
from polyseme_embedder.network import Network
from polyseme_flows.serving import start_server

pytestmark = pytest.mark.slow

ROWS = pd.DataFrame(
    {"text": f"the [[bank]] {'was ' * (n % 7)}{n // 2}", "kind": "abc"[n % 3]} for n in range(40)
)


@pytest.fixture(autouse=True)
def several_shards(monkeypatch):
    monkeypatch.setattr(sharding, "_SHARD_TOKENS", (60, 60))


@pytest.mark.parametrize("remote", [False, True])
def test_no_model_runs_and_the_vectors_are_the_parts_own(tiny_bert, tmp_path, monkeypatch, remote):
    part = {"where": "kind != b and row > 3", "layers": [0, 2]}
    computed = polyseme.embed(ROWS, tiny_bert, store=tmp_path / "other", **part)
    polyseme.embed(ROWS, tiny_bert, store=tmp_path / "store")
    monkeypatch.setattr(Network, "run", lambda *_: pytest.fail("the model ran"))
    if remote:
        with start_server(["embedder"], Store(tmp_path / "store"), models={"m": tiny_bert}) as own:
            copied = polyseme.embed(ROWS, "m", embedder=own.address, **part)
            vectors = copied.layer(2)
    else:
        copied = polyseme.embed(ROWS, tiny_bert, store=tmp_path / "store", **part)
        vectors = copied.layer(2)
    assert copied.name == computed.name
    pd.testing.assert_frame_equal(copied.rows, computed.rows)
    np.testing.assert_allclose(vectors, computed.layer(2), atol=1e-5)
    assert Store(tmp_path / "store").set_folder(copied.name).info().shards > 2


def test_a_damaged_whole_lends_nothing(tiny_bert, private_store):
    whole = polyseme.embed(ROWS, tiny_bert)
    expected = whole.layer(1)[whole.rows["kind"] == "a"]
    next((private_store / "sets" / whole.name).glob("*.h5")).write_bytes(b"damaged")
    part = polyseme.embed(ROWS, tiny_bert, where="kind = a")
    np.testing.assert_allclose(part.layer(1), expected, atol=1e-5)
