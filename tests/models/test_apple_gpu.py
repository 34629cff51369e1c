"""What can be checked of Apple's GPU without one."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from polyseme.activations import EmbedSettings
from polyseme.errors import InputError
from polyseme.models.devices import choose_device
from polyseme.store import Store
from polyseme_analyzer.engine import AnalyzerEngine
from polyseme_embedder.engine import EmbedderEngine
from polyseme_embedder.network import Network
from polyseme_embedder.pooling import Pooling
from polyseme_embedder.transfers import to_device
from polyseme_generator.engine import GeneratorEngine


@pytest.mark.parametrize("engine", [EmbedderEngine, AnalyzerEngine, GeneratorEngine])
def test_it_is_refused_where_torch_has_none(engine, monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    with pytest.raises(InputError, match="finds no Apple GPU"):
        engine(Store(), "mps")


def test_it_is_used_only_when_asked_for_and_never_for_analyses(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert choose_device("mps").type == "mps" != choose_device("auto").type
    assert AnalyzerEngine(Store(), "mps").info().device == "cpu"


def test_its_sums_in_float64_are_made_on_the_host():
    settings = EmbedSettings(layers=(0,), token_sums=True)
    pooling = Pooling([[[0]]], [[0, 1]], settings, torch.device("mps"))
    _, sums, _ = pooling.pool(0, torch.tensor([[2.0], [3.0]]))
    assert (sums.dtype, sums.flatten().tolist()) == (torch.float64, [5, 13])


def test_inputs_reach_a_device_that_is_not_cuda():
    assert to_device(np.arange(3), torch.device("meta")).is_meta


def on_mps(batches, tokens):
    """A network that takes itself to be on Apple's GPU, and a kind that calls ``batches``."""
    encoder = SimpleNamespace(
        device=torch.device("mps"), rank=len, batch=lambda lengths, most: min(len(lengths), most)
    )
    model = SimpleNamespace(
        info=SimpleNamespace(name="m"), config=SimpleNamespace(num_hidden_layers=1, vocab_size=9)
    )
    passes = [SimpleNamespace(tokens=[(number, 0)]) for number in range(4)]
    kind = SimpleNamespace(passes=passes, compute=lambda batch, _, deliver: batches(batch, deliver))
    return partial(Network(model, encoder, tokens).run, kind)


def test_running_out_of_its_memory_leads_to_smaller_batches_and_keeps_nothing_twice():
    def compute(batch, deliver):
        deliver([torch.tensor([one.tokens[0][0] for one in batch])], lambda a: kept.extend(a[0]))
        if len(batch) > 2:
            raise RuntimeError("MPS backend out of memory (MPS allocated: 17.03 GiB)")

    kept = []
    on_mps(compute, 4)()
    assert kept == [0, 1, 2, 3]


def test_two_models_take_turns_on_it():
    def compute(*_):
        with pytest.raises(threading.BrokenBarrierError):
            both.wait(0.2)

    both = threading.Barrier(2)
    with ThreadPoolExecutor(2) as threads:
        for run in [threads.submit(on_mps(compute, 4)) for _ in range(2)]:
            run.result()
