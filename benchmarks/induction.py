"""How well senses are found in CoarseWSD-20, and how often a single sense is split.

python benchmarks/induction.py CoarseWSD-20 [--split train]
"""

import argparse
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.preprocessing import normalize

import polyseme
from polyseme.activations import DEFAULT_MODEL
from polyseme.corpus import Example, Span
from polyseme_analyzer.induction.distances import directions
from polyseme_analyzer.induction.requests import InductionOptions
from polyseme_analyzer.induction.word import induce_word
from polyseme_analyzer.resampling import generator

DRAWS = 20


def simple(vectors: np.ndarray) -> np.ndarray:
    """k-means on unit vectors, with 2 to 6 clusters by silhouette."""
    units = normalize(vectors)
    tried = [KMeans(k, n_init=10, random_state=0).fit_predict(units) for k in range(2, 7)]
    return max(tried, key=partial(silhouette_score, units))


def found(vectors: np.ndarray, rows: pd.DataFrame, separation: float) -> np.ndarray:
    """What ``polyseme meanings`` gives these rows of one word, without the runs for stability."""
    uses = [Example(row.text, (Span(row.start, row.end),)) for row in rows.itertuples()]
    rng = generator(0, rows["word"].iloc[0])
    return induce_word(directions(vectors[rows.index]), uses, "", separation, rng).clusters


def samples(rows: pd.DataFrame, by: list[str], size: int | None) -> Iterator[pd.DataFrame]:
    """Of each word or sense that has enough uses. Without a size, all of its 20 or more."""
    rng = np.random.default_rng(0)
    for _, own in rows.groupby(by):
        if size is None and len(own) >= 20:
            yield own
        elif size and len(own) > size:
            yield from (own.sample(size, random_state=rng) for _ in range(DRAWS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--split", default="test", choices=["train", "test"])
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--layer", type=int, default=-1)
    parser.add_argument("--simple-layer", type=int, default=-3)
    parser.add_argument("--separation", type=float, default=InductionOptions().separation)
    args = parser.parse_args()

    stored = polyseme.embed(args.folder, model=args.model)
    rows = stored.rows.reset_index(drop=True).query("split == @args.split")
    vectors, earlier = stored.layer(args.layer), stored.layer(args.simple_layer)
    methods = {
        "polyseme": lambda own: found(vectors, own, args.separation),
        "simple": lambda own: simple(earlier[own.index]),
        "simple, same layer": lambda own: simple(vectors[own.index]),
    }
    words = {}
    for word, own in rows.groupby("word"):
        clusters = {name: method(own) for name, method in methods.items()}
        words[word] = {"n": len(own), "senses": own["sense"].nunique()}
        words[word]["clusters"] = clusters["polyseme"].max() + 1
        words[word] |= {name: adjusted_rand_score(own["sense"], c) for name, c in clusters.items()}
    table = pd.DataFrame.from_dict(words, orient="index")
    print(table.round(3), "\n\nMean ARI", table[list(methods)].mean().round(3), sep="\n")

    # Five draws a word, since the simple method is slow.
    small = list(samples(rows, ["word"], 20))[:: DRAWS // 5]
    small = [own for own in small if own["sense"].nunique() > 1]
    for name in ("polyseme", "simple"):
        score = np.mean([adjusted_rand_score(own["sense"], methods[name](own)) for own in small])
        print(f"Mean ARI of {name} on {len(small)} samples of 20 uses: {score:.3f}")

    print("\nSingle senses that are split (the simple method splits all)")
    for size in (10, 20, 50, None):
        runs = pd.DataFrame(
            {"sense": own["sense"].iloc[0], "split": methods["polyseme"](own).max() > 0}
            for own in samples(rows, ["word", "sense"], size)
        )
        often = runs.groupby("sense")["split"].mean().loc[lambda share: share > 0.25]
        print(
            f"  {size or 'all'} uses: {runs['split'].mean():.1%} of {len(runs)} runs on "
            f"{runs['sense'].nunique()} senses; often: {', '.join(often.index) or 'none'}"
        )


if __name__ == "__main__":
    main()
