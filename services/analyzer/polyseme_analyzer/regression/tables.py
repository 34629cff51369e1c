"""From each layer's predicted numbers to the tables of the study."""

from collections.abc import Sequence
from statistics import median_low

import numpy as np
import pandas as pd

from polyseme_analyzer.probing.controls import new_words
from polyseme_analyzer.probing.erasure import ESTIMATED_ERASER, Task
from polyseme_analyzer.probing.rows import Rows
from polyseme_analyzer.probing.scores import HeldOut, headline_gain
from polyseme_analyzer.probing.splits import Split
from polyseme_analyzer.probing.tables import tuning_table
from polyseme_analyzer.probing.tuning import best_layer, choose_layers
from polyseme_analyzer.regression.baselines import mean_by, training_mean
from polyseme_analyzer.regression.layers import Regressed, Targets, of_chosen
from polyseme_analyzer.regression.scores import Explained, r2
from polyseme_analyzer.regression.splits import halved
from polyseme_analyzer.resampling import Estimate, Floats

# In cross-validation each pair of rows enters the squared errors twice, which can double their
# variance. The factor for accuracies allows for 1.5.
_SQUARED_ERRORS = 4 / 3


def explained(rows: Rows, splits: Sequence[Split], further: float = 1.0) -> Explained:
    scored = np.concatenate([split.test for split in splits])
    held = HeldOut.of(halved(rows), scored, further * _SQUARED_ERRORS)
    return Explained(rows.numbers[scored], held.groups, held.inflation)


def erasure_task(rows: Rows, splits: Sequence[Split]) -> Task:
    held, numbers = explained(rows, splits), rows.numbers
    baselines = {
        "mean": r2(held.truth, training_mean(numbers, splits)),
        "lookup_by_concept": r2(held.truth, mean_by(rows.erased, numbers, splits)),
    }
    return Task("r2", held, explained(rows, splits, ESTIMATED_ERASER), baselines)


class Scoring:
    """``found`` holds layer 0 and ``layers``. Its control is the ``shuffled`` one, or the task.

    Arrays run over the test rows of one split after another.
    """

    def __init__(
        self,
        rows: Rows,
        splits: Sequence[Split],
        targets: Sequence[Targets],
        found: dict[int, Regressed],
        layers: Sequence[int],
        shuffled: bool,
    ) -> None:
        self._rows, self._splits, self._found, self._shuffled = rows, splits, found, shuffled
        self._tuned = {layer: found[layer].tuned for layer in layers}
        #: Each split's own best layer, and that for a probe of all training rows.
        self.chosen, self.layer = choose_layers(self._tuned), best_layer(self._tuned)
        self._scored = np.concatenate([split.test for split in splits])
        self._held, self._new_word = explained(rows, splits), new_words(rows, splits)
        self._targets = np.concatenate([own.test for own in targets])
        self._baselines = {
            "mean": training_mean(rows.numbers, splits),
            "lookup": mean_by(rows.words, rows.numbers, splits),
            "layer_0": found[0].predicted[:, 0],
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        held, chosen = self._held, of_chosen(self._found, self.chosen, self._splits)
        controls = self._controls(chosen)
        best = {
            "layer": self.layer,
            **self._scores(chosen),
            "layers": ",".join(map(str, sorted(set(self.chosen)))),
            "shuffled": controls["r2"].iloc[-1] if self._shuffled else np.nan,
            **headline_gain(controls, "r2"),
        }
        outcomes = {
            "group": held.groups,
            "inflation": held.inflation,
            "label": held.truth,
            "chosen": held.errors(chosen[:, 0]),
            **{str(n): held.errors(self._found[n].predicted[:, 0]) for n in self._tuned},
        }
        return {
            "probe": pd.DataFrame(map(self._layer_row, self._tuned)),
            "best": pd.DataFrame([best]),
            "controls": controls,
            "predictions": self._predictions(chosen[:, 0]),
            "tuning": tuning_table(self._tuned, self._splits, self.chosen, "r2"),
            "outcomes": pd.DataFrame(outcomes),
        }

    def _control_errors(self, every: Floats) -> Floats:
        """(rows, draws), scaled so that each draw's R² is of its own targets' variance."""
        targets = self._targets[:, 1:]
        spread = np.where(np.ptp(targets, axis=0) > 0, targets.var(axis=0), np.nan)
        return np.asarray((every[:, 1:] - targets) ** 2 * self._held.truth.var() / spread)

    def _scores(self, every: Floats) -> dict[str, object]:
        held, truth, predicted = self._held, self._held.truth, every[:, 0]
        errors, own = held.errors(predicted), ~self._rows.shared[self._scored]
        score, selectivity = held.rate(errors), Estimate()
        if every.shape[1] > 1 and not self._shuffled:
            selectivity = held.gain_over_draws(errors, self._control_errors(every))
        return {
            "r2": score.value,
            "low": score.low,
            "high": score.high,
            **held.spearman(predicted, self._baselines["mean"]).columns("spearman"),
            "n": len(truth),
            **{name: r2(truth, guess) for name, guess in self._baselines.items()},
            "control_r2": score.value - selectivity.value,
            **selectivity.columns("selectivity"),
            "rmse": np.sqrt(errors.mean()),
            "new_word_r2": r2(truth[self._new_word], predicted[self._new_word]),
            "n_new_words": self._new_word.sum(),
            **({} if own.all() else {"unshared_r2": r2(truth[own], predicted[own])}),
        }

    def _layer_row(self, layer: int) -> dict[str, object]:
        return {
            "layer": layer,
            **self._scores(self._found[layer].predicted),
            "validation_r2": np.mean([tuned.accuracy for tuned in self._tuned[layer]]),
            "strength": median_low(tuned.strength for tuned in self._tuned[layer]),
        }

    def _controls(self, every: Floats) -> pd.DataFrame:
        held, errors = self._held, self._held.errors(every[:, 0])
        others = {name: held.errors(guess) for name, guess in self._baselines.items()}
        rows = [(name, *held.rate(own), *held.gain(errors, own)) for name, own in others.items()]
        if self._shuffled:
            draws = self._control_errors(every)
            rows.append(
                ("shuffled", *held.rate_of_draws(draws), *held.gain_over_draws(errors, draws))
            )
        columns = ["control", "r2", "low", "high", "gain", "gain_low", "gain_high"]
        return pd.DataFrame(rows, columns=columns)

    def _predictions(self, predicted: Floats) -> pd.DataFrame:
        folds = np.repeat(np.arange(len(self._splits)), [len(s.test) for s in self._splits])
        columns = {
            "example": self._rows.examples[self._scored],
            "fold": folds,
            "layer": np.array(self.chosen)[folds],
            "label": self._held.truth,
            "predicted": predicted,
            "error": predicted - self._held.truth,
        }
        return pd.DataFrame(columns).sort_values("example", ignore_index=True)
