"""The figures of docs/relatedness.md, by the study's own function.

    python benchmarks/relatedness.py WiC_dataset [--ratings pairs.csv] [--model MODEL]

Everything is fitted and chosen on WiC's dev file, and scored on its test file. With the default
model it exits with 1 unless the figures of plain transformers are met within 0.005.
"""

import argparse
import sys
from pathlib import Path

import polyseme
from polyseme.activations import DEFAULT_MODEL

LAYERS = [4, 8, 12]
#: From plain transformers in float32, at those layers.
REFERENCE = {
    ("ratings", "spearman"): [0.471, 0.564, 0.556],
    ("dev", "auc"): [0.657, 0.703, 0.697],
    ("dev", "accuracy_fitted"): [0.641, 0.680, 0.682],
    ("test", "accuracy"): [0.603, 0.648, 0.658],
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wic", type=Path)
    parser.add_argument("--ratings", type=Path, help="Haber and Poesio's pairs, as a table")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    args = parser.parse_args()
    dev, test = (args.wic / part / f"{part}.data.txt" for part in ("dev", "test"))
    results = {
        "dev": polyseme.relatedness(dev, args.model, rating="label"),
        "test": polyseme.relatedness(dev, args.model, rating="label", test=test),
    }
    if args.ratings:
        results["ratings"] = polyseme.relatedness(args.ratings, args.model, rating="rating")
    for name, result in results.items():
        print(f"\n{name}: {result.finding}")
        gains = result.tables["differences"].query("comparison == 'combining'")
        print(gains[["comparison", "measure", "difference", "low", "high", "p"]].round(4))

    worst = 0.0
    for (name, column), expected in REFERENCE.items():
        if name in results and args.model == DEFAULT_MODEL:
            found = results[name].tables["relatedness"].set_index("layer")[column][LAYERS]
            print(f"{name}, {column}: {found.round(4).tolist()}, against {expected}")
            worst = max(worst, (found - expected).abs().max())
    return int(worst > 0.005)


if __name__ == "__main__":
    sys.exit(main())
