"""Does a model tell two usages of an expression apart?"""

from polyseme_flows.idioms.settings import IdiomSettings
from polyseme_flows.study import Measure, Parts, Study, also_exports

_EACH = ("model", "expression", "layer")
_MEASURES = (
    Measure("separability_by_layer", "held_out_accuracy"),
    Measure.named("similarity_by_layer", "cv_cosine"),
    Measure("separability", "held_out_accuracy", _EACH),
    Measure.named("similarity", "cv_cosine", _EACH),
)

STUDY = Study.of_package(
    __name__, IdiomSettings, headline=("similarity", "separability"), parts=Parts(_MEASURES)
)

__getattr__ = also_exports("idioms")
