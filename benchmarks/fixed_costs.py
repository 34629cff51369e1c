"""What an extraction costs around the model: the part that faster products do not shorten.

    python -m benchmarks.fixed_costs --idioms FILE --semcor DIR

The model is replaced by a wait, of as long as its products would take at --gflops. What runs beside
the model is given as processor time, which a real model has to share its cores with.
"""

import argparse
import gc
import os
import tempfile
import time
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch

import polyseme
from benchmarks.extraction import workloads
from polyseme.activations import DEFAULT_MODEL
from polyseme.store import Store
from polyseme_embedder.backends.packed import PackedEncoder

_WIDTH = 768
_PER_TOKEN_AND_LAYER = 24 * _WIDTH**2


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--idioms", metavar="FILE", required=True)
    parser.add_argument("--semcor", metavar="DIR", required=True)
    parser.add_argument("--gflops", type=float, default=380)
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    # As in a lane. Idle threads would spin through the wait, and that would be counted.
    torch.set_num_threads(1)
    paragraphs, many = workloads.real(args.idioms, args.semcor)
    print(f"Milliseconds, medians of {args.rounds} runs")
    with tempfile.TemporaryDirectory() as name:
        for workload, texts in {"paragraphs": paragraphs, "sentences": many[:64]}.items():
            path = workloads.write(Path(name, f"{workload}.jsonl"), texts)
            # The first loads the model.
            _, *runs = (_run(path, Store(name), args.gflops) for _ in range(args.rounds + 1))
            before, products, beside, after = 1000 * np.median(runs, axis=0)
            print(
                f"{workload}: {before:.0f} before the model, {beside:.0f} of processor time beside "
                f"its {products:.0f}, and {after:.0f} after it"
            )


def _run(path: Path, store: Store, gflops: float) -> tuple[float, float, float, float]:
    moments, waits, vectors = list[tuple[float, float]](), list[float](), torch.ones(4200, _WIDTH)

    def states(_: object, inputs: Any, wanted: Any, layers: Any, take: Any) -> None:
        moments.append((time.perf_counter(), time.process_time()))
        for layer in layers:
            waits.append(bool(layer) * sum(map(len, inputs)) * _PER_TOKEN_AND_LAYER / gflops / 1e9)
            time.sleep(waits[-1])
            take(layer, vectors[: sum(map(len, wanted))])
        moments.append((time.perf_counter(), time.process_time()))

    gc.collect()
    with (
        patch.object(PackedEncoder, "states", states),
        Path(os.devnull).open("w") as void,
        redirect_stderr(void),
    ):
        started = time.perf_counter()
        made = polyseme.embed(path, DEFAULT_MODEL, store=store.root, device="cpu")
        ended = time.perf_counter()
    store.remove_set(made.name)
    (first, used_at_first), (last, used_at_last) = moments[0], moments[-1]
    return first - started, sum(waits), used_at_last - used_at_first, ended - last


if __name__ == "__main__":
    main()
