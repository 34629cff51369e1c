"""A shard is written layer by layer, while the model is still computing it."""

import numpy as np
import pytest

from polyseme.activations import EmbedSettings
from polyseme.errors import ModelError
from polyseme.store import Store
from polyseme_embedder.backends.packed import PackedEncoder
from polyseme_embedder.engine import EmbedderEngine
from tests.embedder.test_lanes import EXAMPLES, plain
from tests.rpc.scripted import wait_until
from tests.support.threads import torch_threads


@pytest.fixture(params=[1, 2], ids=["one thread", "lanes"], autouse=True)
def threads(request):
    with torch_threads(request.param):
        yield


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")


@pytest.fixture
def extract(store, tiny_bert):
    def extract():
        engine = EmbedderEngine(store, "cpu")
        made = engine.extract(engine.upload(EXAMPLES), EmbedSettings(tiny_bert))
        return [engine.read_layer(made.info.name, layer) for layer in range(4)]

    return extract


@pytest.fixture
def at_the_last_layer(store, monkeypatch):
    """Acts once the unfinished file is two layers long: never, if writing came afterwards."""
    steps = PackedEncoder.steps

    def wait_for(size):
        wait_until(lambda: any(path.stat().st_size > size for path in unfinished(store)))

    def install(action):
        def watched(*arguments):
            for layer, states in enumerate(steps(*arguments)):
                if layer == 3:
                    wait_for(len(EXAMPLES) * states[0].nbytes * 2)
                    action(states)
                yield states

        monkeypatch.setattr(PackedEncoder, "steps", watched)

    return install


def unfinished(store):
    return list(store.root.glob("sets/*/.*.partial"))


def test_early_layers_are_on_disk_before_the_last_is_known(extract, at_the_last_layer, tiny_bert):
    seen = []
    at_the_last_layer(seen.append)
    np.testing.assert_allclose(extract(), plain(tiny_bert), atol=1e-4)
    assert seen


@pytest.mark.parametrize(
    ("fault", "error", "said"),
    [
        (lambda _: 1 / 0, ZeroDivisionError, "zero"),
        (lambda states: states.fill_(np.nan), ModelError, "NaN or infinite values at layer 3"),
    ],
)
def test_a_fault_in_the_last_layer_leaves_no_file(
    extract, at_the_last_layer, store, fault, error, said
):
    at_the_last_layer(fault)
    with pytest.raises(error, match=said):
        extract()
    assert not unfinished(store)
    assert not list(store.root.rglob("*.h5"))
