"""Time the commands that have nothing to compute, beside bare imports and an earlier polyseme.

    python -m benchmarks.startup [--before PATH/TO/polyseme] [--corpus FILE --label COLUMN]

Each is a new process, timed by the clock. The rounds are interleaved, and each ratio is the median
of the rounds' own. Both installations are compiled to bytecode first, and have stores of their own.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

SEAL = Path(__file__).parents[1] / "docs" / "examples" / "seal.csv"
_COMPILE = """
import compileall, importlib.util
for part in ("", "_embedder", "_analyzer", "_generator", "_flows"):
    (folder,) = importlib.util.find_spec("polyseme" + part).submodule_search_locations
    assert compileall.compile_dir(folder, quiet=1)
"""
#: Each with its yardstick, and the most that it may take of that.
TARGETS = {
    "check": ("import pandas", 2.0),
    "stored embed": ("import torch", 1.0),
    "repeated probe": ("repeated probe, before", 1 / 3),
}


def seconds(command: Sequence[object]) -> tuple[float, float]:
    """By the clock, and of processor time."""
    environment = dict(os.environ)
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    # It would put this checkout in the place of the other installation.
    if Path(str(command[0])).parent != Path(sys.executable).parent:
        environment.pop("PYTHONPATH", None)
    used, start = sum(os.times()[2:4]), time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=environment)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    return time.perf_counter() - start, sum(os.times()[2:4]) - used


def commands(args: argparse.Namespace, folder: Path) -> dict[str, list[object]]:
    ours, read = Path(sys.executable).with_name("polyseme"), [args.corpus, "--model", args.model]
    probe = ["probe", *read, "--label", args.label, "--out", folder / "out"]
    store = ["--store", folder / "now"]
    found: dict[str, list[object]] = {
        "import pandas": [sys.executable, "-c", "import pandas"],
        "check": [ours, "check", *read, *store],
        "check, file never read": [ours, "check", *read, *store],
        "import torch": [sys.executable, "-c", "import torch"],
        "stored embed": [ours, "embed", *read, *store],
        "repeated probe": [ours, *probe, *store],
    }
    if args.before:
        found["repeated probe, before"] = [args.before, *probe, "--store", folder / "before"]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--before", type=Path, help="the command of an earlier installation")
    parser.add_argument("--corpus", default=SEAL)
    parser.add_argument("--label", default="sense")
    parser.add_argument("--model", default="google-bert/bert-base-uncased")
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    seconds([sys.executable, "-c", _COMPILE])
    if args.before:
        seconds([args.before.with_name("python"), "-c", _COMPILE])

    with tempfile.TemporaryDirectory() as scratch:
        every = commands(args, Path(scratch))
        times: dict[str, list[tuple[float, float]]] = {name: [] for name in every}
        # The first round fills the stores.
        for _ in range(1 + args.rounds):
            for name, command in every.items():
                if "never read" in name:
                    shutil.rmtree(Path(scratch, "now", "lookups"), ignore_errors=True)
                times[name].append(seconds(command))

    first = {name: own.pop(0)[0] for name, own in times.items()}
    print(f"{'seconds':24}{'first run':>10}{'median':>8}{'processor':>10}")
    for name, own in times.items():
        clock, processor = map(median, zip(*own, strict=True))
        print(f"{name:24}{first[name]:10.2f}{clock:8.2f}{processor:10.2f}")
    for name, (yardstick, most) in TARGETS.items():
        if yardstick in times:
            ratios = [a[0] / b[0] for a, b in zip(times[name], times[yardstick], strict=True)]
            ratio, spread = median(ratios), f"{min(ratios):.2f} to {max(ratios):.2f}"
            verdict = "met" if ratio <= most else "MISSED"
            print(f"{name} / {yardstick}: {ratio:.2f} ({spread}), target {most:.2f}: {verdict}")


if __name__ == "__main__":
    main()
