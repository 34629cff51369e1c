"""With a model's note at hand, transformers is first imported by whichever calls need weights."""

import subprocess
import sys

import pytest

from polyseme.store import Store
from polyseme_embedder import remembering
from polyseme_embedder.engine import EmbedderEngine

_PROGRAM = """
import sys, time
from concurrent.futures import ThreadPoolExecutor
from polyseme.activations import EmbedSettings
from polyseme.corpus import Example, Span
from polyseme.store import Store
from polyseme_embedder.engine import EmbedderEngine

engine, bank = EmbedderEngine(Store(), "cpu"), [Example("the bank", (Span(4, 8),))]
settings, corpus = EmbedSettings(sys.argv[1]), engine.upload(bank)
engine.describe(settings.model)
assert "transformers" not in sys.modules

def begin():
    import transformers

with ThreadPoolExecutor(3) as pool:
    # A generator in the same process, say. Its import is under way when the embedder's starts.
    import torch
    calls = [pool.submit(begin)]
    while "transformers" not in sys.modules:
        time.sleep(0.001)
    calls.append(pool.submit(engine.embed, bank, settings))
    calls.append(pool.submit(engine.extract, corpus, settings))
    for call in calls:
        call.result()
"""


@pytest.mark.slow
def test_several_may_be_the_first(tiny_bert, monkeypatch):
    monkeypatch.setattr(remembering, "SETTLED_SECONDS", 0)
    EmbedderEngine(Store(), "cpu").describe(tiny_bert)
    program = [sys.executable, "-c", _PROGRAM, tiny_bert]
    done = subprocess.run(program, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
