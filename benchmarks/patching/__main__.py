"""Time a whole map with its controls beside nnsight and TransformerLens, and compare the answers.

    make build/peers
    PYTHONPATH=build/peers python -m benchmarks.patching PAIRS [--pairs 16]
    python -m benchmarks.patching PAIRS --memory 40 400

Every model is loaded before the clock starts. polyseme's time includes reading the table, storing
the effects, and their intervals.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np
import pandas as pd

import polyseme
from benchmarks.resident import forget_peak, megabytes

TOLERANCE = 1e-3


def timed(work: Callable[[], object]) -> tuple[float, object]:
    start = time.perf_counter()
    found = work()
    return time.perf_counter() - start, found


def race(ours: Callable[[], polyseme.Result], model: str, sizes: list[int]) -> None:
    from benchmarks.patching.peers import CHANGES, Nnsight, TransformerLens

    seconds, result = timed(ours)
    pairs, own = result.tables["pairs"], [seconds]
    answers = result.tables["patches"][list(CHANGES)].to_numpy().reshape(len(pairs), 2, -1, 3)
    peers = {
        "nnsight": partial(Nnsight, model),
        "TransformerLens": partial(TransformerLens, model),
        "nnsight, skipping blocks": partial(Nnsight, model, skipping=True),
    }
    rows = []
    for name, load in peers.items():
        peer = load()
        size = min(sizes, key=partial(_seconds_a_row, peer, pairs))
        seconds, found = timed(partial(peer.map, pairs, size, len(CHANGES)))
        # The random changes are each one's own draws.
        error = np.abs(found - answers)[..., :2].max()
        assert error < TOLERANCE, f"{name} differs by {error}"
        del peer
        # The machine's speed drifts, so each is set against our runs before and after it.
        own.append(timed(ours)[0])
        rows.append((name, size, seconds, seconds / mean(own[-2:]), f"{error:.0e}"))
        print(*rows[-1], flush=True)
    rows.insert(0, ("polyseme", "", mean(own), 1, ""))
    columns = ["contender", "batch", "seconds", "times ours", "largest error"]
    print(pd.DataFrame(rows, columns=columns).to_string(index=False, float_format="%.2f"))


def _seconds_a_row(peer, pairs: pd.DataFrame, size: int) -> float:
    """Of one batch at the middle layer, after one to warm up."""
    import torch

    text = peer.text(pairs["base"][0])
    ids, at = torch.tensor([text.ids] * size), torch.full([size], text.sites[0])
    with torch.no_grad():
        states, _ = peer.record(ids)
        layer = states.shape[1] // 2
        own = states[:, layer].clone()
        return timed(partial(peer.patched, ids, layer, at, own[:, 0], own))[0] / size


def memory(run: Callable[[pd.DataFrame], object], table: pd.DataFrame, counts: list[int]) -> None:
    for count in counts:
        rows = table.iloc[np.arange(count) % len(table)].reset_index(drop=True)
        # Each copy of the file has texts of its own.
        opening = [f"{100 + row // len(table)}. " for row in range(count)]
        forget_peak(os.getpid())
        run(rows.assign(base=opening + rows["base"], source=opening + rows["source"]))
        print(f"{count:,} pairs: a peak of {megabytes(os.getpid(), 'VmHWM'):,.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "file", type=Path, help="pairs whose targets and answers are one token each"
    )
    parser.add_argument("--model", default="openai-community/gpt2")
    parser.add_argument("--pairs", type=int, default=16, help="how many of the file's")
    parser.add_argument("--sizes", type=int, nargs="+", default=[12, 24, 48, 96])
    parser.add_argument("--memory", type=int, nargs="+", help="the peak for so many pairs instead")
    args = parser.parse_args()
    table = pd.read_csv(args.file)
    with tempfile.TemporaryDirectory() as store:

        def run(pairs: pd.DataFrame) -> polyseme.Result:
            shutil.rmtree(f"{store}/predictions", ignore_errors=True)
            return polyseme.patch(pairs, args.model, store=store, device="cpu")

        run(table[:2])
        if args.memory:
            memory(run, table, args.memory)
        else:
            race(partial(run, table[: args.pairs]), args.model, args.sizes)


if __name__ == "__main__":
    main()
