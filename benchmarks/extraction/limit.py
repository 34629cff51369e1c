"""The least time that a model's matrix products can take on this machine."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from threadpoolctl import ThreadpoolController
from transformers import AutoConfig, AutoTokenizer

from benchmarks.extraction import workloads
from benchmarks.extraction.contenders import Setup
from polyseme.models import onednn
from polyseme_embedder.backends.lanes import runners

_SECONDS = 2.0
_ROWS = {"cpu": 2048, "cuda": 16384}


class Limit:
    """The products of one layer, through each library, at a rate sustained for seconds."""

    def __init__(self, setup: Setup) -> None:
        model, device, self._setup = setup.model, setup.device, setup
        config, self._device = AutoConfig.from_pretrained(model), torch.device(device)
        self._tokenizer, self._depth = (
            AutoTokenizer.from_pretrained(model),
            config.num_hidden_layers,
        )
        shapes, self._keys_and_values = _products(config)
        self._per_token, self._rows = 2 * sum(a * b for a, b in shapes), _ROWS[self._device.type]
        layers = [torch.nn.Linear(*shape, device=device).requires_grad_(False) for shape in shapes]
        work = [
            (
                torch.randn(self._rows, a, device=device),
                layer.weight,
                torch.empty(self._rows, b, device=device),
            )
            for layer, (a, b) in zip(layers, shapes, strict=True)
        ]
        self._libraries: dict[str, Callable[[], object]] = {
            "torch": lambda: [torch.mm(x, w.T, out=out) for x, w, out in work]
        }
        if self._device.type == "cpu":
            if onednn.is_available():
                packed = [(x, onednn.pack(w, self._rows)) for x, w, _ in work]
                self._libraries["oneDNN"] = lambda: [onednn.linear(x, w, None) for x, w in packed]
                self._libraries["oneDNN, rows divided"] = partial(_onednn_divided, packed)
            arrays = [[t.numpy() for t in own] for own in work]
            self._libraries["NumPy"] = lambda: [x.dot(w.T, out=out) for x, w, out in arrays]
            self._libraries["NumPy, rows divided"] = partial(
                _divided, arrays, ThreadpoolController()
            )

    @cached_property
    def rates(self) -> dict[str, list[float]]:
        """Of the two libraries that are the fastest in a short trial."""
        ranked = sorted(self._libraries, key=lambda name: self._rate(name, _SECONDS / 4))
        return {name: [] for name in ranked[-2:]}

    def measure(self) -> None:
        for name, rates in self.rates.items():
            rates.append(self._rate(name, _SECONDS))

    def _rate(self, library: str, seconds: float) -> float:
        products = self._libraries[library]
        products()
        started, count = time.perf_counter(), 0
        while (spent := time.perf_counter() - started) < seconds:
            products()
            count += 1
            if self._device.type == "cuda":
                torch.cuda.synchronize(self._device)
        # A library's threads go on spinning for a moment.
        time.sleep(0.2)
        return count * self._rows * self._per_token / spent

    def tokens(self, path: Path) -> int:
        texts = workloads.read(path, self._setup.start)
        return sum(len(self._tokenizer.encode(text)) for text, _ in texts)

    def operations(self, path: Path) -> int:
        """Of every token in every layer."""
        return int(self.tokens(path) * self._depth * self._per_token)

    def needed(self, path: Path) -> int:
        """The operations without which a vector would be another.

        The last layer needs only keys and values of other tokens than the targets'. In a decoder,
        no token after a text's last target counts, and a prefix counts once in the whole file.
        """
        rows, targets = set[tuple[int, ...]](), set[tuple[int, ...]]()
        for number, (text, spans) in enumerate(workloads.read(path, self._setup.start)):
            encoded = self._tokenizer(text).encodings[0]
            ids, wanted = encoded.ids, set(chain(*workloads.pieces(encoded.offsets, spans)))
            if self._setup.causal:
                own = [tuple(ids[: at + 1]) for at in range(max(wanted) + 1)]
            else:
                own = [(number, at) for at in range(len(ids))]
            rows.update(own)
            targets.update(own[at] for at in wanted)
        whole = len(rows) * (self._depth - 1) + len(targets)
        return int(whole * self._per_token + (len(rows) - len(targets)) * self._keys_and_values)


def _products(config: Any) -> tuple[list[tuple[int, int]], int]:
    """The shapes of a layer's products, and the operations for a token's keys and values."""
    width, heads = config.hidden_size, config.num_attention_heads
    inner = getattr(config, "intermediate_size", None) or getattr(config, "n_inner", None)
    inner, size = inner or 4 * width, getattr(config, "head_dim", None) or width // heads
    queries, keys = heads * size, getattr(config, "num_key_value_heads", heads) * size
    # The Llama family has a gate beside the product that expands.
    expanding = [(width, inner)] * (2 if hasattr(config, "num_key_value_heads") else 1)
    shapes = [(width, queries + 2 * keys), (queries, width), *expanding, (inner, width)]
    return shapes, 2 * width * 2 * keys


def _onednn_divided(packed: list[tuple[torch.Tensor, torch.Tensor]]) -> None:
    threads = torch.get_num_threads()

    def lane(n: int) -> None:
        for x, w in packed:
            onednn.linear(x.chunk(threads)[n], w, None)

    list(runners(threads, threads).map(lane, range(threads)))


def _divided(arrays: list[list[Any]], libraries: ThreadpoolController) -> None:
    """Each thread has rows of its own, as in polyseme's lanes."""
    threads = torch.get_num_threads()

    def lane(n: int) -> None:
        for x, w, out in arrays:
            np.array_split(x, threads)[n].dot(w.T, out=np.array_split(out, threads)[n])

    with libraries.limit(limits=1, user_api="blas"), ThreadPoolExecutor(threads) as pool:
        list(pool.map(lane, range(threads)))
