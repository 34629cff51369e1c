"""Every interval's coverage, and every test's false positives and power, on simulated data.

python -m benchmarks.calibration [STUDY ...]
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

from benchmarks.calibration.running import REPEATS, run_cell, studies
from benchmarks.calibration.summary import summary


def show(table: pd.DataFrame) -> None:
    first = table.iloc[0]
    runs, seconds = table["runs"].max(), first["seconds"]
    print(f"\n{first['study']}: {first['design']} ({runs:,} runs, {seconds:.0f} s)")
    for row in table.itertuples():
        notes = [f"refused in {row.refused:.1%}"] * (row.refused > 0)
        notes += [f"{row.width:.2f} times Wilson's width"] * bool(pd.notna(row.width))
        notes += ["MISSED"] * row.missed
        rate = f"{row.rate:.1%}" if pd.notna(row.rate) else "-"
        print(f"  {row.statistic:<48} {row.measure:<16}{rate:>7}  {', '.join(notes)}", flush=True)


def main() -> int:
    known = studies()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", nargs="*", help=f"of {', '.join(known)} (default: all)")
    parser.add_argument(
        "--runs", type=int, default=500, help=f"from 500 up, a miss gets {REPEATS} fresh ones"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--design", default="", help="only the cells whose design holds this")
    parser.add_argument("--jobs", type=int, default=1, help="how many cells run at a time")
    parser.add_argument("--keep", type=Path, help="a folder of finished cells, to go on from")
    args = parser.parse_args()
    if unknown := set(args.study) - set(known):
        parser.error(f"there is no study {min(unknown)!r}")
    wanted = [
        (study, number)
        for study in args.study or known
        for number, cell in enumerate(known[study])
        if args.design in cell.design
    ]
    if not wanted:
        parser.error(f"no design holds {args.design!r}")
    tables = []
    with ProcessPoolExecutor(args.jobs, get_context("spawn")) as pool:
        spread = pool.map if args.jobs > 1 else map
        for table in spread(partial(run_cell, args), *zip(*wanted, strict=True)):
            show(table)
            tables.append(table)
    every = pd.concat(tables)
    print(f"\n{summary(every)}\n\n{every['missed'].sum()} of {len(every)} figures miss their bar")
    return int(every["missed"].any())


if __name__ == "__main__":
    sys.exit(main())
