"""A kind of pass that the embedder does not have runs on its shared parts, as they are."""

import random
import threading
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import numpy as np
import pytest
import torch

from polyseme.activations import EmbedSettings
from polyseme.corpus import Example, Span
from polyseme.models.catalog import Catalog
from polyseme_embedder import network
from polyseme_embedder.alignment import Aligner, group_by_text
from polyseme_embedder.backends.choosing import open_encoder
from polyseme_embedder.filling import fill
from polyseme_embedder.models import open_model
from polyseme_embedder.sharding import weigh
from tests.support.threads import torch_threads

WORDS = ["cat", "dog", "sat", "ran", "the", "big"]
#: The model sees 62 words at a time, so windows start at multiples of 31, or end with the text.
WINDOW, DEPTH = 64, 2
#: By a text's length, its targets' places and the start of the window that is best for each.
STARTS = {20: {0: 0, 19: 0}, 150: {3: 0, 60: 31, 62: 31, 93: 62, 149: 88}}
_draw = random.Random(0)
TEXTS = [_draw.choices(WORDS, k=length) for length in STARTS for _ in range(12)]
TARGETS = [(words, *place) for words in TEXTS for place in STARTS[len(words)].items()]
_draw.shuffle(TARGETS)
EXAMPLES = [Example(" ".join(words), (Span(4 * n, 4 * n + 3),)) for words, n, _ in TARGETS]


class Blank(NamedTuple):
    tokens: list
    position: int
    hidden: int
    example: int


class Surprisal:
    """The bits of each target under a masked model's output head, with the target masked."""

    def __init__(self, texts, head, mask):
        self.bits, self.finished, self.threads, self._head = {}, Future(), set(), head
        self.passes = [
            Blank([*tokens[:at], (mask, 0), *tokens[at + 1 :]], at, tokens[at][0], example)
            for text in texts
            for tokens, _, targets, _ in text.views()
            for example, (at,) in targets.items()
        ]

    def compute(self, batch, encoder, deliver):
        def take(_, states):
            self.threads.add(threading.current_thread().name[:13])
            nats = self._head(states).log_softmax(1)[range(len(batch)), [b.hidden for b in batch]]
            deliver([-nats / np.log(2)], partial(self._keep, batch))

        encoder.states([b.tokens for b in batch], [[b.position] for b in batch], [DEPTH], take)

    def _keep(self, batch, arrays):
        self.bits.update(zip([b.example for b in batch], arrays[0], strict=True))
        if len(self.bits) == len(self.passes):
            self.finished.set_result(self.bits)


class Shelf:
    """Shards of bits, in memory."""

    def __init__(self, make):
        self.shards, self.kinds, self._make = {}, [], make

    def intact_shards(self):
        return self.shards

    def count_published(self):
        return len(self.shards)

    def claim_blocks(self, numbers, claims, together):
        return ([number] for number in numbers)

    @contextmanager
    def begin(self, block):
        ((number, texts),) = block.items()
        self.kinds.append(kind := self._make(texts))
        try:
            yield kind, lambda: self.shards.update({number: kind.finished.result()})
        finally:
            kind.finished.cancel()


@pytest.fixture(scope="module")
def masked(tmp_path_factory):
    """A masked model's folder, its head and mask, and the bits by plain transformers."""
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    folder = tmp_path_factory.mktemp("masked")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "b", *WORDS]
    tokenizer = BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)})
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=DEPTH, **shape)
    config.initializer_range = 0.3
    plain = BertForMaskedLM(config).eval()
    plain.save_pretrained(folder)
    tokenizer.save_pretrained(folder)

    @torch.no_grad()
    def bits(words, n, start):
        seen = [*words[start:n], "[MASK]", *words[n + 1 : start + WINDOW - 2]]
        logits = plain(**tokenizer(" ".join(seen), return_tensors="pt")).logits[0, 1 + n - start]
        return -logits.softmax(0)[pieces.index(words[n])].log2()

    return str(folder), plain.cls, tokenizer.mask_token_id, [bits(*one) for one in TARGETS]


@pytest.mark.parametrize(
    ("backend", "as_on_a_gpu"), [("torch", False), ("torch", True), ("transformers", False)]
)
def test_the_output_head_is_read_through_windows_batches_lanes_and_shards(
    masked, backend, as_on_a_gpu, monkeypatch
):
    if as_on_a_gpu:
        monkeypatch.setattr(network, "_AT_ONCE", ())
    folder, head, mask, expected = masked
    model, settings = open_model(Catalog().find(folder)), EmbedSettings(folder, window=WINDOW)
    encoder = open_encoder(model, settings, backend, torch.device("cpu"), exports=None)
    load = partial(network.Network, model, encoder, 1200)
    texts, shelf = group_by_text(EXAMPLES), Shelf(partial(Surprisal, head=head, mask=mask))
    shards, aligner, reports = [texts[::2], texts[1::2]], Aligner(model, settings), []
    loads = partial(weigh, model=model, settings=settings)
    run = partial(fill, shelf, shards, aligner, shelf.begin, load, "Scoring", reports.append, loads)

    with torch_threads(2):
        assert run() == 2
        done = [progress.done for progress in reports]
        del shelf.shards[0]
        assert run() == 1

    found = shelf.shards[0] | shelf.shards[1]
    np.testing.assert_allclose([found[n] for n in range(len(EXAMPLES))], expected, atol=1e-4)
    # A shard is reported as it begins, and before each of its batches.
    assert (done == sorted(done), done.count(0) > 2, done[-1]) == (True, True, 2)
    assert any("polyseme-lane" in kind.threads for kind in shelf.kinds) == (backend == "torch")
