"""How each kind of probe's score is named and written."""

from typing import NamedTuple

import pandas as pd

from polyseme_flows.report.phrases import aside, interval, points


class Score(NamedTuple):
    column: str
    #: In a sentence, and on an axis.
    name: str
    #: The format of a value.
    form: str
    #: The column of the baseline that always gives one answer.
    constant: str

    def gain(self, value: float, low: float, high: float) -> str:
        if self == ACCURACY:
            return points(value, low, high)
        return f"{value:+.3f}{aside(interval(low, high, '+.3f'))}"


ACCURACY = Score("accuracy", "accuracy", ".1%", "majority")
R2 = Score("r2", "R²", ".3f", "mean")

BASELINES = {
    "chance": "chance",
    "majority": "the majority class",
    "mean": "the training mean",
    "lookup": "a lookup by word",
    "layer_0": "layer 0",
    "random_weights": "random weights",
}


def score_of(table: pd.DataFrame) -> Score:
    return R2 if R2.column in table else ACCURACY
