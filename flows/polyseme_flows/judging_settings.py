"""The settings of all studies that ask whether two sentences mean the same."""

import math
from functools import partial
from typing import Annotated

from polyseme.errors import InputError
from polyseme.settings import File, Setting

_about = partial(Setting, section="what counts as the same meaning")

FactCheck = Annotated[
    bool,
    _about(
        "also compare numbers, names, negation, tense and roles, and fit the default judge and its "
        "threshold to the language",
        formerly=False,
    ),
]
JudgeThreshold = Annotated[
    float | None,
    _about("the score that a pair must pass (default: the judge's own, or else 0)", "SCORE"),
]
SecondJudge = Annotated[
    File | None,
    _about(
        "one that must say yes too, or none (default: none, but Flan-T5 in polyseme judge)", "MODEL"
    ),
]


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold < math.inf:
        raise InputError(f"the judge's threshold must be 0 or more, not {threshold}")
