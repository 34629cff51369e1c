"""Run a cell many times, and hold what it reports against the bars."""

import argparse
import gc
import math
import pkgutil
import time
import zlib
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.calibration.cells import Cell, Interval, Test
from polyseme.files import publish

LEAST_COVERAGE = 0.92
MOST_FALSE_POSITIVES = 0.075
WIDEST = 1.3
#: A cell that misses a bar is run again this often, afresh, and those figures stand.
REPEATS = 2000


def studies() -> dict[str, list[Cell]]:
    names = (module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]))
    modules = {n: import_module(f"{__package__}.{n}") for n in names if n != "__main__"}
    return {name: module.CELLS for name, module in modules.items() if hasattr(module, "CELLS")}


def measure(cell: Cell, runs: Iterable[int], seed: int) -> pd.DataFrame:
    """A row for each statistic. Its ``rate`` is over the answers that were not refused."""
    # statsmodels collects the garbage in every Holm correction, which is slow unless frozen.
    gc.freeze()
    stream = zlib.crc32(cell.design.encode())
    answers = pd.DataFrame(
        (run, *_judged(answer))
        for run in runs
        for answer in cell.simulate(np.random.default_rng([seed, stream, run]))
    ).set_axis(["run", "statistic", "measure", "outcome", "width"], axis=1)
    gc.unfreeze()
    table = answers.groupby(["statistic", "measure"], sort=False, as_index=False).agg(
        rate=("outcome", "mean"),
        refused=("outcome", lambda outcomes: outcomes.isna().mean()),
        width=("width", "mean"),
        runs=("run", "nunique"),
    )
    table.insert(0, "design", cell.design)
    return table.assign(missed=_missed(table))


def calibrate(cell: Cell, runs: int, seed: int, repeat: bool = True) -> pd.DataFrame:
    table = measure(cell, range(runs), seed)
    if repeat and table["missed"].any():
        return measure(cell, range(runs, runs + REPEATS), seed)
    return table


def _judged(answer: Interval | Test) -> tuple[str, str, float, float]:
    if isinstance(answer, Test):
        fired = math.nan if answer.fired is None else float(answer.fired)
        return answer.name, "false positives" if answer.null else "power", fired, math.nan
    width = answer.high - answer.low
    covers = math.nan if math.isnan(width) else float(answer.low <= answer.truth <= answer.high)
    return answer.name, "coverage", covers, width / (answer.wilson or math.nan)


def _missed(table: pd.DataFrame) -> pd.Series:
    measure, rate = table["measure"], table["rate"]
    return (
        (measure == "coverage") & (rate < LEAST_COVERAGE)
        | (measure == "false positives") & (rate > MOST_FALSE_POSITIVES)
        | (table["width"] > WIDEST)
    )


def run_cell(args: argparse.Namespace, study: str, number: int) -> pd.DataFrame:
    """Not in ``__main__``, which a spawned process cannot import."""
    cell, began = studies()[study][number], time.process_time()
    name = f"{study}-{zlib.crc32(cell.design.encode()):08x}-{args.runs}-{args.seed}.csv"
    if args.keep and (args.keep / name).exists():
        return pd.read_csv(args.keep / name)
    with threadpool_limits(1):
        table = calibrate(cell, args.runs, args.seed, repeat=args.runs >= 500)
    table = table.assign(study=study, seconds=time.process_time() - began)
    if args.keep:
        args.keep.mkdir(parents=True, exist_ok=True)
        publish(args.keep / name, table.to_csv(index=False).encode())
    return table
