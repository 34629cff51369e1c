"""Does the similarity of two uses of a word follow people's ratings?"""

from polyseme_flows.relatedness.settings import RelatednessSettings
from polyseme_flows.study import Measure, Parts, Study, deferred

_MEASURES = (
    Measure("relatedness", "spearman"),
    Measure.named("relatedness", "spearman_standardised"),
    Measure.named("relatedness", "accuracy"),
)

STUDY = Study.of_package(
    __name__,
    RelatednessSettings,
    headline=("relatedness", "combined", "baselines"),
    parts=Parts(_MEASURES, rows=deferred(f"{__name__}.files:rows")),
)
