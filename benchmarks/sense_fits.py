"""What the optimiser and the number of passes do to the sense probes, and to whitening's gain.

python benchmarks/sense_fits.py SEMCOR TASK [--every N] [--l2 PENALTY] [--passes 2 4 ...]

All of SemCor is embedded at the last layer. ``--every`` then thins the documents of its split.
"""

import argparse

import numpy as np
import torch

from polyseme.activations import EmbedSettings
from polyseme.readers.semcor import read_semcor
from polyseme.readers.wordnet import read_wordnet
from polyseme.store import Store
from polyseme_analyzer.linear import solver
from polyseme_analyzer.linear.plain_adam import fit_plainly
from polyseme_analyzer.linear.predictions import logit_blocks
from polyseme_analyzer.linear.rows import PrincipalRows
from polyseme_analyzer.senses.intervals import Intervals
from polyseme_analyzer.senses.requests import SenseProbes
from polyseme_analyzer.senses.splits import divide
from polyseme_analyzer.senses.targets import tabulate
from polyseme_analyzer.senses.tasks import Task
from polyseme_analyzer.whitening import Whitening
from polyseme_embedder.engine import EmbedderEngine

CPU = torch.device("cpu")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("semcor")
    parser.add_argument("task", choices=["synset", "supersense"])
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--l2", type=float, default=1e-5)
    parser.add_argument("--passes", type=int, nargs="*", default=[], help="of the usual solver")
    parser.add_argument("--plain-passes", type=int, nargs="*", default=[])
    parser.add_argument("--rates", type=float, nargs="+", default=[0.001])
    given = parser.parse_args()

    examples, store = read_semcor(given.semcor, read_wordnet()).examples, Store()
    embedder = EmbedderEngine(store, "cpu")
    selection = embedder.extract(embedder.upload(examples), EmbedSettings(layers=(-1,))).selection
    stored, targets = store.open_set(selection.activation_set), tabulate(examples)
    split = divide(targets, stored.kept, SenseProbes(selection))
    targets, vectors = targets.iloc[stored.kept], stored.layer(selection.layers[0])
    read = targets["document"].isin(targets["document"].unique()[:: given.every]).to_numpy()
    train, test = split.train[read[split.train]], split.test[read[split.test]]
    task, intervals = Task(given.task, targets), Intervals(targets.iloc[test], "random")
    labels, whitening = task.trainable(train), Whitening().fit(vectors[train])
    contextual = vectors[train], vectors[test]
    arms = [contextual, tuple(map(whitening.transform, contextual))]
    print(f"{given.task}: {len(train):,} training and {len(test):,} test rows, L2 {given.l2:g}")

    runs = [(0.0, passes) for passes in given.passes]
    runs += [(rate, passes) for rate in given.rates for passes in given.plain_passes]
    for rate, passes in runs:
        settings, tallies = solver.FitSettings(given.l2, "adam", passes, tol=1e-4), []
        for fitted, asked in arms:
            if rate:
                fit = fit_plainly(fitted, labels, settings, rate, CPU)
            else:
                fit = solver.fit(PrincipalRows(fitted, CPU), labels, settings)
            logits = logit_blocks(asked, fit.coefficients, fit.intercepts, CPU)
            answers = task.answer(train, test, logits)
            tallies.append(task.tallies(test, answers, task.plain_rule)["accuracy"])
        gain = np.array([intervals.of(*tallies[::-1])[end] for end in ("value", "low", "high")])
        print(
            f"{f'plain Adam at {rate:g}' if rate else 'usual solver'}, {passes} passes: "
            f"contextual {tallies[0].rate:.1%}, whitened {tallies[1].rate:.1%}, "
            "gain {:+.1f} ({:+.1f} to {:+.1f})".format(*100 * gain),
            flush=True,
        )


if __name__ == "__main__":
    main()
