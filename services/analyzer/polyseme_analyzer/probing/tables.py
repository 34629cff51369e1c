"""From each layer's predictions to the tables of the study."""

from collections.abc import Mapping, Sequence
from statistics import median_low
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polyseme_analyzer.probing.controls import chance, lookup, majority, new_words
from polyseme_analyzer.probing.groups import Integers
from polyseme_analyzer.probing.layers import Probed
from polyseme_analyzer.probing.rows import Rows
from polyseme_analyzer.probing.scores import HeldOut, class_scores, confusion, headline_gain
from polyseme_analyzer.probing.splits import Split
from polyseme_analyzer.probing.tuning import Tuned, best_layer
from polyseme_analyzer.resampling import Floats


class Scoring:
    """``probed`` holds layer 0 and ``layers``, of which ``chosen`` has each split's own best.

    ``shuffled`` is what ``probe_shuffled`` gave at those layers, if it was asked.
    Arrays run over the test rows of one split after another.
    """

    def __init__(
        self,
        rows: Rows,
        splits: Sequence[Split],
        probed: Mapping[int, Probed],
        layers: Sequence[int],
        chosen: Sequence[int],
        shuffled: Floats | None,
    ) -> None:
        self._rows, self._splits, self._probed, self._layers = rows, splits, probed, layers
        self._scored = np.concatenate([split.test for split in splits])
        self._truth = rows.labels[self._scored]
        self._folds = np.repeat(np.arange(len(splits)), [len(split.test) for split in splits])
        self._new_word = new_words(rows, splits)
        self._held = HeldOut.of(rows, self._scored)
        self._chosen = chosen
        self._tuned = {layer: probed[layer].tuned for layer in layers}
        #: The layer for a probe that is fitted on all training rows.
        self.layer = best_layer(self._tuned)
        #: How often each baseline gets each row right.
        self._baselines: dict[str, NDArray[Any]] = {
            "majority": np.concatenate([majority(rows, s) for s in splits]) == self._truth,
            "lookup": np.concatenate([lookup(rows, s) for s in splits]) == self._truth,
            "layer_0": probed[0].predicted == self._truth,
            "chance": np.concatenate([chance(rows, split) for split in splits]),
        }
        self._shuffled = shuffled

    def tables(self) -> dict[str, pd.DataFrame]:
        predictions, predicted = self._predictions(), self._of_chosen("predicted")
        controls = self._controls(predicted == self._truth)
        best = {
            "layer": self.layer,
            **self._scores(predicted, self._of_chosen("control")),
            "layers": ",".join(map(str, sorted(set(self._chosen)))),
            "shuffled": np.nan if self._shuffled is None else self._shuffled.mean(),
            **headline_gain(controls),
        }
        outcomes = {
            "group": self._held.groups,
            "inflation": self._held.inflation,
            "chosen": predicted == self._truth,
            **{str(layer): self._probed[layer].predicted == self._truth for layer in self._layers},
        }
        return {
            "probe": pd.DataFrame(map(self._layer_row, self._layers)),
            "best": pd.DataFrame([best]),
            "controls": controls,
            "classes": class_scores(self._truth, predicted, self._rows.classes),
            "confusion": confusion(predictions),
            "predictions": predictions,
            "tuning": tuning_table(self._tuned, self._splits, self._chosen, "accuracy"),
            "outcomes": pd.DataFrame(outcomes),
        }

    def _of_chosen(self, name: str) -> NDArray[Any]:
        """An array of ``Probed``, with each split's part taken from the layer that it chose."""
        return np.concatenate(
            [
                getattr(self._probed[layer], name)[self._folds == fold]
                for fold, layer in enumerate(self._chosen)
            ]
        )

    def _scores(self, predicted: Integers, control: Floats) -> dict[str, object]:
        right, shared = pd.Series(predicted == self._truth), self._rows.shared[self._scored]
        accuracy, selectivity = self._held.rate(right), self._held.gain_over_draws(right, control)
        return {
            "accuracy": accuracy.value,
            "low": accuracy.low,
            "high": accuracy.high,
            "n": len(right),
            **{name: own.mean() for name, own in self._baselines.items()},
            "control_accuracy": accuracy.value - selectivity.value,
            "selectivity": selectivity.value,
            "selectivity_low": selectivity.low,
            "selectivity_high": selectivity.high,
            "macro_f1": class_scores(self._truth, predicted, self._rows.classes)["f1"].mean(),
            "new_word_accuracy": right[self._new_word].mean(),
            "n_new_words": self._new_word.sum(),
            **({"unshared_accuracy": right[~shared].mean()} if shared.any() else {}),
        }

    def _layer_row(self, layer: int) -> dict[str, object]:
        probed = self._probed[layer]
        row = {"layer": layer, **self._scores(probed.predicted, probed.control)}
        if code := probed.code:
            row["description_bits"] = code.bits
            row |= {"compression": code.compression, "prior_compression": code.prior_compression}
        return row | {
            "validation_accuracy": np.mean([tuned.accuracy for tuned in probed.tuned]),
            "strength": median_low(tuned.strength for tuned in probed.tuned),
            "converged": probed.converged,
        }

    def _controls(self, right: NDArray[np.bool_]) -> pd.DataFrame:
        held = self._held
        rows = [
            (name, *held.rate(own), *held.gain(right, own)) for name, own in self._baselines.items()
        ]
        if (draws := self._shuffled) is not None:
            gain = held.gain_over_draws(right, draws)
            rows.append(("shuffled", *held.rate_of_draws(draws), *gain))
        columns = ["control", "accuracy", "low", "high", "gain", "gain_low", "gain_high"]
        return pd.DataFrame(rows, columns=columns)

    def _predictions(self) -> pd.DataFrame:
        classes = np.array(self._rows.classes, dtype=object)
        columns = {
            "example": self._rows.examples[self._scored],
            "fold": self._folds,
            "layer": np.array(self._chosen)[self._folds],
            "label": classes[self._truth].tolist(),
            "predicted": classes[self._of_chosen("predicted")].tolist(),
            "probability": self._of_chosen("probabilities").astype(np.float64),
        }
        return pd.DataFrame(columns).sort_values("example", ignore_index=True)


def tuning_table(
    tuned: Mapping[int, Sequence[Tuned]], splits: Sequence[Split], chosen: Sequence[int], score: str
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "layer": layer,
            "fold": fold,
            "strength": own.strength,
            f"validation_{score}": own.accuracy,
            "validation_loss": own.loss,
            "chosen": layer == chosen[fold],
            "n_train": len(split.train),
            "n_validation": sum(len(trial.validation) for trial in split.trials),
            "n_test": len(split.test),
        }
        for layer, of_layer in tuned.items()
        for fold, (split, own) in enumerate(zip(splits, of_layer, strict=True))
    )
