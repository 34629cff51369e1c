"""Which layers and words carry what decides a model's answer?"""

from polyseme_flows.patch.settings import PatchSettings
from polyseme_flows.study import Measure, Parts, Study, deferred

_KEYS = ("model", "site", "layer")

STUDY = Study.of_package(
    __name__,
    PatchSettings,
    headline=("effects", "removal", "whole"),
    parts=Parts(
        (Measure("effects", "effect", _KEYS), Measure("removal", "effect", _KEYS)),
        rows=deferred(f"{__name__}.method:rows"),
    ),
)
