"""A tagger on a split's test rows, beside baselines that know as much of WordNet's senses."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from polyseme.activations import Vectors
from polyseme_analyzer.senses.baselines import baselines
from polyseme_analyzer.senses.intervals import Intervals
from polyseme_analyzer.senses.splits import Split
from polyseme_analyzer.senses.tasks import Tally, Task
from polyseme_analyzer.tagging.inventory import Inventory
from polyseme_analyzer.tagging.reliability import reliability
from polyseme_analyzer.tagging.training import SenseVectors

_TASKS = ("synset", "supersense")


def score_tagger(
    fitted: SenseVectors,
    inventory: Inventory,
    targets: pd.DataFrame,
    vectors: Vectors,
    split: Split,
    kind: str,
) -> dict[str, pd.DataFrame]:
    test = _predictions(fitted, inventory, targets, vectors, split)
    intervals, rows = Intervals(test, kind), []
    for task in _TASKS:
        controls = baselines(Task(task, targets), targets, split.train, split.test)
        right = _tally(test[f"predicted_{task}"] == test[task])
        rows.append(
            {"task": task, "representation": "tagger", "metric": "accuracy"}
            | intervals.of(right)
            | {name: own["accuracy"].rate for name, own in controls.items()}
            | intervals.over(right, {name: own["accuracy"] for name, own in controls.items()})
            | {"ceiling": 1.0, "converged": False, "training_rows": len(split.train)}
            | {"tagger_baseline": (test[f"baseline_{task}"] == test[task]).mean()}
        )
    ambiguous = test[test["senses"] > 1]
    hits = ambiguous["predicted_synset"] == ambiguous["synset"]
    shown = ["row", "document", "word", "lemma", "senses", "uses", *_TASKS]
    return {
        "senses": pd.DataFrame(rows),
        "tagger": pd.DataFrame(_subsets(test, kind)),
        "tagger_confidence": reliability(ambiguous["confidence"], hits),
        "tagger_predictions": test[
            [*shown, "predicted_synset", "predicted_supersense", "confidence"]
        ],
    }


def _predictions(
    fitted: SenseVectors,
    inventory: Inventory,
    targets: pd.DataFrame,
    vectors: Vectors,
    split: Split,
) -> pd.DataFrame:
    """The test rows. A lemma with one sense leaves no choice, to the tagger or its baseline."""
    test, trained = targets.iloc[split.test].copy(), targets["sense_key"].iloc[split.train]
    senses, counts = inventory.numbers(test["sense_key"]), trained.value_counts()
    asked = senses >= 0
    choices = inventory.choices(senses[asked])
    scores = fitted.scores(vectors[split.test[asked]], choices)
    best = choices.best(scores)
    test = test.assign(
        senses=1, confidence=1.0, uses=counts.reindex(test["sense_key"], fill_value=0).to_numpy()
    )
    test.loc[asked, "senses"] = np.bincount(choices.target)
    test.loc[asked, "confidence"] = np.exp(choices.log_softmax(scores)[best])
    uses = pd.Series(counts.reindex(inventory.senses["key"], fill_value=0).to_numpy())
    for task in _TASKS:
        labels = inventory.of_synset(task)
        # A lemma that training lacks gets the supersense that most of its senses have.
        votes = (uses + 1e-3).groupby([inventory.senses["entry"], labels]).transform("sum")
        frequent = choices.best(votes.to_numpy()[choices.sense])
        for name, pairs in (("predicted", best), ("baseline", frequent)):
            test[f"{name}_{task}"] = test[task]
            test.loc[asked, f"{name}_{task}"] = labels.to_numpy()[choices.sense[pairs]]
    return test


def _subsets(test: pd.DataFrame, kind: str) -> Iterator[dict[str, object]]:
    ambiguous = test[test["senses"] > 1]
    subsets = {"all": test, "ambiguous": ambiguous, "unseen": ambiguous[ambiguous["uses"] == 0]}
    for task in _TASKS:
        for name, rows in subsets.items():
            if rows.empty:
                continue
            intervals = Intervals(rows, kind)
            own, other = (
                _tally(rows[f"{by}_{task}"] == rows[task]) for by in ("predicted", "baseline")
            )
            gain = intervals.of(own, other)
            yield {
                "task": task,
                "targets": name,
                **intervals.of(own),
                "baseline": other.rate,
                "gain": gain["value"],
                "gain_low": gain["low"],
                "gain_high": gain["high"],
            }


def _tally(right: pd.Series) -> Tally:
    return Tally(right.to_numpy(int), np.ones(len(right)))
