"""The work around the model, which faster cores do not shorten. It is counted, and never timed."""

import errno
import hashlib
import os
import threading

import numpy as np
import pandas as pd
import pytest

from polyseme.activations import EmbedSettings, Token
from polyseme.corpus import Example
from polyseme.errors import DiskFullError
from polyseme.files import publish_by_digest
from polyseme.readers import given_offsets, read_corpus
from polyseme.readers.words import word_spans
from polyseme.store import Store
from polyseme_embedder import sharding, tokenizing
from polyseme_embedder.backends.packed import PackedEncoder
from polyseme_embedder.engine import EmbedderEngine
from polyseme_embedder.network import Network
from polyseme_embedder.tokenizing import SpanTokenizer
from tests.rpc.scripted import wait_until
from tests.support.models import plain_states
from tests.support.verbs import OTHERS, save_encoder, small_tokenizer

TEXTS = [" ".join(OTHERS[first:] + OTHERS[:first]) for first in range(6)]
WORDS = [Example(text, (span,)) for text in TEXTS for span in word_spans(text)]
MEGABYTE = memoryview(bytes(2**20))


class Noting:
    """A tokenizer's back end that notes the texts it is given."""

    def __init__(self, backend):
        self.backend, self.texts = backend, []

    def encode(self, text, **options):
        self.texts.append(text)
        return self.backend.encode(text, **options)


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("bert"), "bert")


@pytest.fixture
def tokenizer():
    return SpanTokenizer("bert", small_tokenizer("bert"))


def test_an_extraction_tokenizes_each_text_once_and_makes_no_object_for_a_token(bert, monkeypatch):
    engine, made = EmbedderEngine(Store(), "cpu"), []
    tokenizer = engine._model(bert).tokenizer
    monkeypatch.setattr(tokenizer, "backend", Noting(tokenizer.backend))
    monkeypatch.setattr(Token, "__new__", lambda *given: made.append(given))
    name = engine.extract(engine.upload(WORDS), EmbedSettings(bert)).info.name
    assert (sorted(tokenizer.backend.texts), made) == (sorted(TEXTS), [])
    assert [own.tokens for own in engine.read_alignments(name)] == [(e.surface,) for e in WORDS]


def test_only_so_many_counted_tokens_are_kept_and_each_text_for_one_use(tokenizer, monkeypatch):
    monkeypatch.setattr(tokenizing, "_KEPT_TOKENS", 2 * (len(OTHERS) + tokenizing._TEXT_TOKENS))
    expected = list(map(tokenizer.encode, TEXTS))
    assert [tokenizer.count(text) for text in [*TEXTS, TEXTS[-1]]] == [len(OTHERS)] * 7
    tokenizer.backend = Noting(tokenizer.backend)
    assert list(map(tokenizer.encode, TEXTS * 2)) == expected * 2
    assert tokenizer.backend.texts == TEXTS[:-2] + TEXTS


def test_a_counted_text_still_has_its_mask_read_as_asked(tokenizer):
    for as_mask, pieces in [(True, ["he", "[MASK]"]), (False, ["he", "[UNK]", "M"])]:
        tokenizer.count("he [MASK]")
        assert tokenizer.encode("he [MASK]", as_mask).tokens.pieces[:3] == pieces


def test_a_rows_offsets_are_parsed_once(monkeypatch):
    parsed, parse = [], given_offsets.whole_number
    monkeypatch.setattr(given_offsets, "whole_number", lambda *a: parsed.append(a) or parse(*a))
    rows = pd.DataFrame([(e.text, *e.extent) for e in WORDS], columns=["text", "start", "end"])
    assert [e.spans for e in read_corpus(rows).examples] == [e.spans for e in WORDS]
    assert len(parsed) == 2 * len(WORDS)


def test_all_shards_of_a_block_are_written_while_the_model_runs(bert, monkeypatch):
    store, steps, open_at_the_end = Store(), PackedEncoder.steps, []

    def watched(*given):
        *early, last = steps(*given)
        yield from early
        wait_until(lambda: len(list(store.root.glob("sets/*/.*.partial"))) == len(TEXTS))
        open_at_the_end.append(True)
        yield last

    monkeypatch.setattr(sharding, "_SHARD_TOKENS", (1, 1))
    monkeypatch.setattr(Network, "holds", lambda *_: True)
    monkeypatch.setattr(PackedEncoder, "steps", watched)
    engine = EmbedderEngine(store, "cpu")
    made = engine.extract(engine.upload(WORDS), EmbedSettings(bert))
    assert (made.computed_shards, open_at_the_end) == (len(TEXTS), [True])
    expected = np.concatenate([plain_states(bert, text)[1][2, 1:-1] for text in TEXTS])
    np.testing.assert_allclose(engine.read_layer(made.info.name, 2), expected, atol=1e-4)


def publish(folder, parts):
    publish_by_digest(folder / "shard", lambda digest: f"-{digest}", parts, lambda: False)
    return [path.name for path in folder.iterdir()]


def test_a_shard_is_synced_while_it_grows_and_a_slow_disk_holds_no_layer_up(tmp_path, monkeypatch):
    sizes, sync, free = [], os.fsync, threading.Event()

    def slow(descriptor):
        sizes.append(os.fstat(descriptor).st_size)
        assert free.wait(60)
        sync(descriptor)

    def parts():
        yield MEGABYTE
        wait_until(lambda: sizes)
        yield from [MEGABYTE] * 3
        free.set()

    monkeypatch.setattr(os, "fsync", slow)
    assert publish(tmp_path, parts()) == [f"shard-{hashlib.sha256(bytes(2**22)).hexdigest()}"]
    assert sizes == [2**20, 2**22]


@pytest.mark.parametrize("count", [1, 8])
def test_a_fault_that_only_an_early_sync_reports_leaves_no_shard(count, tmp_path, monkeypatch):
    faults = [OSError(errno.ENOSPC, "No space left on device")]

    def once(_):
        if faults:
            raise faults.pop()

    monkeypatch.setattr(os, "fsync", once)
    with pytest.raises(DiskFullError):
        publish(tmp_path, [MEGABYTE] * count)
    assert not list(tmp_path.iterdir())
