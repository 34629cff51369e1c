"""Fit a sense tagger, and either test it or hand it over."""

import numpy as np
import pandas as pd

from polyseme.analyses import Context, Findings
from polyseme.errors import InputError
from polyseme.progress import OnProgress
from polyseme_analyzer.senses.requests import SenseProbes
from polyseme_analyzer.senses.splits import Split, divide
from polyseme_analyzer.senses.targets import tabulate
from polyseme_analyzer.tagging import layers
from polyseme_analyzer.tagging.evidence import Uses, descriptions
from polyseme_analyzer.tagging.inventory import Inventory
from polyseme_analyzer.tagging.parts_of_speech import fit_parts_of_speech
from polyseme_analyzer.tagging.projection import Projection
from polyseme_analyzer.tagging.requests import FitTagger
from polyseme_analyzer.tagging.scoring import score_tagger
from polyseme_analyzer.tagging.training import Training


def fit_tagger(context: Context, request: FitTagger, on_progress: OnProgress) -> Findings:
    stored, examples = context.open(request.selection)
    targets = tabulate(examples)
    if not targets["sense_key"].all():
        raise InputError("a tagger needs the label 'sense_key' of every target")
    split = _split(targets, stored.kept, request)
    targets = targets.iloc[stored.kept]
    glosses, described = context.open(request.glosses)
    inventory = Inventory([described[number] for number in glosses.kept])
    del examples, described
    senses = inventory.numbers(targets["sense_key"])
    development, validation = (r[senses[r] >= 0] for r in (split.development, split.validation))
    if not (len(development) and len(validation)):
        raise InputError(
            f"a tagger learns from targets whose lemma has several senses, and {len(targets)} "
            "targets give too few of them for training and validation"
        )

    offered = sorted(set(request.selection.layers))
    runs = layers.score_runs(stored, offered, inventory, senses, (development, validation))
    chosen = layers.best_run(runs)
    vectors = layers.mean_of(stored, chosen)
    projection = Projection.fit(vectors, split.development)
    vectors = projection(vectors)
    by_document = request.split in ("document", "")
    fitted = Training(
        inventory,
        Uses(inventory, targets, vectors),
        descriptions(inventory, glosses.layer(request.glosses.layers[-1])),
        senses,
        groups=pd.factorize(targets["document" if by_document else "row"])[0],
        for_other_text=not request.split,
        seed=request.seed,
        on_progress=on_progress,
    ).fit(split.development, split.validation)

    tables = {
        "tagger_layers": pd.DataFrame(
            {"first": run[0], "last": run[-1], "accuracy": accuracy, "chosen": run == chosen}
            for run, accuracy in runs.items()
        ).assign(n=len(validation))
    }
    if request.split:
        tables |= score_tagger(fitted, inventory, targets, vectors, split, request.split)
        return Findings({name: table.assign(split=request.split) for name, table in tables.items()})
    parts, weights, biases = fit_parts_of_speech(targets["entry"], vectors, split)
    return Findings(
        tables
        | {
            "projection": _weights(projection.matrix, mean=projection.mean),
            "senses": _weights(fitted.vectors, key=inventory.senses["key"], bias=fitted.biases),
            "parts_of_speech": _weights(weights, pos=parts, bias=biases),
        }
    )


def _split(targets: pd.DataFrame, kept: np.ndarray, request: FitTagger) -> Split:
    """That of the probes. With no split, all rows train but for some documents to validate."""
    probes = SenseProbes(request.selection, split=request.split or "document", seed=request.seed)
    split = divide(targets, kept, probes)
    if request.split:
        return split
    development = np.union1d(split.development, split.test)
    return split._replace(train=np.arange(len(kept)), development=development, test=split.test[:0])


def _weights(matrix: np.ndarray, **columns: object) -> pd.DataFrame:
    """These columns, and one for each axis, named by its number."""
    axes = pd.DataFrame(matrix, copy=False).rename(columns=str)
    return pd.concat([pd.DataFrame(columns), axes], axis=1)
