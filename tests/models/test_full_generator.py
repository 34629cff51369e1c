"""The generator on a device that is full."""

import weakref

import pytest
import torch

from polyseme.errors import ModelError
from polyseme.requests.generator import JudgeRequest, Pair
from polyseme.store import Store
from polyseme_generator import judging, network
from polyseme_generator.engine import GeneratorEngine


class Described:
    def __init__(self, kind):
        self.source, self.kind, self.name, self.info = self, kind, kind, self

    def is_downloaded(self):
        return True


def test_its_writer_makes_way_for_a_judge_that_does_not_fit_beside_it(monkeypatch):
    on_device, places = weakref.WeakSet(), [1]

    def load(*_):
        if len(on_device) >= places[0]:
            raise torch.OutOfMemoryError
        on_device.add(module := torch.nn.Identity())
        return module

    monkeypatch.setattr(network, "_load", load)
    engine = GeneratorEngine(Store(), "cpu")
    writer = weakref.ref(engine._network(Described("encoder-decoder"), "float32"))
    assert writer()
    engine._network(Described("classifier"), "float32")
    assert (writer(), len(on_device)) == (None, 1)
    places[0] = 0
    with pytest.raises(ModelError, match="too little memory for encoder-decoder"):
        engine._network(Described("encoder-decoder"), "float32")


def test_running_out_of_memory_at_work_is_one_message(monkeypatch):
    def exhausted(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(GeneratorEngine, "_bench", lambda *_: None)
    monkeypatch.setattr(judging, "judge", exhausted)
    for _ in range(2):
        with pytest.raises(ModelError, match=r"too little memory.*--batch-size"):
            GeneratorEngine(Store(), "cpu").judge(JudgeRequest("judge", (Pair("a", "b"),)))
