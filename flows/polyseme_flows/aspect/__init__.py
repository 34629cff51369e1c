"""Classify a marked verb, with a frozen probe or by fine-tuning."""

from polyseme_flows.aspect.settings import AspectSettings
from polyseme_flows.study import Measure, Parts, Study, also_exports, deferred

_RUN = ("model", "method", "test_set")
_MEASURES = (
    Measure("aspect", "accuracy", _RUN),
    Measure.named("aspect", "gain", _RUN),
    Measure.named("pairs", "both_right", _RUN),
)

STUDY = Study.of_package(
    __name__,
    AspectSettings,
    headline=("aspect",),
    mention=deferred(f"{__name__}.method:mention"),
    parts=Parts(_MEASURES, rows=deferred(f"{__name__}.splits:tested_rows")),
)

__getattr__ = also_exports("aspect", "classify")
