"""What the analyzer is asked, to probe for a label or to apply a fitted probe."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal, get_args

from polyseme.activations import Selection
from polyseme.errors import InputError
from polyseme.settings import Setting

Overlap = Literal["drop", "keep"]

# In finer steps where the best usually lies, since a coarse choice puts kinks in a curve by layer.
DEFAULT_STRENGTHS = (1e4, 1e3, 300.0, 100.0, 30.0, 10.0, 3.0, 1.0, 0.1)

#: A ridge probe with nothing to find must be able to shrink to the mean.
RIDGE_STRENGTHS = (1e6, 1e5, 3e4, 3e3, *DEFAULT_STRENGTHS)

#: An eraser is only estimated, so it always leaves something. This much accuracy is tolerated.
TOLERATED = 0.05

_STRENGTHS = ",".join(f"{strength:g}" for strength in sorted(DEFAULT_STRENGTHS))
_control = partial(Setting, section="further controls")
_fitting = partial(Setting, section="splitting and fitting")

_LEAST = {
    "folds": 2,
    "min_class_rows": 1,
    "tuning_rows": 10,
    "max_iterations": 1,
    "passes": 1,
    "resamples": 1,
    "seed": 0,
    "control_draws": 1,
    "permutations": 0,
}


@dataclass(frozen=True)
class ProbeOptions:
    """What to predict, and how to fit and judge the probes."""

    label: Annotated[str, Setting("what to predict", "COLUMN")]
    group: Annotated[str, Setting("rows that share it never straddle a split", "COLUMN")] = ""
    folds: Annotated[int, _fitting("for cross-validation, when there are no test rows")] = 5
    overlap: Annotated[
        Overlap, _fitting("training rows whose text or group is in the test file too")
    ] = "drop"
    min_class_rows: Annotated[int, _fitting("leave out classes with fewer training rows")] = 1
    strengths: Annotated[
        tuple[float, ...],
        _fitting(
            f"L2 penalties to choose from, as scikit-learn's 1/C or, for numbers, alpha "
            f"(default: {_STRENGTHS}, and more up to a million for numbers)",
            "A,B",
            many="commas",
        ),
    ] = ()
    whiten: Annotated[bool, _fitting("whiten the vectors after standardising them")] = False
    control_task: Annotated[bool, _control("fit the control task, which gives selectivity")] = True
    description_length: Annotated[bool, _control("also measure the labels' online code")] = False
    tuning_rows: Annotated[int, _fitting("the most rows to try strengths and layers on")] = 5000
    max_iterations: Annotated[int, _fitting("of L-BFGS")] = 1000
    passes: Annotated[int, _fitting("over the rows, for a probe too large for L-BFGS")] = 10
    resamples: Annotated[int, _fitting("has no effect: the intervals need no resampling")] = 2000
    seed: Annotated[int, Setting("for all that is random")] = 0
    erase: Annotated[str, Setting("a label to remove from the vectors first", "COLUMN")] = ""
    control_draws: Annotated[
        int, _control("sets of labels for the control task and the shuffled control")
    ] = 5
    permutations: Annotated[
        int, _control("for a p-value, repeat the whole analysis on so many shuffles of the labels")
    ] = 0

    def __post_init__(self) -> None:
        if not self.label.strip():
            raise InputError("a probe needs the name of a label to predict")
        if self.overlap not in get_args(Overlap):
            raise InputError(f"overlap is drop or keep, not {self.overlap!r}")
        for strength in self.strengths:
            if not 0 < strength < math.inf:
                raise InputError(f"a strength must be a number above 0, not {strength}")
        for name, least in _LEAST.items():
            if getattr(self, name) < least:
                raise InputError(f"{name} must be at least {least}, not {getattr(self, name)}")


@dataclass(frozen=True)
class ProbeRequest:
    """Probes on the selected layers. Each set must hold layer 0 too, which is a control."""

    selection: Annotated[Selection, Setting("the training rows")]
    options: Annotated[ProbeOptions, Setting("what to predict, and how")]
    test: Annotated[
        Selection | None, Setting("the rows to score, embedded alike; none to cross-validate")
    ] = None
    save: Annotated[bool, Setting("store the best layer's probe; the table saved names it")] = False


@dataclass(frozen=True)
class ApplyProbeRequest:
    probe: Annotated[str, Setting("the probe's name in the store")]
    selection: Annotated[Selection, Setting("embedded as its training rows were, at its layer")]


@dataclass(frozen=True)
class FitProbeRequest:
    """One probe, with its layer and penalty chosen on ``validation``. It sees no test row."""

    train: Annotated[Selection, Setting("the training rows, and the layers to try")]
    validation: Annotated[Selection, Setting("the validation rows, embedded alike")]
    label: Annotated[str, Setting("what to predict")] = "label"
    seed: Annotated[int, Setting("for all that is random")] = 0
