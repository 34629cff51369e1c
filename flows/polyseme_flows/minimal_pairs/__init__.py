"""Does a model prefer the good sentence of a pair to the bad one?"""

from polyseme_flows.minimal_pairs.settings import MinimalPairsSettings
from polyseme_flows.study import Measure, Parts, Study, deferred

_PARTS = Parts(
    (
        Measure("overall", "accuracy", keys=("model",)),
        Measure("accuracy", "accuracy", keys=("model", "paradigm")),
    ),
    rows=deferred(f"{__name__}.method:rows"),
)

STUDY = Study.of_package(
    __name__, MinimalPairsSettings, headline=("accuracy", "overall"), parts=_PARTS
)
