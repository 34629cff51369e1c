"""Who takes part, and on which workloads."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from importlib import metadata
from importlib.util import find_spec

import torch

from benchmarks.extraction import contenders
from benchmarks.extraction.contenders import Contender, Setup
from benchmarks.extraction.race import MINICONS, OURS, REFERENCE, REMOTE
from polyseme.models.devices import native_precisions

ONNX = "polyseme, ONNX Runtime"
EXACT = (OURS, REMOTE, ONNX)
FOR_ENCODERS = (
    *("polyseme", "grpc", "onnx", "precisions", "transformers", "neurox", "minicons"),
    *("serving", "scaling", "help"),
)
FOR_DECODERS = ("polyseme", "transformers", "cut", "nnsight", "transformer_lens", "minicons")
#: One target a text, SemCor's own targets, a quarter of those sentences, and all their words.
WORKLOADS = ("paragraphs", "sentences", "few sentences", "words")

Makers = dict[str, Callable[[], Contender]]


def lineup(setup: Setup, asked: Collection[str], server: tuple[str, str] | None) -> Makers:
    """Those that were asked for and are installed."""
    ours, plain = partial(contenders.polyseme, setup), partial(contenders.transformers, setup)
    precisions = native_precisions(torch.device(setup.device))[1:]
    groups: dict[str, Makers] = {
        "transformers": {REFERENCE: plain},
        "cut": {"transformers, texts cut, best batch": partial(plain, cut=True)},
        "precisions": {f"polyseme, {one}": partial(ours, precision=one) for one in precisions},
    }
    if server:
        served = setup._replace(model=server[1])
        groups["grpc"] = {REMOTE: partial(contenders.polyseme, served, embedder=server[0])}
    has_gpu_build = any(metadata.distributions(name="onnxruntime-gpu"))
    if find_spec("onnxruntime") and (setup.device == "cpu" or has_gpu_build):
        groups["onnx"] = {ONNX: partial(ours, backend="onnx")}
    # Unsorted batches are the slower, and would add minutes with a decoder.
    batchings = MINICONS[1:] if setup.causal else MINICONS
    peers: dict[str, Makers] = {
        "neurox": {"NeuroX": partial(contenders.neurox, setup)},
        "nnsight": {"nnsight, best batch": partial(contenders.nnsight, setup)},
        "transformer_lens": {
            "TransformerLens, best batch": partial(contenders.transformer_lens, setup)
        },
        "minicons": {
            name: partial(contenders.minicons, setup, sort="best" in name) for name in batchings
        },
    }
    groups |= {package: own for package, own in peers.items() if find_spec(package)}
    return {OURS: ours} | {
        name: make for group in asked for name, make in groups.get(group, {}).items()
    }


def entrants(
    names: list[str], workloads: Sequence[str] | None, *, causal: bool
) -> dict[str, list[str]]:
    """minicons passes a text once for each target, so on many targets it would take minutes."""
    every = {
        "paragraphs": names,
        "sentences": [name for name in names if name != MINICONS[1]],
        "few sentences": [name for name in names if name in (OURS, REFERENCE, MINICONS[1])],
        "words": [name for name in names if name in (*EXACT, REFERENCE)],
    }
    usual = ("paragraphs", "words") if causal else WORKLOADS[:3]
    return {workload: every[workload] for workload in workloads or usual}
