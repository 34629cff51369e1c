"""`meanings` on CoarseWSD-20: the reference figures, and how well it finds planted wrong labels.

python -m benchmarks.meanings CoarseWSD-20
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import polyseme
from polyseme.readers import read_corpus

MODEL = "google-bert/bert-base-uncased"
WORDS = "arm bank bow chair crane deck digit mole pound square trunk yard"
#: From plain transformers, on those twelve words.
REFERENCE = {4: 0.927, 8: 0.928, 12: 0.948}
MOST_FREQUENT, TOLERANCE, FLIPPED = 0.697, 0.005, 0.03


def reproduce(folder: Path) -> bool:
    result = polyseme.meanings(folder, MODEL, sense="sense", split="split")
    layers = result.tables["layers"].set_index("layer")
    table = layers.loc[list(REFERENCE), ["accuracy"]].assign(reference=REFERENCE.values())
    table.loc["most frequent"] = [layers["baseline"].iloc[0], MOST_FREQUENT]
    print(table.round(4), result.finding, sep="\n")
    if sorted(result.tables["words"]["word"]) != WORDS.split():
        sys.exit(f"The reference is for a folder of just these words: {WORDS}")
    return bool((table["accuracy"] - table["reference"]).abs().max() <= TOLERANCE)


def find_flips(folder: Path, seed: int) -> None:
    """Some uses get another sense of their word. The texts stay, and so do their vectors."""
    uses = pd.DataFrame(
        {"text": e.text, "start": e.extent.start, "end": e.extent.end}
        | {name: e.labels[name] for name in ("word", "sense")}
        for e in read_corpus(folder).examples
    )
    rng, senses = np.random.default_rng(seed), uses.groupby("word")["sense"].unique()
    flipped = rng.random(len(uses)) < FLIPPED
    uses.loc[flipped, "sense"] = [
        rng.choice([other for other in senses[use.word] if other != use.sense])
        for use in uses[flipped].itertuples()
    ]
    found = polyseme.meanings(uses, MODEL, sense="sense", shuffles=250).tables["predictions"]
    print(f"\n{flipped.sum()} of {len(uses):,} labels are flipped")
    rules = {"suspect": found["suspect"], "any error": found["sense"] != found["predicted"]}
    for name, flagged in rules.items():
        hits, others = flagged[flipped], flagged[~flipped]
        print(f"{name}: {hits.mean():.1%} of those, and {others.mean():.1%} of the others")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    reproduced = reproduce(args.folder)
    find_flips(args.folder, args.seed)
    sys.exit(not reproduced)
