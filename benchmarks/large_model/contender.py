"""One contender in a process of its own: NAME MODEL TEXTS OUT. It saves vectors and figures."""

import logging
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

from benchmarks.extraction.workloads import Text, pieces, read
from benchmarks.resident import megabytes
from polyseme.activations import EmbedSettings
from polyseme.corpus import Example, Span
from polyseme.models.memory import host_room
from polyseme.store import Store
from polyseme_embedder import forecast
from polyseme_embedder.engine import EmbedderEngine

#: It does the timed work, and returns how to get the (layers, targets, width) vectors.
Extract = Callable[[list[Text]], Callable[[], NDArray[np.float32]]]


def polyseme(model: str, scratch: str) -> Extract:
    engine, settings = EmbedderEngine(Store(scratch), "cpu"), EmbedSettings(model)
    forecast.log.addHandler(logging.StreamHandler())
    forecast.log.setLevel(logging.INFO)
    # Layer 0 takes no pass through the layers, but has the model loaded.
    engine.embed([Example("w1", (Span(0, 2),))], EmbedSettings(model, (0,)))

    def extract(texts: list[Text]) -> Callable[[], NDArray[np.float32]]:
        examples = [Example(text, (Span(*span),)) for text, spans in texts for span in spans]
        info = engine.extract(engine.upload(examples), settings).info
        return lambda: np.stack([engine.read_layer(info.name, n) for n in info.settings.layers])

    return extract


def accelerate(model: str, scratch: str, batch: int, share: float) -> Extract:
    """Sorted batches, with as many layers in memory as fit this share of what is free."""
    tokenizer = AutoTokenizer.from_pretrained(model)
    module = AutoModel.from_pretrained(
        model,
        dtype=torch.float32,
        device_map="auto",
        max_memory={"cpu": int(share * host_room())},
        offload_folder=scratch,
        use_kernels=False,
    )
    assert "disk" in module.hf_device_map.values()

    @torch.inference_mode()
    def extract(texts: list[Text]) -> Callable[[], NDArray[np.float32]]:
        order, found = sorted(range(len(texts)), key=lambda n: texts[n][0].count(" ")), {}
        for own in (order[start : start + batch] for start in range(0, len(order), batch)):
            given = tokenizer([texts[n][0] for n in own], padding=True, return_tensors="pt")
            ids, mask = given["input_ids"], given["attention_mask"]
            hidden = module(ids, mask, output_hidden_states=True, use_cache=False).hidden_states
            for row, n in enumerate(own):
                states = torch.stack([layer[row] for layer in hidden])
                targets = pieces(given.encodings[row].offsets, texts[n][1])
                found[n] = [states[:, at].mean(1).numpy() for at in targets]
            del hidden
        return lambda: np.stack([one for n in sorted(found) for one in found[n]], 1)

    return extract


def main(name: str, model: str, texts: str, out: str) -> None:
    process, (_, *own) = psutil.Process(), name.split(":")
    with tempfile.TemporaryDirectory() as scratch:
        begun = time.perf_counter()
        extract = (
            accelerate(model, scratch, int(own[0]), float(own[1]))
            if own
            else polyseme(model, scratch)
        )
        loaded, read_before = time.perf_counter(), process.io_counters().read_bytes
        vectors = extract(read(Path(texts)))
        figures = [
            loaded - begun,
            time.perf_counter() - loaded,
            (process.io_counters().read_bytes - read_before) / 1e9,
            megabytes(os.getpid(), "VmHWM") / 1e3,
        ]
        np.savez(out, vectors=vectors(), figures=figures)


if __name__ == "__main__":
    main(*sys.argv[1:])
