"""Predictions are kept in shards, under a name that covers all that decides them."""

import signal
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

from polyseme.cli.main import main
from polyseme.requests.prediction import Score
from polyseme.store import Store
from polyseme_embedder.engine import EmbedderEngine
from polyseme_embedder.networks import Networks
from polyseme_embedder.prediction import targets
from tests.support.heads import marked

EXAMPLES = [marked(f"In {1900 + n} the [[seal]] swam by the bank.") for n in range(12)]
_KILLED = """
import os, sys
from polyseme.requests.prediction import Score
from polyseme.store import Store
from polyseme_embedder.engine import EmbedderEngine
from polyseme_embedder.prediction import targets

targets.SHARD_TOKENS = (10, 10)
request = Score(model=sys.argv[1], corpus=sys.argv[2])
EmbedderEngine(Store(), "cpu").predict(request, lambda at: at.done == 2 and os.kill(os.getpid(), 9))
"""


@pytest.fixture(autouse=True)
def _small_shards(monkeypatch):
    monkeypatch.setattr(targets, "SHARD_TOKENS", (10, 10))


def computed(engine, request):
    reports = []
    table = engine.predict(request, reports.append).tables["scores"]
    return table, sorted({at.done for at in reports if at.done < at.total})


def test_a_killed_run_goes_on_where_it_stopped(engine, language_model, tmp_path):
    request = Score(model=language_model(), corpus=engine.upload(EXAMPLES))
    killed = subprocess.run([sys.executable, "-c", _KILLED, request.model, request.corpus])
    assert killed.returncode == -signal.SIGKILL
    fresh = EmbedderEngine(Store(tmp_path / "fresh"), "cpu")
    fresh.upload(EXAMPLES)
    (found, shards), (expected, every) = computed(engine, request), computed(fresh, request)
    assert (shards, every) == ([2, 3], [0, 1, 2, 3])
    pd.testing.assert_frame_equal(found, expected)


def test_a_stored_answer_loads_no_weights_whatever_the_labels(engine, language_model, monkeypatch):
    request = Score(model=language_model(), corpus=engine.upload(EXAMPLES), corrected=True)
    expected, _ = computed(engine, request)
    monkeypatch.setattr(Networks, "with_head", lambda *_: 1 / 0)
    relabelled = engine.upload([replace(own, labels={"sense": "animal"}) for own in EXAMPLES])
    found, shards = computed(engine, replace(request, corpus=relabelled, window=64))
    pd.testing.assert_frame_equal(found, expected, check_exact=True)
    assert shards == []


def test_whatever_decides_a_value_gives_another_folder(engine, language_model, private_store):
    request = Score(model=language_model(), corpus=engine.upload(EXAMPLES[:1]))
    changes = [
        {},
        {"model": language_model(auto="AutoModel")},
        {"corpus": engine.upload([marked("In 1900 the seal [[swam]] by the bank.")])},
        {"window": 5},
        {"start_token": False},
        {"corrected": True},
    ]
    for change in changes:
        engine.predict(replace(request, **change))
    assert len(list(private_store.glob("predictions/score-*"))) == len(changes)


def test_a_long_text_is_divided_and_its_scores_stay(ask, language_model, monkeypatch, tmp_path):
    text = "the seal swam " * 12
    words = [marked(f"{text[:at]}[[seal]]{text[at + 4 :]}") for at in range(4, len(text), 14)]
    engine = EmbedderEngine(Store(tmp_path / "divided"), "cpu")
    request = Score(model=language_model(), corpus=engine.upload(words[::-1]), window=16)
    found, shards = computed(engine, request)
    assert len(shards) > 2
    monkeypatch.undo()
    whole = ask(Score, request.model, words[::-1], window=16)["scores"]
    pd.testing.assert_frame_equal(found, whole, atol=1e-4)


def test_the_store_finds_damage_and_the_next_run_mends_it(
    engine, language_model, private_store, capsys
):
    request = Score(model=language_model(), corpus=engine.upload(EXAMPLES))
    expected, _ = computed(engine, request)
    (shard,) = private_store.glob("predictions/*/000001.json")
    shard.write_text(shard.read_text().replace("[-", "[-1", 1))
    assert main(["store", "verify"]) == 1
    assert f"predictions: {shard} is damaged" in capsys.readouterr().out
    found, shards = computed(engine, request)
    pd.testing.assert_frame_equal(found, expected)
    assert (shards, main(["store", "verify"]), main(["store", "usage"])) == ([1], 0, 0)
    assert "predictions" in capsys.readouterr().out
    assert main(["store", "remove", "predictions"]) == 0
    assert not shard.exists()
