"""Time the contenders in turn on each workload, and compare their vectors."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.extraction.contenders import Setup
from benchmarks.extraction.limit import Limit
from benchmarks.extraction.workers import Timed, Worker

OURS, REFERENCE, REMOTE = "polyseme", "transformers, best batch", "polyseme, gRPC"
MINICONS = ("minicons, batches of 32", "minicons, best batch")
TOLERANCE = 1e-3
_SIZES = {"cpu": (1, 4, 8), "cuda": (32, 64, 128, 256)}


class Race:
    def __init__(
        self,
        workers: Mapping[str, Worker],
        limit: Limit,
        setup: Setup,
        warm_up: Path,
        sizes: Sequence[int] = (),
    ) -> None:
        self._workers, self._limit, self._warm_up = workers, limit, warm_up
        self._causal, self._sizes = setup.causal, sizes or _SIZES[setup.device.partition(":")[0]]
        self._runs: dict[Path, dict[str, list[Timed]]] = defaultdict(lambda: defaultdict(list))
        self._rates: dict[Path, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        self._batch: dict[tuple[Path, str], int] = {}

    def round(self, path: Path, names: list[str], *, limit: bool = True) -> None:
        """The machine's speed drifts, so those that are closest run first and again last."""
        close = [name for name in (OURS, REMOTE) if name in names]
        for name in [*close, *(name for name in names if name not in close), *reversed(close)]:
            if name == OURS and limit:
                self._limit.measure()
                for library, rates in self._limit.rates.items():
                    self._rates[path][library].append(rates[-1])
            runs = self._runs[path][name]
            # Only the latest vectors are kept.
            runs[:] = [*(run._replace(vectors=None) for run in runs), self._run(path, name)]

    def table(self, path: Path) -> pd.DataFrame:
        runs = self._runs[path]
        # If it is not in the race, it runs once for its vectors.
        plain = runs.get(REFERENCE) or [self._workers[REFERENCE].run(path, self._sizes[0])]
        ours, reference = mean(run.seconds for run in runs[OURS]), plain[-1].vectors
        rows = []
        for name, own in runs.items():
            seconds, vectors = [run.seconds for run in own], own[-1].vectors
            errors = self._errors(vectors, reference)
            norms = np.linalg.norm(vectors, axis=2) * np.linalg.norm(reference, axis=2)
            rows.append(
                {
                    "contender": name,
                    "batch": self._batch[path, name] or "",
                    "seconds": mean(seconds),
                    "range": f"{min(seconds):.2f}-{max(seconds):.2f}",
                    "times ours": mean(seconds) / ours,
                    "peak GB": np.nan if name == REMOTE else own[-1].peak_bytes / 1e9,
                    "agree": np.mean(errors <= TOLERANCE),
                    "largest error": f"{errors.max():.0e}",
                    "last layer's cosine": ((vectors * reference).sum(2) / norms)[:, -1].mean(),
                }
            )
        if self._rates[path]:
            rate, library = max((mean(own), name) for name, own in self._rates[path].items())
            limits = {
                f"limit: {library}, {rate / 1e9:.0f} GFLOPS": self._limit.needed(path) / rate,
                "the same for every token in every layer": self._limit.operations(path) / rate,
            }
            rows += [
                {"contender": name, "seconds": seconds, "times ours": seconds / ours}
                for name, seconds in limits.items()
            ]
        return pd.DataFrame(rows)

    def _errors(self, vectors: Any, reference: Any) -> Any:
        """Each target's largest. A decoder's components reach thousands, so theirs is relative."""
        if self._causal:
            norms = np.linalg.norm(reference, axis=2)
            return (np.linalg.norm(vectors - reference, axis=2) / norms).max(axis=1)
        return np.abs(vectors - reference).max(axis=(1, 2))

    def _run(self, path: Path, name: str) -> Timed:
        """A peer's first run is the fastest of one at each batch size, which it then keeps."""
        sizes = self._sizes if "best" in name else (32 if name == MINICONS[0] else 0,)
        if (path, name) in self._batch:
            sizes = (self._batch[path, name],)
        # As for the limit. A process that has waited for minutes starts cold.
        self._workers[name].run(self._warm_up)
        tried = {size: self._workers[name].run(path, size) for size in sizes}
        self._batch[path, name] = min(tried, key=lambda size: tried[size].seconds)
        return tried[self._batch[path, name]]
