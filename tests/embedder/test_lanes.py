import random
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from polyseme.activations import DEFAULT_MODEL, EmbedSettings
from polyseme.corpus import Example, Span
from polyseme.models import onednn
from polyseme.store import Store
from polyseme_embedder.backends import dense
from polyseme_embedder.backends.lanes import deal
from polyseme_embedder.backends.packed import PackedEncoder
from polyseme_embedder.engine import EmbedderEngine
from tests.support.models import plain_states
from tests.support.threads import torch_threads

_draw, _WORDS = random.Random(0), ["cat", "dog", "sat", "ran", "the", "big"]
TEXTS = [" ".join(_draw.choices(_WORDS, k=_draw.randint(10, 90))) for _ in range(30)]
TARGETS = [(text, n) for text in TEXTS for n in _draw.sample(range(10), _draw.randint(1, 3))]
EXAMPLES = [Example(text, (Span(4 * n, 4 * n + 3),)) for text, n in TARGETS]


@pytest.fixture(autouse=True)
def two_threads():
    with torch_threads(2):
        yield


def embed(model, layers=()):
    return EmbedderEngine(Store(), "cpu").embed(EXAMPLES, EmbedSettings(model, layers)).layers


def plain(model, texts=TEXTS):
    # Two threads would spin for each other at every small product, on cores that tests share.
    with torch_threads(1):
        states = {text: plain_states(model, text)[1] for text in texts}
    return np.stack([states[text][:, n + 1] for text, n in TARGETS if text in texts], 1)


def before_each_step(monkeypatch, action):
    steps = PackedEncoder.steps

    def watched(*arguments):
        for states in steps(*arguments):
            action()
            yield states

    monkeypatch.setattr(PackedEncoder, "steps", watched)


@pytest.mark.parametrize("layers", [(0, 1, 2, 3), (0,), (2,), (1, 3)])
def test_a_large_batch_runs_in_lanes_and_keeps_its_order(tiny_bert, layers, monkeypatch):
    seen = set()
    before_each_step(
        monkeypatch,
        lambda: seen.add((threading.current_thread().name[:13], torch.get_num_threads())),
    )
    found = embed(tiny_bert, layers)

    np.testing.assert_allclose(list(found.values()), plain(tiny_bert)[list(layers)], atol=1e-4)
    assert seen == {("polyseme-lane", 1)}
    with ThreadPoolExecutor() as other:
        assert torch.get_num_threads() == other.submit(torch.get_num_threads).result() == 2


def test_a_stalled_lane_holds_only_its_piece_up_and_changes_no_bit(tiny_bert, monkeypatch):
    expected, stalling, others = embed(tiny_bert), threading.Lock(), threading.Semaphore(0)

    def stall_once():
        if stalling.acquire(blocking=False):
            # Two other pieces, of four steps each.
            assert all(others.acquire(timeout=60) for _ in range(8))
        others.release()

    before_each_step(monkeypatch, stall_once)
    np.testing.assert_equal(embed(tiny_bert), expected)


def test_an_error_in_a_lane_reaches_the_caller_and_the_lanes_go_on(tiny_bert, monkeypatch):
    expected = embed(tiny_bert)
    with monkeypatch.context() as patch:
        before_each_step(patch, lambda: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            embed(tiny_bert)
    np.testing.assert_equal(embed(tiny_bert), expected)


@pytest.mark.slow
@pytest.mark.skipif(not onednn.is_available(), reason="this torch has no oneDNN")
@pytest.mark.parametrize("avx512", [False, True])
def test_a_trained_model_keeps_its_vectors_and_with_avx512_onednn_takes_every_product(
    avx512, monkeypatch
):
    monkeypatch.setattr(dense, "_is_x86", lambda: True)
    monkeypatch.setattr(dense, "_has_avx512", lambda: avx512)
    product, rows = dense.linear, []
    monkeypatch.setattr(dense, "linear", lambda x, *more: rows.append(len(x)) or product(x, *more))
    # Enough for two lanes.
    texts = TEXTS[:18]
    examples = [example for example in EXAMPLES if example.text in texts]
    found = EmbedderEngine(Store(), "cpu").embed(examples, EmbedSettings(DEFAULT_MODEL)).layers
    np.testing.assert_allclose(list(found.values()), plain(DEFAULT_MODEL, texts), atol=1e-4)
    tokens = sum(len(text.split()) + 2 for text in texts)
    assert not rows if avx512 else sum(rows) >= 11 * 4 * tokens


@pytest.mark.parametrize(
    ("lengths", "threads", "lanes", "sizes"),
    [
        ([100] * 20, 1, 1, [20]),
        ([100] * 20, 2, 2, [7, 7, 6]),
        ([100] * 60, 2, 2, [12] * 5),
        ([100] * 8, 2, 2, [4, 4]),
        ([100] * 20, 16, 4, [4] * 5),
        ([100] * 8, 7, 1, [8]),
        ([100] * 6, 2, 2, [3, 3]),
        ([20] * 12, 2, 1, [12]),
        ([500, 300], 2, 1, [2]),
    ],
)
def test_lanes_are_full_and_even_and_leave_no_thread_idle(lengths, threads, lanes, sizes):
    found, pieces = deal(lengths, threads)
    assert (found, list(map(len, pieces))) == (lanes, sizes)
    assert sorted(n for piece in pieces for n in piece) == list(range(len(lengths)))
