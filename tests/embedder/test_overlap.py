"""Work that goes on beside the model, and calls that share its batches. No test uses the clock."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from polyseme.activations import EmbedSettings
from polyseme.corpus import Example, Span
from polyseme.rpc.embedder_client import EmbedderClient
from polyseme.store import Store
from polyseme.store.sets import SetFolder
from polyseme_embedder import sharding
from polyseme_embedder.alignment import Aligner
from polyseme_embedder.backends.packed import PackedEncoder
from polyseme_embedder.engine import EmbedderEngine
from polyseme_embedder.sharing import Sharing
from polyseme_flows.serving import start_server
from tests.rpc.scripted import wait_until
from tests.support.verbs import save_encoder

PATIENCE = 60


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("bert"), "bert")


def test_the_next_shard_is_tokenized_and_the_last_written_while_the_model_runs(bert, monkeypatch):
    monkeypatch.setattr(sharding, "_SHARD_TOKENS", (1, 1))
    aligned, batches = [], []
    align, states, publish = Aligner.align, PackedEncoder.states, SetFolder.publish

    # Each of the two waits would never end if the steps took turns.
    def run(*given):
        batches.append(1)
        wait_until(lambda: len(aligned) > min(len(batches), 2))
        return states(*given)

    def write(self, number, *more):
        wait_until(lambda: len(batches) > min(number + 1, 2))
        publish(self, number, *more)

    monkeypatch.setattr(Aligner, "align", lambda *given: aligned.append(1) or align(*given))
    monkeypatch.setattr(PackedEncoder, "states", run)
    monkeypatch.setattr(SetFolder, "publish", write)
    engine = EmbedderEngine(Store(), "cpu")
    corpus = engine.upload(
        [Example(text, (Span(0, 2),)) for text in ("he won", "it was", "he knew")]
    )
    assert (engine.extract(corpus, EmbedSettings(bert)).computed_shards, len(aligned)) == (3, 3)


def test_sixteen_small_calls_share_a_batch_and_each_gets_its_own_answer(bert, monkeypatch):
    # Two callers send the same target, which must not count as shared.
    examples = [Example("he " * max(n, 1) + "won", (Span(0, 2),)) for n in range(16)]
    alone = [EmbedderEngine(Store(), "cpu").embed([e], EmbedSettings(bert)) for e in examples]
    arrived, sizes, answer, states = [], [], Sharing.answer, PackedEncoder.states

    def run(self, inputs, *more):
        wait_until(
            lambda: len(arrived) == 16 and len(arrived[0]._waiting) + len(inputs) + sum(sizes) == 16
        )
        sizes.append(len(inputs))
        return states(self, inputs, *more)

    def call(example):
        with EmbedderClient(server.address) as client:
            return client.embed([example], EmbedSettings("bert"))

    monkeypatch.setattr(
        Sharing, "answer", lambda self, *a: arrived.append(self) or answer(self, *a)
    )
    monkeypatch.setattr(PackedEncoder, "states", run)
    with (
        start_server(["embedder"], Store(), device="cpu", models={"bert": bert}) as server,
        ThreadPoolExecutor(16) as threads,
    ):
        together = list(threads.map(call, examples))
    assert (sum(sizes), len(sizes) <= 2) == (16, True)
    for found, expected in zip(together, alone, strict=True):
        assert found.alignments == expected.alignments
        np.testing.assert_allclose(found.layers[2], expected.layers[2], atol=1e-5)


def test_other_settings_get_a_batch_of_their_own_and_a_fault_stays_with_its_caller():
    sharing, batches, go = Sharing(), [], threading.Event()

    def compute(jobs):
        batches.append(sorted(jobs))
        assert go.wait(PATIENCE)
        return [12 // job for job in jobs]

    with ThreadPoolExecutor(5) as threads:
        first = threads.submit(sharing.answer, "a", 1, compute)
        wait_until(lambda: batches)
        rest = [
            threads.submit(sharing.answer, *call, compute)
            for call in [("a", 0), ("a", 2), ("b", 3), ("b", 4)]
        ]
        wait_until(lambda: len(sharing._waiting) == 4)
        go.set()
    assert [call.result() for call in (first, *rest[1:])] == [12, 6, 4, 3]
    assert isinstance(rest[0].exception(), ZeroDivisionError)
    assert sorted(batch for batch in batches if len(batch) > 1) == [[0, 2], [3, 4]]
